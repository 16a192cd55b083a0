"""Gold documents, each with a parser's trees of the same words where there are any."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.io.corpora.coref import Link
from eerecover.io.corpora.sidecars import path_beside, read_links, read_speakers
from eerecover.io.files import TreeFile, find_files
from eerecover.io.writer import escape
from eerecover.trees.node import Node, overt_words

PARSED_SUFFIX = ".parsed"
BEAM_SUFFIX = ".beam"
PARSERS = ("parsed", "beam")  # the forms of a document that a real parser made


class GoldDocument(NamedTuple):
    """A document's gold trees, with what the files beside them say. ``name`` is the stem of its file.

    ``parsed`` is empty, or has a parser's tree for each gold one. So has ``beam``, from a second parser.
    """

    name: str
    gold: list[Node]
    parsed: list[Node]
    speakers: Sequence[str | None] = ()
    links: Sequence[Link] = ()
    genre: str = "other"
    beam: Sequence[Node] = ()

    def parses(self, parser: str) -> Sequence[Node]:
        """Return the trees of one of ``PARSERS``."""
        return self.beam if parser == "beam" else self.parsed

    def speaker(self, number: int) -> str | None:
        """Return who speaks the tree with this number, if that is known."""
        return self.speakers[number] if self.speakers else None


def same_words(gold: Node, test: Node) -> bool:
    """Return whether two trees are of one sentence. A failed parse, which has no words, is of any."""
    found = overt_words(test)
    return not found or list(map(escape, found)) == list(map(escape, overt_words(gold)))


def read_corpus(names: Iterable[str | Path | TreeFile], encoding: str | None = None) -> list[GoldDocument]:
    """Read files and folders. Beside ``a.mrg`` may lie its parses, its speakers and its links."""
    return [document for file in find_files(names, encoding) for document in read_documents(file)]


def read_documents(file: TreeFile) -> Iterator[GoldDocument]:
    """Yield the documents of one file, with what the files beside it say about them."""
    documents = list(replace(file).documents())  # a copy, so that the encoding found is not taken for a named one
    records = [record for document in documents for record in document]
    trees = [record.tree for record in records if record.tree is not None]
    file.has_trees = bool(trees)
    parsed = _parses(file, PARSED_SUFFIX, trees)
    beam = _parses(file, BEAM_SUFFIX, trees)
    links = read_links(file, trees)
    speakers = list(read_speakers(file, len(trees))) or [record.speaker for record in records]
    if not any(speakers):
        speakers = []
    start = 0
    for document in documents:
        end = start + len(document)
        inside = [
            link._replace(tree=link.tree - start, antecedent_tree=link.antecedent_tree - start)
            for number in range(start, end)
            for link in links.get(number, ())
        ]
        yield GoldDocument(
            file.stem, trees[start:end], parsed[start:end], speakers[start:end], inside, file.genre, beam[start:end]
        )
        start = end


def _parses(file: TreeFile, suffix: str, gold: list[Node]) -> list[Node]:
    """Return the trees of the file with this extension beside the gold ones, if there is one."""
    path = path_beside(file, suffix)
    if path is None or file.suffix in (PARSED_SUFFIX, BEAM_SUFFIX):
        return []
    parses = TreeFile(path, path, file.encoding)
    records = [(record.line, record.tree) for record in parses.records() if record.tree is not None]
    if len(records) != len(gold):
        raise InputError(f"{path}: {len(records)} trees, but {file.name} has {len(gold)}; parse it again or remove it")
    for wanted, (line, tree) in zip(gold, records, strict=True):
        if not same_words(wanted, tree):
            raise InputError(f"{path}:{line}: the words differ from those in {file.name}; parse it again or remove it")
    return [tree for _, tree in records]
