"""Recovering a stream of batches, from its start or from the middle of a document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from eerecover.analysis import words_of
from eerecover.formats import Place, format_result
from eerecover.jobs.stream import Batch, Output, make_output, with_readable_layout
from eerecover.language import is_foreign
from eerecover.model import Model, load_model
from eerecover.options import Options
from eerecover.pipeline import Pipeline, Result
from eerecover.pronouns.reader import BATCH_SIZE
from eerecover.syntax.grammar import Grammar
from eerecover.trees.reader import parse_skimmed

FOREIGN = ""  # among a batch's counts of types: its foreign trees less the others


@dataclass(frozen=True)
class Task:
    """All that a worker needs to know. ``stamp`` tells a model from an earlier file of its name."""

    model: str
    encoder: str | None
    options: Options
    form: str
    stamp: int = 0


class Context(NamedTuple):
    """All that the rest of a document depends on: its opening, and the two horizons before tree ``number``."""

    opening: Iterable[Batch]
    earlier: Iterable[Batch]
    last: Iterable[Batch]
    number: int


@lru_cache(maxsize=1)
def model_of(name: str, encoder: str | None, stamp: int) -> Model:
    """Loaded once in each process."""
    return load_model(name, encoder)


def recover_batches(task: Task, batches: Iterable[Batch], context: Context | None = None) -> Iterator[Output]:
    model = model_of(task.model, task.encoder, task.stamp)
    pipeline = Pipeline(model, task.options)
    # The matrices are too small to gain from threads, which would only take other workers' cores.
    with threadpool_limits(1, "blas"):
        if context:
            _overhear(pipeline, context.opening, 0)
            _overhear(pipeline, context.earlier, context.number - 2 * BATCH_SIZE)
            for batch in context.last:
                _recover(pipeline, _parsed(batch))
        for batch in batches:
            yield _output(task, pipeline, _parsed(batch), model.grammar)


def _overhear(pipeline: Pipeline, batches: Iterable[Batch], number: int) -> None:
    """Let the pipeline read a document's trees from its tree ``number`` on, without recovering them."""
    for batch in batches:
        records, trees = _parsed(batch).with_trees()
        pipeline.overhear(trees, [record.speaker for record in records], number)
        number += len(trees)


def _output(task: Task, pipeline: Pipeline, batch: Batch, grammar: Grammar) -> Output:
    counts, texts, style = Counter[str](), [], task.options.pronoun_style
    for number, (record, result) in enumerate(
        zip(batch.records, _recover(pipeline, batch), strict=False), batch.done + 1
    ):
        counts.update([name for element in result.added for name in element.types])
        counts[FOREIGN] += 1 if is_foreign(words_of(result), grammar) else -1
        place = Place(batch.name, batch.title, number)
        texts.append(format_result(task.form, result, with_readable_layout(record, result.tree), place, style, grammar))
    return make_output(batch, texts, task.form == "mrg", counts)


def _parsed(batch: Batch) -> Batch:
    return batch._replace(records=list(map(parse_skimmed, batch.records)))


def _recover(pipeline: Pipeline, batch: Batch) -> list[Result]:
    records, trees = batch.with_trees()
    starts = {position for position, record in enumerate(records) if record.starts_document}
    return pipeline.recover_batch(trees, starts, [record.speaker for record in records])
