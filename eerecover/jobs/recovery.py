"""Recovering a stream of batches, from its start or from the middle of a document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.io.batching import BATCH_SIZE, PrecedingBatches
from eerecover.io.prose import ProseReader
from eerecover.io.reader import parse_skimmed
from eerecover.jobs.stream import BatchOutput, RecordBatch, docs_of_batches, make_output, with_readable_layout
from eerecover.jobs.tally import Tally
from eerecover.options import Options
from eerecover.recoverer import Recoverer, load
from eerecover.resources import SHIPPED_MODELS
from eerecover.syntax.grammar import Grammar
from eerecover.trees.empties import strip
from eerecover.writers.formats import Place, format_doc


class ModelReference(NamedTuple):
    """A model by its name or path, from which each process loads its own."""

    name: str
    encoder: str | None = None
    modified: int = 0  # the file's time, which tells it from an earlier model that a lasting worker has loaded


@dataclass(frozen=True)
class RecoveryTask:
    """All that a worker needs to know, besides its trees."""

    model: ModelReference
    options: Options
    format: str
    prose: ProseReader | None = None  # the reader of the inputs, if they are raw text


def refer_to_model(name: str, encoder: str | None, for_cluster: bool) -> ModelReference:
    """Return a reference to the model. A cluster needs a full path, since its workers have folders of their own."""
    path = Path(name)
    if name in SHIPPED_MODELS or not path.is_file():
        return ModelReference(name, encoder)
    return ModelReference(str(path.resolve()) if for_cluster else name, encoder, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def recoverer_of(model: ModelReference) -> Recoverer:
    """Load a model, once in each process."""
    return load(model.name, encoder=model.encoder)


def recover_batches(
    task: RecoveryTask, batches: Iterable[RecordBatch], preceding: PrecedingBatches | None = None
) -> Iterator[BatchOutput]:
    """Yield the output for each batch. With ``preceding``, the first starts in the middle of a document."""
    recoverer = recoverer_of(task.model)
    annotate = recoverer.batch_annotator(**task.options)
    for _, docs in _preceding_docs(preceding) if preceding else ():
        annotate(docs)  # only for what the stages remember
    for batch, docs in docs_of_batches(_parsed(batches), preceding.number if preceding else 0):
        annotate(docs)
        yield _format_batch(task, batch, docs, recoverer.model.grammar)


def _preceding_docs(preceding: PrecedingBatches) -> Iterator[tuple[RecordBatch, list[Doc]]]:
    yield from docs_of_batches(_parsed(preceding.opening), 0, is_context=True)
    yield from docs_of_batches(_parsed(preceding.earlier), preceding.number - 2 * BATCH_SIZE, is_context=True)
    yield from docs_of_batches(_parsed(preceding.last), preceding.number - BATCH_SIZE)


def _parsed(batches: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
    """Yield each batch with its skimmed trees read in full."""
    for batch in batches:
        yield batch._replace(records=[parse_skimmed(record) for record in batch.records])


def _format_batch(task: RecoveryTask, batch: RecordBatch, docs: list[Doc], grammar: Grammar) -> BatchOutput:
    style = task.options["pronoun_style"]
    texts = []
    document = batch.documents_before - 1
    for number, (record, doc) in enumerate(zip(batch.records, docs, strict=False), batch.trees_before + 1):
        if doc.mending or (doc.text and task.format == "conllu"):  # these brackets are the parse
            record = record._replace(
                tree=doc.mending[1] if doc.mending else strip(doc.tree, keep_function_tags=True, collapse=True),
                source=None,
            )
        document += record.starts_document
        place = Place(batch.name, batch.title, batch.file_number, document, number)
        texts.append(format_doc(task.format, doc, with_readable_layout(record, doc.tree), place, style, grammar))
    return make_output(batch, texts, keep_markup=task.format == "mrg")._replace(tally=Tally.of(docs))
