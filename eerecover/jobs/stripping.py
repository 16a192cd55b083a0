"""Stripping trees of their empty elements, and text of its labels."""

from collections.abc import Iterable, Iterator, Sequence

from eerecover.io.lines import TextFile
from eerecover.jobs.guard import Guard
from eerecover.jobs.outputs import open_output
from eerecover.jobs.stream import BatchOutput, RecordBatch, make_output, with_readable_layout
from eerecover.jobs.targets import output_path
from eerecover.model.load import load_model
from eerecover.text.inline import DOCUMENT_MARK, read_turn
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


def strip_labels(inputs: Sequence[str], output: str | None, encoding: str | None) -> None:
    """Write labelled text as ``pronouns`` reads it, with a blank line between documents."""
    target = output_path(output)
    guard = Guard(inputs, target)
    guard.check(target)
    files = guard.list_inputs(inputs, encoding, is_text=True).files
    model = load_model("fast")  # for its spellings of the pronouns
    with open_output(target) as stream:
        for file in files:
            if file is not files[0]:
                stream.write("\n")
            for _, line in TextFile(file.path or "-", encoding).lines():
                text = read_turn(line, model.grammar, model.lexicon).text
                stream.write("\n" if text.strip() == DOCUMENT_MARK else f"{text}\n")
