"""Stripping a stream of batches."""

from collections.abc import Iterable, Iterator

from eerecover.jobs.stream import BatchOutput, RecordBatch, make_output, with_readable_layout
from eerecover.trees.empties import strip
from eerecover.writers.formats import format_tree


def strip_batches(batches: Iterable[RecordBatch], keep_function_tags: bool, collapse: bool) -> Iterator[BatchOutput]:
    """Yield each batch's trees without their empty elements, in the layout that they came in."""
    for batch in batches:
        texts = []
        for record, tree in batch.records_with_trees():
            stripped = strip(tree, keep_function_tags, collapse)
            texts.append(format_tree(stripped, with_readable_layout(record, stripped)))
        yield make_output(batch, texts, keep_markup=True)
