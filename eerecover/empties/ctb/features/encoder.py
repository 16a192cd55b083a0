"""Features from the encoder: what it reads in a candidate's gap, and how far it believes the brackets around it."""

from bisect import bisect_left
from functools import cache

from eerecover.doc import Candidate
from eerecover.encoder.evidence import Evidence, features_of_level, level_of, step_features
from eerecover.encoder.trust import doubt_of, has_function_tags, phrase_scores
from eerecover.syntax.sentence import Sentence

_DOUBT_GRADES = (0.02, 0.15, 0.4, 0.8)
_SUPPORT_GRADES = (-5.0, -2.0, 1.0)
_TYPE_MARGINS = (-4.0, -2.0, -1.0, -0.3, -0.05)  # log shares of a role's probability


class EncoderFeatures:
    """The features of one sentence's candidates.

    The tree is the better witness where it is right, and the encoder where it is wrong. So each score is also paired
    with the signs of a right tree: the layers and function tags of a treebank, and brackets that the encoder accepts.
    """

    def __init__(self, sentence: Sentence, evidence: Evidence, keeps_layers: bool) -> None:
        self._sentence = sentence
        self._evidence = evidence
        self._support = phrase_scores(sentence, evidence)
        doubt = _grade(doubt_of(self._support), _DOUBT_GRADES)
        self._tree = f"{keeps_layers} {has_function_tags(sentence)}"
        self._doubt = f"{keeps_layers} {doubt}"

    def __call__(self, candidate: Candidate) -> list[str]:
        sentence, evidence = self._sentence, self._evidence
        role, gap, parent = candidate.role, candidate.gap, candidate.parent
        score = evidence.of_role(role, gap)
        near = [parent, sentence.parent[parent], sentence.head_child[parent]]
        support = _grade(min([self._support[node] for node in near if node in self._support]), _SUPPORT_GRADES)
        is_proposed = sentence.is_proposed(parent) or (
            candidate.binder is not None and sentence.is_proposed(candidate.binder)
        )
        features = [*_paired_with_signs(level_of(score), self._tree, self._doubt, support)]
        features += step_features("phrase", self._support[parent])
        if is_proposed:
            shape = sentence.names[sentence.head_child[parent]]
            features += [f"proposed={self._tree}", f"proposed over={shape}", f"proposed,doubt={self._doubt}"]
            features += step_features("encoder,proposed", score)
        if candidate.binder is not None and role != "operator":
            features += step_features("operator", evidence.of_role("operator", sentence.start[candidate.binder]))
        by_type = evidence.of_types(role, gap)
        if len(by_type) > 1:
            for leaf_type, type_score in by_type.items():
                features += _of_type(leaf_type, _grade(type_score - score, _TYPE_MARGINS), self._tree)
        return features


# These two have few different arguments, so their strings are made once.
@cache
def _paired_with_signs(level: int, tree: str, doubt: str, support: int) -> tuple[str, ...]:
    signs = (f"tree={tree}", f"doubt={doubt}", f"support={support}")
    names = ("encoder", *(f"encoder,{sign}" for sign in signs))
    return (*signs, *(feature for name in names for feature in features_of_level(name, level)))


@cache
def _of_type(leaf_type: str, grade: int, tree: str) -> tuple[str, ...]:
    return f"type={leaf_type} {grade}", f"type,tree={leaf_type} {grade} {tree}"


def _grade(value: float, bounds: tuple[float, ...]) -> int:
    """Return how many of the bounds the value is over."""
    return bisect_left(bounds, value)
