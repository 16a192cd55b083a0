"""Cutting a stream of trees or lines into batches of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

BATCH_SIZE = 64  # in trees or sentences
MAX_SIZE = 20_000  # in words or nodes: several times the size of an ordinary batch
Item = TypeVar("Item")


class PrecedingBatches(NamedTuple):
    """All that the rest of a document depends on: its opening, and the two horizons before tree ``number``."""

    opening: Iterable[Any]
    earlier: Iterable[Any]
    last: Iterable[Any]
    number: int


def bounded_batches(
    items: Iterable[Item],
    length: int,
    size: Callable[[Item], int],
    starts_document: Callable[[Item], bool] = lambda _: False,
    ends_batch: Callable[[Item], bool] = lambda _: False,
) -> Iterator[list[Item]]:
    """Yield the items in batches of about ``length``, or fewer where their sizes add up to ``MAX_SIZE``.

    A document is cut after every ``length`` items, and wherever else its own sizes require, so that its cuts depend on
    no other document. Short documents share a batch. After an item that ``ends_batch``, the batch is given out before
    another item is asked for.

    >>> [len(batch) for batch in bounded_batches([1, 1, 1, 15_000, 15_000, 1], 3, size=int)]
    [3, 1, 2]
    """
    batch: list[Item] = []
    number = 0  # of the item in its document
    batch_size = 0
    document_size = 0  # of the document's part of the batch
    for item in items:
        item_size = size(item)
        if starts_document(item):
            number = document_size = 0
            is_full = len(batch) >= length or batch_size + item_size > MAX_SIZE
        else:
            is_full = number % length == 0 or document_size + item_size > MAX_SIZE
        if batch and is_full:
            yield batch
            batch = []
            batch_size = document_size = 0
        batch.append(item)
        number += 1
        batch_size += item_size
        document_size += item_size
        if ends_batch(item):
            yield batch
            batch = []
            batch_size = document_size = 0
    if batch:
        yield batch
