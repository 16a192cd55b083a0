"""The papers' features of a gap in a window: Yang & Xue's 19, the dependencies of table 3, and the clause filter's."""

from bisect import bisect_left
from collections.abc import Container

from eerecover.empties.views import Window
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence

_EDGE = "|"


class WindowFeatures:
    """A window's units as the tagger reads them. A resolved sub-clause is marked if it got an empty subject."""

    def __init__(self, sentence: Sentence, window: Window, resolved: Container[int], relations: Container[str]) -> None:
        self._sentence = sentence
        self._window = window
        self._relations = relations
        label, head, words = sentence.label, sentence.head, sentence.words
        self._words = [_EDGE, _EDGE, *[words[head[unit]] for unit in window.units], _EDGE, _EDGE, _EDGE]
        tags = [f"{label[unit]}*" if unit in resolved else label[unit] for unit in window.units]
        self._tags = [_EDGE, _EDGE, *tags, _EDGE, _EDGE, _EDGE]

    def of_gap(self, gap: int) -> list[str]:
        """The features of the unit after the gap. ``l`` marks the 11 lexical ones, ``s`` the 8 syntactic ones."""
        sentence, units = self._sentence, self._window.units
        groups, transitivity = sentence.groups, sentence.lexicon.transitivity
        place = bisect_left(self._window.starts, gap)
        previous, word = self._words[place + 1 : place + 3]
        second_last, last, tag, following, third = self._tags[place : place + 5]
        features = [
            f"l1={word}",
            f"l2={previous}",
            f"l3={tag}",
            f"l4={last} {tag}",
            f"l5={tag} {following}",
            f"l6={tag} {following} {third}",
            f"l7={second_last} {last}",
            f"l8={previous} {tag}",
            f"l9={last} {word}",
        ]
        if tag in groups.verb:
            features.append(f"l10={transitivity.get(word)}")
        elif tag in groups.preposition:
            features.append("l11")
        if place < len(units):
            self._add_syntax(features, units[place], tag, last)
        if last in groups.verb and transitivity.get(previous, "0") >= "3":
            sisters = [sentence.label[sister] for sister in sentence.after(units[place - 1], 3)]
            if groups.noun_phrase.isdisjoint(sisters) and groups.clause.isdisjoint(sisters):
                features.append("s8")
        for name, unit in (("d-1", units[place - 1 : place]), ("d0", units[place : place + 1])):
            if unit and (relation := sentence.relation[sentence.head[unit[0]]]) in self._relations:
                features.append(f"{name}={relation}")
        return features

    def _add_syntax(self, features: list[str], unit: int, tag: str, last: str) -> None:
        sentence = self._sentence
        label, groups, parent = sentence.label, sentence.groups, sentence.parent
        node, starts_verb_phrase = unit, label[unit] in groups.verb_phrase
        while label[node] not in groups.clause and sentence.position[node] == 0 and node != sentence.root:
            node = parent[node]
            starts_verb_phrase = starts_verb_phrase or label[node] in groups.verb_phrase
        if label[node] in groups.clause:
            features.append("s1")
            if overt_subject(sentence, node) is None:
                features += ["s2", f"s3={tag}"]
        if starts_verb_phrase and last in groups.punctuation:
            features.append("s4")
        if tag in groups.temporal and not sentence.any_in(sentence.after(parent[unit]), groups.noun_phrase):
            features.append("s5")
        if tag in groups.verb and (
            label[parent[unit]] in groups.verb_phrase or label[parent[unit]] in groups.noun_phrase
        ):
            features.append("s6")
        features.append(f"s7={label[parent[unit]]}")


def filter_features(sentence: Sentence, window: Window, relations: Container[str]) -> list[str]:
    """The dependencies with both ends in the window, which tell whether it is worth tagging (Kong & Zhou 5.3)."""
    heads = {sentence.head[unit] for unit in window.units}
    found: dict[int, list[str]] = {word: [] for word in heads if sentence.tags[word] in sentence.groups.verb}
    features = set()
    for word in sorted(heads):
        relation, governor = sentence.relation[word], sentence.governor[word]
        if governor in heads and relation in relations:
            features.add(f"has={relation}")
            if governor in found and relation not in found[governor]:
                found[governor].append(relation)
    for verb, names in found.items():
        features.add(f"verb={sentence.tags[verb]} {' '.join(names)}")
    return sorted(features)
