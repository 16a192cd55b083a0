"""For a treebank with antecedents but no pronoun labels, such as OntoNotes: the model's own pronouns."""

from collections.abc import Sequence

from eerecover.doc import Context, docs_of
from eerecover.empties.attach import AttachStage
from eerecover.empties.layout import LayoutStage
from eerecover.encoder.stage import EncoderStage
from eerecover.io.batching import BATCH_SIZE, bounded_batches
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model


def with_guessed_pronouns(model: Model, corpus: Sequence[GoldDocument]) -> list[GoldDocument]:
    """Return the corpus with a class on each ``*pro*`` of a document that has links, since the resolver reads one."""

    def with_pronouns(document: GoldDocument) -> GoldDocument:
        context = Context()
        trees = []
        for batch in bounded_batches(docs_of(document.gold, document.speakers), BATCH_SIZE, size=lambda _: 1):
            LayoutStage(model.grammar, model.lexicon).annotate(batch, context)
            if model.encoder and model.require_pronouns().network.state_width:
                EncoderStage(model.encoder).annotate(batch, context)
            model.require_pronouns().annotate(batch, context)
            AttachStage().annotate(batch, context)
            trees += [doc.tree for doc in batch]
        return document._replace(gold=trees)

    return [with_pronouns(document) if document.links else document for document in corpus]
