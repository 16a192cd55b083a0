"""Cutting a stream of batches into chunks that workers can recover apart, with the same result to the byte.

Batches are cut as in one process, so each matrix is the same. A chunk that starts inside a document brings all that
its first batch can depend on: ``pronouns/discourse.py`` bounds that to the document's opening and a horizon of trees.
The trees of the last horizon are recovered again, since the pronoun network reads its own guesses; those of the one
before are only read. A horizon is one batch, or several if its trees are large.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eerecover.jobs.packing import PackedBatches
from eerecover.jobs.recovery import Preceding
from eerecover.jobs.stream import Batch
from eerecover.pronouns.nrm.reader import BATCH_SIZE

# Of a chunk. The overlap costs as much as a hundred trees.
CHUNK_TREES, _CHUNK_BYTES = 2560, 6_000_000


class Chunk(NamedTuple):
    batches: PackedBatches
    context: Preceding | None


def cut_chunks(batches: Iterable[Batch], workers: int) -> Iterator[Chunk]:
    """In rounds of one for each worker, all of about one size, so that the workers also finish together."""
    waiting: list[Chunk] = []
    trees = size = 0
    for unit in _units(batches):
        waiting.append(unit)
        trees, size = trees + unit.batches.trees, size + unit.batches.size
        if trees >= workers * CHUNK_TREES or size >= workers * _CHUNK_BYTES:
            yield from _share(waiting, workers)
            waiting, trees, size = [], 0, 0
    yield from _share(waiting, workers)


def _share(units: list[Chunk], workers: int) -> Iterable[Chunk]:
    shares: dict[int, Chunk] = {}
    total, done = sum(unit.batches.trees for unit in units), 0
    for unit in units:
        share = (done + unit.batches.trees // 2) * workers // total
        shares.setdefault(share, Chunk(PackedBatches(), unit.context)).batches.extend(unit.batches)
        done += unit.batches.trees
    return shares.values()


def _units(batches: Iterable[Batch]) -> Iterator[Chunk]:
    """Return the smallest chunks. Inside a document, one starts only after three or more whole horizons."""
    unit, number = Chunk(PackedBatches(), None), 0  # ``number`` counts the document's records so far
    opening, recent = PackedBatches(), deque[PackedBatches](maxlen=2)
    for batch in batches:
        afresh = not batch.records or batch.records[0].starts_document
        starts_horizon = afresh or number % BATCH_SIZE == 0
        if unit.batches.trees and (afresh or (starts_horizon and number >= 3 * BATCH_SIZE)):
            yield unit
            unit = Chunk(PackedBatches(), None if afresh else Preceding(opening, recent[0], recent[1], number))
        packed = PackedBatches.of(batch)
        unit.batches.extend(packed)
        if starts_horizon:
            recent.append(PackedBatches())
        recent[-1].extend(packed)
        starts = [position for position, record in enumerate(batch.records) if record.starts_document]
        records = batch.records[starts[-1] :] if starts else batch.records
        if starts:
            opening, number = PackedBatches(), 0
        if number < BATCH_SIZE:
            opening.extend(packed if records is batch.records else PackedBatches.of(batch._replace(records=records)))
        number += len(records)
    if unit.batches.trees:
        yield unit
