"""Batches that wait for a worker, kept compressed: a tree as objects takes many times the memory."""

import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass
class PackedBatches:
    """Batches in order, each unpacked only while it is in use. Only bytes that ``of`` made are ever unpickled."""

    parts: list[bytes] = field(default_factory=list)
    trees: int = 0  # a batch with none counts as one
    size: int = 0  # in bytes, before compression

    @classmethod
    def of(cls, batch: object, trees: int) -> Self:
        """Return one batch, packed."""
        data = pickle.dumps(batch)
        return cls([zlib.compress(data, level=1)], trees or 1, len(data))

    def extend(self, other: Self) -> None:
        """Append the other's batches."""
        self.parts += other.parts
        self.trees += other.trees
        self.size += other.size

    def __iter__(self) -> Iterator[Any]:
        return (pickle.loads(zlib.decompress(part)) for part in self.parts)
