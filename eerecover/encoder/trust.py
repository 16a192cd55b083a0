"""The signs that a tree's brackets are right, and so a better witness than the encoder."""

from eerecover.encoder.evidence import Evidence
from eerecover.syntax.constructions import splits_quotation
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import PROPOSED

_MAX_DOUBT = 8.0  # that one phrase can add
# Chosen on the dev parts, between correct trees with merged chains and CoreNLP's parses.
_SOUND_DOUBT = 0.7
_SOUND_TAG = -6.0


def phrase_scores(sentence: Sentence, evidence: Evidence) -> dict[int, float]:
    """Return the encoder's score for the words of each phrase, by its node."""
    if sentence.phrase_scores is None:
        spans = zip(range(sentence.root), sentence.children, sentence.start, sentence.end, strict=False)
        sentence.phrase_scores = {
            node: evidence.of_span(start, end) for node, children, start, end in spans if children
        }
    return sentence.phrase_scores


def doubt_of(scores: dict[int, float]) -> float:
    """Return the mean, over a tree's phrases, of the log odds against each."""
    return sum(min(-score, _MAX_DOUBT) for score in scores.values() if score < 0) / max(len(scores), 1)


def has_function_tags(sentence: Sentence) -> bool:
    """Return whether the tree came with any function tag."""
    return any(functions != (PROPOSED,) for functions in sentence.functions.values())


def looks_sound(sentence: Sentence, evidence: Evidence, keeps_layers: bool) -> bool:
    """Return whether the tree has a treebank's layers or function tags, or the encoder finds little wrong with it.

    A tree with a split quotation is believed too: the encoder has met very few, and parsers do not invent them.
    """
    if keeps_layers or has_function_tags(sentence):
        return True
    scores = phrase_scores(sentence, evidence)
    return _is_sound(sentence, evidence, scores) or any(splits_quotation(sentence, node) for node in scores)


def is_sound_but_for_clauses(sentence: Sentence, evidence: Evidence) -> bool:
    """Return whether the encoder finds little wrong with the tree, apart from where it conjoins clauses."""
    clause = sentence.groups.clause
    scores = phrase_scores(sentence, evidence)
    conjuncts = {node for node in scores if {sentence.label[node], sentence.label[sentence.parent[node]]} <= clause}
    return _is_sound(sentence, evidence, {node: score for node, score in scores.items() if node not in conjuncts})


def _is_sound(sentence: Sentence, evidence: Evidence, scores: dict[int, float]) -> bool:
    return evidence.of_worst_tag(sentence.tags) > _SOUND_TAG and doubt_of(scores) < _SOUND_DOUBT
