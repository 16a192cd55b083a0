"""Files as one stream of batches. A file's failure travels in the stream, so that the other files can go on."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.errors import InputError
from eerecover.io.batching import BATCH_SIZE, bounded_batches
from eerecover.io.corpora.sidecars import read_speakers
from eerecover.io.files import TreeFile
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.jobs.tally import Tally
from eerecover.trees.limits import MAX_TREE_CHARACTERS
from eerecover.trees.node import MAX_DEPTH, Node, count_nodes, walk

_CHARACTERS_PER_NODE = 100  # of plain text, that take about as much memory as one node of a tree


class RecordBatch(NamedTuple):
    """Some consecutive records of one file, or the error that ended its reading. Only the last may have no tree."""

    file_number: int
    name: str  # the file's path
    title: str  # the file's place in its folder, or its path if an earlier file has that title
    trees_before: int  # in the file
    documents_before: int  # that have started in the file
    records: list[Record]
    error: InputError | None = None

    def starts(self) -> list[bool]:
        """Return for each record whether it starts a document."""
        return [record.starts_document for record in self.records]

    def records_with_trees(self) -> list[tuple[Record, Node]]:
        """Return each record that has a tree, with that tree."""
        return [(record, record.tree) for record in self.records if record.tree is not None]


class BatchOutput(NamedTuple):
    """What is written for a batch, and its counts for the closing summary."""

    file_number: int
    text: str
    trees: int
    warnings: list[str]
    error: InputError | None
    tally: Tally


def read_batches(files: Iterable[TreeFile], speakers: bool = False, skim: bool = False) -> Iterator[RecordBatch]:
    """Yield each file's batches. A file with no trees gives none, and a line-buffered one gives a record at a time."""
    titles: set[str] = set()
    for file_number, file in enumerate(files):
        title = file.name if str(file.relative) in titles else str(file.relative)
        titles.add(title)
        trees_before = documents_before = 0
        try:
            records: Iterable[Record] = file.records(skim)
            if speakers:
                records = _with_speakers(file, records)
            for batch in _cut_into_batches(records, file.line_buffered):
                yield RecordBatch(file_number, file.name, title, trees_before, documents_before, batch)
                trees_before += sum(record.tree is not None for record in batch)
                documents_before += sum(record.starts_document for record in batch)
        except InputError as error:
            yield RecordBatch(file_number, file.name, title, trees_before, documents_before, [], error)


def docs_of_batches(
    batches: Iterable[RecordBatch], number: int = 0, is_context: bool = False
) -> Iterator[tuple[RecordBatch, list[Doc]]]:
    """Yield each batch with a ``Doc`` for each of its trees. The first is tree ``number`` of its document."""
    for batch in batches:
        docs = []
        for record, tree in batch.records_with_trees():
            if record.starts_document:
                number = 0
            docs.append(Doc(tree, number, record.speaker, is_context, record.text))
            number += 1
        yield batch, docs


def _cut_into_batches(records: Iterable[Record], line_buffered: bool) -> Iterator[list[Record]]:
    return bounded_batches(records, BATCH_SIZE, _size, lambda record: record.starts_document, lambda _: line_buffered)


def _size(record: Record) -> int:
    """Return the record's size in nodes, which is the same whether or not its tree was skimmed."""
    size = len(record.markup) // _CHARACTERS_PER_NODE
    if record.text is not None:
        size += record.text.expected_nodes
    elif record.source is not None:
        size += record.source.count("(") + len(record.source) // _CHARACTERS_PER_NODE
    elif record.tree is not None:
        size += count_nodes(record.tree)
    return size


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


def make_output(batch: RecordBatch, texts: Sequence[str], keep_markup: bool) -> BatchOutput:
    """Return the batch's output, given a text for each of its trees. The markup is what stood between the trees."""
    parts = []
    warnings = []
    for (record, tree), text in zip(batch.records_with_trees(), texts, strict=True):
        if record.text is None and all(node.word is None for node in walk(tree)):
            warnings.append(f"{batch.name}:{record.line}: an empty tree, as from a failed parse, is passed through")
        if keep_markup:
            parts.append(record.markup)
        parts.append(text)
    if keep_markup:
        for closing in batch.records[len(texts) :]:
            parts.append(closing.markup)
            if not (closing.markup.endswith("\n") or closing.starts_document):
                parts.append("\n")
    return BatchOutput(batch.file_number, "".join(parts), len(texts), warnings, batch.error, Tally())
