"""Files as one stream of batches. A file's failure travels in the stream, so that the other files can go on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.errors import InputError
from eerecover.io.batching import bounded_batches
from eerecover.io.corpora.sidecars import read_speakers
from eerecover.io.files import TreeFile
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.pronouns.nrm.reader import BATCH_SIZE
from eerecover.trees.limits import MAX_TREE_CHARACTERS
from eerecover.trees.node import MAX_DEPTH, Node, walk

_CHARACTERS_PER_NODE = 100  # of plain text, that take about as much memory as one node of a tree


class Batch(NamedTuple):
    """Some records of the file numbered ``file``, after ``done`` of its trees. Only the last may have no tree.

    ``name`` is the file's path. ``title`` is its place in its folder, unless an earlier file has that title.
    """

    file: int
    name: str
    title: str
    done: int
    records: list[Record]
    error: InputError | None = None

    def with_trees(self) -> tuple[list[Record], list[Node]]:
        trees = [record.tree for record in self.records if record.tree is not None]
        return self.records[: len(trees)], trees


class Output(NamedTuple):
    """What is written for a batch. ``counts`` are summed for the closing summary."""

    file: int
    text: str
    trees: int
    warnings: list[str]
    counts: Counter[str]
    error: InputError | None = None


def read_batches(files: Iterable[TreeFile], speakers: bool = False, skim: bool = False) -> Iterator[Batch]:
    """Return each file's batches. One with no trees gives none, and a line-buffered one gives a record at a time."""
    titles: set[str] = set()
    for number, file in enumerate(files):
        done, title = 0, file.name if str(file.relative) in titles else str(file.relative)
        titles.add(title)
        try:
            records = _with_speakers(file, file.records(skim)) if speakers else file.records(skim)
            for batch in _cut(records, file.line_buffered):
                yield Batch(number, file.name, title, done, batch)
                done += sum(record.tree is not None for record in batch)
        except InputError as error:
            yield Batch(number, file.name, title, done, [], error)


def docs_of_batches(
    batches: Iterable[Batch], number: int = 0, is_context: bool = False
) -> Iterator[tuple[Batch, list[Doc]]]:
    """Yield each batch with a ``Doc`` for each of its trees. The first is tree ``number`` of its document."""
    for batch in batches:
        docs = []
        for record, tree in zip(*batch.with_trees(), strict=True):
            if record.starts_document:
                number = 0
            docs.append(Doc(tree, number, record.speaker, is_context))
            number += 1
        yield batch, docs


def _cut(records: Iterable[Record], line_buffered: bool) -> Iterator[list[Record]]:
    return bounded_batches(records, BATCH_SIZE, _size, lambda record: record.starts_document, lambda _: line_buffered)


def _size(record: Record) -> int:
    """Return the record's size in nodes, which is the same whether or not its tree was skimmed."""
    markup = len(record.markup) // _CHARACTERS_PER_NODE
    if record.source is not None:
        return markup + record.source.count("(") + len(record.source) // _CHARACTERS_PER_NODE
    return markup + (0 if record.tree is None else sum(1 for _ in walk(record.tree)))


def _with_speakers(file: TreeFile, records: Iterable[Record]) -> Iterator[Record]:
    names = read_speakers(file)
    for record in records:
        name = None if record.tree is None else next(names, None)
        yield record._replace(speaker=name) if name else record


def with_readable_layout(record: Record, tree: Node) -> Record:
    """Return the record, with its tree to be written on one line if indenting would make it too long to read back."""
    may_be_long = record.indented and _size(record) > MAX_DEPTH
    if may_be_long and len(write_tree(tree, indented=True)) > MAX_TREE_CHARACTERS:
        return record._replace(indented=False)
    return record


def make_output(batch: Batch, texts: Sequence[str], keep_markup: bool, counts: Counter[str] | None = None) -> Output:
    """From a text for each tree."""
    parts, warnings = [], []
    for record, tree, text in zip(*batch.with_trees(), texts, strict=True):
        if all(node.word is None for node in walk(tree)):
            warnings.append(f"{batch.name}:{record.line}: an empty tree, as from a failed parse, is passed through")
        parts.append(record.markup + text if keep_markup else text)
    for closing in batch.records[len(texts) :] if keep_markup else ():
        parts.append(closing.markup + "\n" * (not (closing.markup.endswith("\n") or closing.starts_document)))
    return Output(batch.file, "".join(parts), len(texts), warnings, counts or Counter(), batch.error)
