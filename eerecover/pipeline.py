"""The stages of the two papers, in order."""

from collections.abc import Sequence

from eerecover.doc import Context, Doc, Stage
from eerecover.empties.attach import AttachStage
from eerecover.empties.layout import LayoutStage, NewPhraseStage
from eerecover.model.model import Model


def run_pipeline(model: Model, docs: Sequence[Doc], context: Context) -> None:
    """Annotate one batch of trees with their clauses, empty elements and pronouns.

    Each stage runs over the whole batch, which keeps its tables in the processor's cache.
    """

    def run(stages: Sequence[Stage | None], docs: Sequence[Doc]) -> None:
        for stage in stages:
            if stage is not None and docs:
                stage.annotate(docs, context)

    run([LayoutStage(model.grammar, model.lexicon)], docs)
    to_recover = [doc for doc in docs if not doc.is_context]

    # Kong & Zhou 2013: end-of-sentence commas (5.2), clauses (5.1), and empty elements, clause by clause (5).
    tagging: list[Stage] = [model.commas, model.clauses, model.empties]
    run(tagging, to_recover)

    # An IP or CP that comes with an element changes what those stages see. They read such a tree once more, so that
    # nothing is left for a second run to find.
    run([NewPhraseStage(model.grammar, model.lexicon), *tagging], [doc for doc in to_recover if doc.gains_phrase])

    # Zhang et al. 2016: the pronoun of each *pro* (3.3), and its antecedent (4.5).
    run([model.pronouns, model.resolver], docs)

    run([AttachStage()], to_recover)
