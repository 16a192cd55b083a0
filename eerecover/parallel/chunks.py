"""Cutting a stream of batches into chunks that workers can recover apart, with the same result to the byte.

Batches are cut as in one process, so each matrix is the same. A chunk that starts inside a document brings all that
its first batch can depend on: ``pronouns/discourse.py`` bounds that to the document's opening and a horizon of trees.
The trees of the last horizon are recovered again, since the pronoun network reads its own guesses; those of the one
before get their phrases, but no pronouns.
A horizon is one batch, or several if its trees are large.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from eerecover.io.batching import BATCH_SIZE, PrecedingBatches
from eerecover.parallel.packing import PackedBatches

Starts = Callable[[Any], list[bool]]  # tells for each tree or sentence of a batch whether it starts a document

# The usual size of a chunk. Its overlap with the one before costs as much as 150 trees.
CHUNK_TREES = 2560
_CHUNK_BYTES = 6_000_000
_MIN_TREES_BEFORE_CUT = 3 * BATCH_SIZE  # inside a document: its opening and two horizons


class Chunk(NamedTuple):
    """The batches that one worker recovers and, if they start inside a document, those that they depend on."""

    batches: PackedBatches
    preceding: PrecedingBatches | None


def cut_chunks(batches: Iterable[Any], starts_of: Starts, workers: int) -> Iterator[Chunk]:
    """Yield chunks in rounds of one for each worker, all of about one size, so that the workers finish together."""
    waiting: list[Chunk] = []
    trees = size = 0
    for chunk in _smallest_chunks(batches, starts_of):
        waiting.append(chunk)
        trees += chunk.batches.trees
        size += chunk.batches.size
        if trees >= workers * CHUNK_TREES or size >= workers * _CHUNK_BYTES:
            yield from _join_evenly(waiting, workers)
            waiting = []
            trees = size = 0
    yield from _join_evenly(waiting, workers)


def _join_evenly(chunks: list[Chunk], workers: int) -> Iterable[Chunk]:
    """Join consecutive chunks into one for each worker. Each goes to the worker in whose share its middle lies."""
    joined: dict[int, Chunk] = {}
    total = sum(chunk.batches.trees for chunk in chunks)
    trees_before = 0
    for chunk in chunks:
        middle = trees_before + chunk.batches.trees // 2
        worker = middle * workers // total
        if worker not in joined:
            joined[worker] = Chunk(PackedBatches(), chunk.preceding)
        joined[worker].batches.extend(chunk.batches)
        trees_before += chunk.batches.trees
    return joined.values()


def _smallest_chunks(batches: Iterable[Any], starts_of: Starts) -> Iterator[Chunk]:
    """Yield chunks that are cut at every place where one may start."""
    chunk = Chunk(PackedBatches(), None)
    history = _DocumentHistory()
    for batch in batches:
        starts = starts_of(batch)
        starts_afresh = not starts or starts[0]
        starts_horizon = starts_afresh or history.length % BATCH_SIZE == 0
        may_cut = starts_afresh or (starts_horizon and history.length >= _MIN_TREES_BEFORE_CUT)
        if may_cut and chunk.batches.trees:
            yield chunk
            chunk = Chunk(PackedBatches(), None if starts_afresh else history.preceding())
        packed = PackedBatches.of(batch, len(starts))
        chunk.batches.extend(packed)
        history.add(starts, packed, starts_horizon)
    if chunk.batches.trees:
        yield chunk


class _DocumentHistory:
    """The opening and the last two horizons of the document that is being read."""

    def __init__(self) -> None:
        self.length = 0  # in records
        self._opening = PackedBatches()
        self._horizons: deque[PackedBatches] = deque(maxlen=2)

    def preceding(self) -> PrecedingBatches:
        """Return what a chunk that starts here depends on."""
        earlier, last = self._horizons
        return PrecedingBatches(self._opening, earlier, last, self.length)

    def add(self, starts: list[bool], packed: PackedBatches, starts_horizon: bool) -> None:
        """Take in the next batch, in which new documents may start."""
        if starts_horizon:
            self._horizons.append(PackedBatches())
        self._horizons[-1].extend(packed)
        if any(starts):
            self._opening = PackedBatches()
            self.length = -max(position for position, is_start in enumerate(starts) if is_start)
        if self.length < BATCH_SIZE:
            self._opening.extend(packed)
        self.length += len(starts)
