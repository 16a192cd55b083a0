"""Batches that wait for a worker, kept as bytes: a tree as objects takes ten times the memory."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from eerecover.jobs.stream import Batch


@dataclass
class PackedBatches:
    """Batches in order, each unpacked only while it is in use. Only bytes that ``of`` made are ever unpickled."""

    parts: list[bytes] = field(default_factory=list)
    trees: int = 0  # a batch with none counts as one

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls([pickle.dumps(batch)], len(batch.records) or 1)

    @property
    def size(self) -> int:
        """Return the number of bytes."""
        return sum(map(len, self.parts))

    def extend(self, other: Self) -> None:
        self.parts += other.parts
        self.trees += other.trees

    def __iter__(self) -> Iterator[Batch]:
        return map(pickle.loads, self.parts)
