"""For a treebank with antecedents but no pronoun labels, such as OntoNotes: the model's own pronouns."""

from collections.abc import Sequence

from eerecover.model import Model
from eerecover.options import Options
from eerecover.pipeline import Pipeline
from eerecover.pronouns.reader import batches
from eerecover.trees.corpus import Document


def with_guessed_pronouns(model: Model, corpus: Sequence[Document]) -> list[Document]:
    """Each untyped ``*pro*`` of a document with links gets a class, since the resolver reads one."""

    def typed(document: Document) -> Document:
        pipeline, trees = Pipeline(model, Options(types=frozenset())), []
        for batch in batches(range(len(document.gold)), lambda _: False):
            results = pipeline.recover_batch([document.gold[n] for n in batch], (), list(map(document.speaker, batch)))
            trees += [result.tree for result in results]
        return document._replace(gold=trees)

    return [typed(document) if document.links else document for document in corpus]
