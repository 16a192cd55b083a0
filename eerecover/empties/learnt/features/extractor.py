"""All the features of a candidate: those that any place has, those of its phrase's category, and its binder's."""

from eerecover.doc import Candidate
from eerecover.empties.learnt.features.binders import binder_features
from eerecover.empties.learnt.features.facts import STEM, PhraseFacts
from eerecover.empties.learnt.features.phrases import (
    clause_features,
    complementiser_phrase_features,
    other_phrase_features,
    verb_phrase_features,
)
from eerecover.syntax.sentence import Sentence

_RULE_SISTERS = 3  # on each side of a place


class PhraseFeatures:
    """The features of one sentence's candidates."""

    def __init__(self, sentence: Sentence) -> None:
        self._facts = PhraseFacts(sentence)

    def __call__(self, candidate: Candidate) -> list[str]:
        """Return the candidate's features."""
        facts, sentence = self._facts, self._facts.sentence
        parent, position = candidate.parent, candidate.position
        category, groups = sentence.label[parent], sentence.groups
        left = sentence.children[parent][max(position - _RULE_SISTERS, 0) : position]
        right = sentence.children[parent][position : position + _RULE_SISTERS]
        near = f"{sentence.shape(left[-1:])}_{sentence.shape(right[:1])}"
        features = self._common(candidate, near, left, right)
        if category in groups.verb_phrase:
            features += verb_phrase_features(facts, parent, near, right)
        elif category in groups.clause:
            features += clause_features(facts, parent, near)
        elif category in groups.complementiser_phrase:
            features += complementiser_phrase_features(facts, parent, near)
        else:
            features += other_phrase_features(facts, parent, near)
        return features + binder_features(facts, candidate, near, right)

    def _common(self, candidate: Candidate, near: str, left: list[int], right: list[int]) -> list[str]:
        """Return the features that a place has in any phrase."""
        facts, sentence = self._facts, self._facts.sentence
        parent, gap = candidate.parent, candidate.gap
        category = sentence.label[parent]
        higher_category = sentence.label[sentence.parent[parent]]
        doubled = parent in sentence.doubled
        rule = f"{category} {sentence.shape(left)}_{sentence.shape(right)}"
        above = facts.above(parent)
        word_before = facts.words[gap - 1] if gap > 0 else ""
        word_after = facts.words[gap] if gap < len(facts.words) else ""
        head = facts.head(parent)
        return [
            # The labels around the place.
            f"phrase={sentence.names[parent]} {doubled}",
            f"near={category} {near}",
            f"near,layer={category} {near} {doubled} {higher_category}",
            f"rule={rule}",
            f"rule,above={rule} {higher_category}",
            f"right={category} {sentence.shape(right)}",
            f"above={category} {above}",
            f"above,near={category} {above} {near}",
            # The words on each side, and the phrase's head.
            f"before={category} {word_before}",
            f"after={category} {word_after}",
            f"head={category} {head}",
            f"head,near={head[:STEM]} {near}",
            *[f"head class={category} {name} {near}" for name in facts.classes(parent)],
        ]
