"""Files as one stream of batches. A file's failure travels in the stream, so that the other files can go on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.pronouns.reader import batches
from eerecover.trees.files import TreeFile
from eerecover.trees.node import Node, walk
from eerecover.trees.reader import Record
from eerecover.trees.sidecars import read_speakers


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
    """A file with no trees gives none."""
    titles: set[str] = set()
    for number, file in enumerate(files):
        done, title = 0, file.name if str(file.relative) in titles else str(file.relative)
        titles.add(title)
        try:
            records = _with_speakers(file, file.records(skim)) if speakers else file.records(skim)
            for batch in batches(records, lambda record: record.starts_document):
                yield Batch(number, file.name, title, done, batch)
                done += len(batch)
        except InputError as error:
            yield Batch(number, file.name, title, done, [], error)


def _with_speakers(file: TreeFile, records: Iterable[Record]) -> Iterator[Record]:
    names = read_speakers(file)
    for record in records:
        yield record._replace(speaker=name) if (name := next(names, None)) else record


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
