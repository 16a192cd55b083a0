"""The decoder: from the tagger's scores to a consistent set of typed, co-indexed empty elements.

It decides as if the tree had no empty elements, and then leaves out those that it has. So every run reaches the same
decisions, and a second run adds nothing.
"""

from collections.abc import Collection

from eerecover.doc import Candidate, Prediction
from eerecover.empties.chains import cut_circles, find_chains
from eerecover.empties.inventory import Linker, ScoredCandidate
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import TRACE, parse_label

_COMPARED_TRACES = 8  # an earlier trace than these is too far left to overlap a new one


def decode(sentence: Sentence, scored: list[ScoredCandidate], linker: Linker) -> list[Prediction]:
    """Return the empty elements to add. Operators come first, since each stands or falls with its traces."""
    legal = linker.legal_candidates(scored)
    bound = linker.bind_operators(legal)
    rivals: dict[tuple[str, int, int], list[ScoredCandidate]] = {}
    for entry in legal:
        if linker.is_plausible(entry):
            rivals.setdefault(_rivalry(entry.candidate), []).append(entry)
    for prediction in bound:
        rivals.pop(_rivalry(prediction.candidate), None)
    alternatives = [linker.alternatives(group) for group in rivals.values()]
    return linker.link(bound, [options for options in alternatives if options])


def _rivalry(candidate: Candidate) -> tuple[str, int, int]:
    """Return a key that is equal for candidates that exclude each other: a phrase fills each role once.

    Each conjunct of a VP may have a subject of its own.
    """
    return candidate.role, candidate.parent, candidate.position if candidate.case == "conjunct" else 0


def choose_traces(sentence: Sentence, options: list[Prediction]) -> list[Prediction]:
    """Return an operator's likeliest trace, and each other probable one that lies in a separate conjunct.

    ``options`` are sorted, likeliest first. In 师傅 设计 *T* 、 徒弟 制造 *T* 的 水车, one operator binds two traces.
    """
    traces = options[:1]
    for option in options[1:]:
        if option.score > 0.5 and not any(overlap(sentence, option, trace) for trace in traces[-_COMPARED_TRACES:]):
            traces.append(option)
    return traces


def overlap(sentence: Sentence, one: Prediction, other: Prediction) -> bool:
    """Return whether the phrases that hold two elements share a word."""
    return sentence.overlap(one.candidate.parent, other.candidate.parent)


def select(
    sentence: Sentence, predictions: list[Prediction], types: Collection[str] | None, min_score: float
) -> list[Prediction]:
    """Return the elements of the types that were asked for, in the chains whose every link is sure enough."""
    if types is not None:
        predictions = [prediction for prediction in predictions if set(prediction.types).issubset(types)]
    predictions = _without_idle_operators(sentence, predictions)
    cut_circles(predictions)
    if not min_score:
        return predictions
    sure_chains = [chain for chain in find_chains(predictions) if all(link.score >= min_score for link in chain)]
    return in_chains(predictions, sure_chains)


def _without_idle_operators(sentence: Sentence, predictions: list[Prediction]) -> list[Prediction]:
    """Leave out each phrase, such as an empty WHNP, that must bind a trace and binds none."""
    binders = sentence.grammar.binders
    binding = {prediction.coindexed for prediction in predictions if prediction.type == TRACE}
    return [p for p in predictions if p in binding or parse_label(p.label).category not in binders]


def agreed(first: list[Prediction], second: list[Prediction]) -> list[Prediction]:
    """Return the chains of one decoding whose places the other decoding fills too."""
    places = {prediction.candidate for prediction in second}
    return in_chains(first, [chain for chain in find_chains(first) if all(link.candidate in places for link in chain)])


def in_chains(predictions: list[Prediction], chains: list[set[Prediction]]) -> list[Prediction]:
    """Return the predictions that belong to one of the chains, in their order."""
    members = {prediction for chain in chains for prediction in chain}
    return [prediction for prediction in predictions if prediction in members]
