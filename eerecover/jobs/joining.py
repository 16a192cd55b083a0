"""Writing stand-off trees out with their words, in the layout of the written treebank."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.corpus import BEAM_SUFFIX, PARSED_SUFFIX, GoldDocument
from eerecover.io.lines import TextFile
from eerecover.io.output import open_text
from eerecover.io.writer import write_tree
from eerecover.jobs.guard import Guard
from eerecover.jobs.reporting import Reporter, counted
from eerecover.text.standoff_trees import TextFolder, holds_standoff_trees
from eerecover.trees.inventory import list_empties
from eerecover.trees.node import overt_words

_LINK_COLUMNS = ("tree", "gap", "pronoun", "antecedent_tree", "start", "end", "text")


def join_files(names: Sequence[str], text: Path, output: Path, encoding: str | None, reporter: Reporter) -> None:
    """Write each document of the stand-off files under ``output``, mirroring their folders.

    Everything is read and checked before the first file is written.
    """
    if output.exists() and not output.is_dir():
        raise InputError(f"{output}: this is a file; name a folder for the trees")
    guard = Guard(names, output, [text])
    listing, text_folder = guard.list_inputs(names, encoding), TextFolder(text)
    documents: dict[Path, GoldDocument] = {}
    for file in listing.files:
        if not holds_standoff_trees(file):
            if not (file.in_folder and file.path):
                raise InputError(f"{file.name}: no stand-off trees here; name a .jsonl file such as in treebank/real")
            listing.left_out[file.path] = "no stand-off trees"
            continue
        for document in text_folder.join(TextFile(file.name, encoding), genre=file.stem):
            path = output / file.relative.with_name(f"{document.name}.mrg")
            if path in documents:
                raise InputError(
                    f"{path}: two inputs would go here; name the folder that holds both, or join them apart"
                )
            documents[path] = document
    if not documents:
        raise InputError(f"{names[0]}: no stand-off trees in any file; name a folder such as treebank/real")
    files = {
        path.with_suffix(suffix): list(lines)
        for path, document in documents.items()
        for suffix, lines in _files_of(document)
    }
    for path in files:
        guard.check(path)
    for path, lines in files.items():
        with open_text(path) as stream:
            stream.write("".join(f"{line}\n" for line in lines))
        guard.record(path)
    reporter.name_left_out(listing.left_out)
    trees = sum(len(document.gold) for document in documents.values())
    reporter.say(f"{counted(trees, 'tree')} in {counted(len(documents), 'document')}: wrote {output}")


def _files_of(document: GoldDocument) -> Iterator[tuple[str, Iterable[str]]]:
    """Yield the extension and the lines of each file that a document needs."""
    yield ".mrg", map(write_tree, document.gold)
    yield ".links", _link_rows(document)
    if document.speakers:
        yield ".speakers", (" ".join((speaker or "").split()) for speaker in document.speakers)
    if document.parsed:
        yield PARSED_SUFFIX, map(write_tree, document.parsed)
    if document.beam:
        yield BEAM_SUFFIX, map(write_tree, document.beam)


def _link_rows(document: GoldDocument) -> Iterator[str]:
    """Yield the table of links. For whoever reads it, each row also has its gap's pronoun and its antecedent's text."""
    yield "\t".join(_LINK_COLUMNS)
    for link in document.links:
        pronouns = [empty.leaf.pronoun for empty in list_empties(document.gold[link.tree]) if empty.gap == link.gap]
        # An abstract class, in Latin letters, has no link.
        overt_first = sorted(filter(None, pronouns), key=str.isascii)
        text = "".join(overt_words(document.gold[link.antecedent_tree])[link.start : link.end])
        row = (link.tree + 1, link.gap, "".join(overt_first[:1]), link.antecedent_tree + 1, link.start, link.end, text)
        yield "\t".join(map(str, row))
