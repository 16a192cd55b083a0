"""Running a model over test documents, and comparing two runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from eerecover.doc import Doc, docs_of
from eerecover.empties.stage import EmptyElementStage
from eerecover.evaluation.scores import Counts, Scores, counted_items
from eerecover.evaluation.significance import paired_p
from eerecover.io.corpus import PARSERS, GoldDocument
from eerecover.model.model import Model
from eerecover.recoverer import Recoverer
from eerecover.syntax.imitation import imitate
from eerecover.trees.inventory import list_empties
from eerecover.trees.node import Node

FILTERED = "hybrid with filter"  # the name of the whole method, which is what ships


def recover_corpus(
    model: Model, corpus: Sequence[GoldDocument], form: str, min_score: float = 0.0, mend: bool = False
) -> Iterator[tuple[Node, Doc]]:
    """Yield each gold tree with what is recovered from it.

    ``form`` is the dialect in which the model sees the tree, or one of ``PARSERS`` for a real parse.
    """
    recoverer = Recoverer(model)
    for document in corpus:
        if form in PARSERS:
            trees = document.parses(form)
        else:
            trees = [imitate(tree, form, model.grammar) for tree in document.gold]
        docs = recoverer.annotate(docs_of(trees), min_score=min_score, mend=mend)
        yield from zip(document.gold, docs, strict=False)  # a document may have no parses


@dataclass
class Trial:
    """The scores of one model on one form of the test trees."""

    scores: Scores = field(default_factory=Scores)
    found: dict[str, Counts] = field(default_factory=dict)  # by type, the gold elements whose gap got any element
    by_sentence: list[float] = field(default_factory=list)  # position F of each tree with a gold element


def run_trial(model: Model, corpus: Sequence[GoldDocument], form: str, min_score: float = 0.0) -> Trial:
    """Return the scores of ``recover_corpus``."""
    trial = Trial()
    for gold, doc in recover_corpus(model, corpus, form, min_score):
        wanted = list_empties(gold)
        found = list_empties(doc.tree)
        trial.scores.add_empties(wanted, found)
        gaps = {empty.gap for empty in found}
        for empty in wanted:
            trial.found.setdefault(empty.leaf.type, Counts()).add([empty.gap], {empty.gap} & gaps)
        if wanted:
            counts = Counts()
            counts.add(counted_items("position", wanted), gaps)
            trial.by_sentence.append(counts.f)
    return trial


def paired_t_test(first: Trial, second: Trial) -> float:
    """Return the two-sided p-value of the difference in position F, paired by sentence."""
    return paired_p(first.by_sentence, second.by_sentence)


def main_scores(trials: dict[str, Trial]) -> dict[str, float]:
    """Return the position F and typed F of each named trial."""
    return {
        f"{name} {metric} F": round(trial.scores.metrics[metric].f, 2)
        for name, trial in trials.items()
        for metric in ("position", "typed")
    }


def without_filter(model: Model) -> Model:
    """Return the same model with no clause filter."""
    taggers = model.empties.tagger, model.empties.for_sound_trees
    return replace(model, empties=EmptyElementStage(*(replace(t, clause_filter=None) for t in taggers if t)))
