"""Cutting a stream of batches into chunks that workers can recover apart, with the same result to the byte.

Batches are cut as in one process, so each matrix is the same. A chunk that starts inside a document brings all that
its first batch can depend on: ``pronouns/discourse.py`` bounds that to the document's opening and a batch's length.
The last batch is recovered again, since the pronoun network reads its own guesses; the one before it is only read.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eerecover.jobs.recovery import Context
from eerecover.jobs.stream import Batch
from eerecover.pronouns.reader import BATCH_SIZE
from eerecover.trees.reader import Record

# Of a chunk. The overlap costs as much as a hundred trees.
CHUNK_TREES, _CHUNK_CHARACTERS = 2560, 4_000_000


class Chunk(NamedTuple):
    batches: list[Batch]
    context: Context | None


def cut_chunks(batches: Iterable[Batch], workers: int) -> Iterator[Chunk]:
    """In rounds of one for each worker, all of about one size, so that the workers also finish together."""
    waiting: list[Chunk] = []
    trees = characters = 0
    for unit in _units(batches):
        waiting.append(unit)
        trees, characters = trees + _size(unit), characters + sum(map(_length, unit.batches))
        if trees >= workers * CHUNK_TREES or characters >= workers * _CHUNK_CHARACTERS:
            yield from _share(waiting, workers)
            waiting, trees, characters = [], 0, 0
    yield from _share(waiting, workers)


def _size(chunk: Chunk) -> int:
    return sum(len(batch.records) or 1 for batch in chunk.batches)


def _length(batch: Batch) -> int:
    return sum(len(record.markup) + len(record.source or "") for record in batch.records)


def _share(units: list[Chunk], workers: int) -> Iterable[Chunk]:
    shares: dict[int, Chunk] = {}
    total, done = sum(map(_size, units)), 0
    for unit in units:
        share = (done + _size(unit) // 2) * workers // total
        shares.setdefault(share, Chunk([], unit.context)).batches.extend(unit.batches)
        done += _size(unit)
    return shares.values()


def _units(batches: Iterable[Batch]) -> Iterator[Chunk]:
    """The smallest chunks. None starts in a document's first three batches, which may hold other documents too."""
    unit, recent, number = Chunk([], None), deque[Batch](maxlen=2), 0
    opening: list[Record] = []
    for batch in batches:
        afresh = not batch.records or batch.records[0].starts_document
        if unit.batches and (afresh or number >= 3 * BATCH_SIZE):
            yield unit
            unit = Chunk([], None if afresh else Context(opening, recent[0].records, recent[1], number))
        unit.batches.append(batch)
        recent.append(batch)
        for record in batch.records:
            if record.starts_document:
                opening, number = [], 0
            if number < BATCH_SIZE:
                opening.append(record)
            number += 1
    if unit.batches:
        yield unit
