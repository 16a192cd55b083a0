"""The stages of the two papers, in order."""

from collections.abc import Sequence

from eerecover.doc import Context, Doc, Stage
from eerecover.empties.attach import AttachStage
from eerecover.empties.ctb.proposals import ProposalStage
from eerecover.empties.layout import LayoutStage, NewPhraseStage
from eerecover.encoder.stage import EncoderStage
from eerecover.learn.threads import one_blas_thread
from eerecover.model.model import Model


@one_blas_thread()
def run_pipeline(model: Model, docs: Sequence[Doc], context: Context) -> None:
    """Annotate one batch of trees with their clauses, empty elements and pronouns.

    Each stage runs over the whole batch, which keeps its tables in the processor's cache.
    """

    def run(stages: Sequence[Stage | None], docs: Sequence[Doc]) -> None:
        for stage in stages:
            if stage is not None and docs:
                stage.annotate(docs, context)

    layout = LayoutStage(model.grammar, model.lexicon)
    if encoder := model.encoder:
        from eerecover.parser.stages import MendStage, ParseStage  # a model with no encoder starts sooner without

        # The encoder reads the words for itself. It may mend the brackets, and it proposes phrases that they lack.
        run([ParseStage(encoder), layout, EncoderStage(encoder), MendStage(encoder), ProposalStage()], docs)
    else:
        run([layout], docs)

    # Kong & Zhou 2013: end-of-sentence commas (5.2), clauses (5.1), and empty elements, clause by clause (5).
    tagging: list[Stage] = [model.commas, model.clauses, model.empties]
    run(tagging, docs)

    # An IP or CP that comes with an element changes what those stages see. They read such a tree again, so that
    # nothing is left for a second run to find. No tree gains phrases twice.
    while changed := [doc for doc in docs if doc.gains_phrase]:
        run([NewPhraseStage(model.grammar, model.lexicon), *tagging], changed)

    # Zhang et al. 2016: the pronoun of each *pro* (3.3), and its antecedent (4.5).
    run([model.pronouns, model.resolver], docs)

    run([AttachStage()], [doc for doc in docs if not doc.is_context])
