"""Recovering a stream of batches, from its start or from the middle of a document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from eerecover.doc import Doc
from eerecover.io.reader import parse_skimmed
from eerecover.jobs.stream import Batch, Output, docs_of_batches, make_output, with_readable_layout
from eerecover.options import Options
from eerecover.pronouns.nrm.reader import BATCH_SIZE
from eerecover.recoverer import Recoverer, load
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.language import is_foreign
from eerecover.writers.formats import Place, format_doc

FOREIGN = ""  # among a batch's counts of types: its foreign trees less the others


@dataclass(frozen=True)
class Task:
    """All that a worker needs to know. ``stamp`` tells a model from an earlier file of its name."""

    model: str
    encoder: str | None
    options: Options
    form: str
    stamp: int = 0


class Preceding(NamedTuple):
    """All that the rest of a document depends on: its opening, and the two horizons before tree ``number``."""

    opening: Iterable[Batch]
    earlier: Iterable[Batch]
    last: Iterable[Batch]
    number: int


@lru_cache(maxsize=1)
def recoverer_of(name: str, encoder: str | None, stamp: int) -> Recoverer:
    """Load a model, once in each process."""
    return load(name, encoder=encoder)


def recover_batches(task: Task, batches: Iterable[Batch], preceding: Preceding | None = None) -> Iterator[Output]:
    """Yield the output for each batch. With ``preceding``, the first starts in the middle of a document."""
    recoverer = recoverer_of(task.model, task.encoder, task.stamp)
    annotate = recoverer.batch_annotator(**task.options)

    def annotated(batches: Iterable[Batch], number: int, is_context: bool = False) -> Iterator[tuple[Batch, list[Doc]]]:
        for batch, docs in docs_of_batches(map(_parsed, batches), number, is_context):
            annotate(docs)
            yield batch, docs

    # The matrices are too small to gain from threads, which would only take other workers' cores.
    with threadpool_limits(1, "blas"):
        if preceding:
            for _ in chain(
                annotated(preceding.opening, 0, is_context=True),
                annotated(preceding.earlier, preceding.number - 2 * BATCH_SIZE, is_context=True),
                annotated(preceding.last, preceding.number - BATCH_SIZE),
            ):
                pass  # they are read only for what the stages remember
        for batch, docs in annotated(batches, preceding.number if preceding else 0):
            yield _output(task, batch, docs, recoverer.model.grammar)


def _output(task: Task, batch: Batch, docs: list[Doc], grammar: Grammar) -> Output:
    counts, texts, style = Counter[str](), [], task.options["pronoun_style"]
    for number, (record, doc) in enumerate(zip(batch.records, docs, strict=False), batch.done + 1):
        counts.update([name for prediction in doc.added for name in prediction.types])
        counts[FOREIGN] += 1 if is_foreign(doc.words, grammar) else -1
        place = Place(batch.name, batch.title, number)
        texts.append(format_doc(task.form, doc, with_readable_layout(record, doc.tree), place, style, grammar))
    return make_output(batch, texts, task.form == "mrg", counts)


def _parsed(batch: Batch) -> Batch:
    return batch._replace(records=list(map(parse_skimmed, batch.records)))
