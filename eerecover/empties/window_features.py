"""The papers' features of a gap in a window, and of the window as a whole.

A window's units are words, or whole sub-clauses. "The unit" is the one just after the gap. Yang & Xue (2010) have 11
lexical features and 8 syntactic ones:

l1, l2     the unit's word; the word before it
l3-l7      the unit's tag: alone, with the tag before, with the next, with the next two; the two tags before it
l8, l9     the word before with the unit's tag; the tag before with the unit's word
l10, l11   how transitive the unit is, if it is a verb; it is a preposition
s1-s3      it starts a clause; that clause has no subject; s2 with its tag
s4         it starts a VP after a punctuation mark
s5         it is a date or a time with no NP among the later sisters of its phrase
s6         it is a verb in a VP or an NP
s7         the label of its parent
s8         the word before is a transitive verb with no object

d-1 and d0 are the dependency relations of the units on each side of the gap (Kong & Zhou, table 3).
"""

from bisect import bisect_left
from collections.abc import Container

from eerecover.doc import Doc
from eerecover.empties.views import Window
from eerecover.encoder.evidence import step_features
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence

_EDGE = "|"  # stands for the words and tags outside the window
_TRANSITIVE = "3"  # the lowest of the lexicon's grades for a verb that mostly has an object
_MAX_TO_OBJECT = 3  # sisters after a verb among which its object is sought


class WindowFeatures:
    """A window's units as the tagger reads them. A resolved sub-clause is marked if it got an empty subject."""

    def __init__(self, sentence: Sentence, window: Window, resolved: Container[int], relations: Container[str]) -> None:
        self._sentence = sentence
        self._window = window
        self._relations = relations
        label, head, words = sentence.label, sentence.head, sentence.words
        # Padded, so that every gap has two units before it and three after.
        self._words = [_EDGE, _EDGE, *[words[head[unit]] for unit in window.units], _EDGE, _EDGE, _EDGE]
        tags = [f"{label[unit]}*" if unit in resolved else label[unit] for unit in window.units]
        self._tags = [_EDGE, _EDGE, *tags, _EDGE, _EDGE, _EDGE]

    def of_gap(self, gap: int) -> list[str]:
        """Return the features of the gap that has this many of the sentence's words before it."""
        sentence, units = self._sentence, self._window.units
        groups, transitivity = sentence.groups, sentence.lexicon.transitivity
        place = bisect_left(self._window.starts, gap)
        last_word, word = self._words[place + 1 : place + 3]
        second_last_tag, last_tag, tag, next_tag, third_tag = self._tags[place : place + 5]
        features = [
            f"l1={word}",
            f"l2={last_word}",
            f"l3={tag}",
            f"l4={last_tag} {tag}",
            f"l5={tag} {next_tag}",
            f"l6={tag} {next_tag} {third_tag}",
            f"l7={second_last_tag} {last_tag}",
            f"l8={last_word} {tag}",
            f"l9={last_tag} {word}",
        ]
        if tag in groups.verb:
            features.append(f"l10={transitivity.get(word)}")
        elif tag in groups.preposition:
            features.append("l11")
        if place < len(units):
            self._add_syntax(features, units[place], tag, last_tag)
        if last_tag in groups.verb and transitivity.get(last_word, "0") >= _TRANSITIVE:
            sisters = [sentence.label[sister] for sister in sentence.after(units[place - 1], _MAX_TO_OBJECT)]
            if groups.noun_phrase.isdisjoint(sisters) and groups.clause.isdisjoint(sisters):
                features.append("s8")
        for name, neighbour in (("d-1", place - 1), ("d0", place)):
            if 0 <= neighbour < len(units):
                relation = sentence.relation[sentence.head[units[neighbour]]]
                if relation in self._relations:
                    features.append(f"{name}={relation}")
        return features

    def _add_syntax(self, features: list[str], unit: int, tag: str, last_tag: str) -> None:
        """Add s1 to s7 to the features."""
        sentence = self._sentence
        label, groups, parent = sentence.label, sentence.groups, sentence.parent
        node = unit
        starts_verb_phrase = label[unit] in groups.verb_phrase
        while label[node] not in groups.clause and sentence.position[node] == 0 and node != sentence.root:
            node = parent[node]
            starts_verb_phrase = starts_verb_phrase or label[node] in groups.verb_phrase
        if label[node] in groups.clause:
            features.append("s1")
            if overt_subject(sentence, node) is None:
                features += ["s2", f"s3={tag}"]
        if starts_verb_phrase and last_tag in groups.punctuation:
            features.append("s4")
        if tag in groups.temporal and not sentence.any_in(sentence.after(parent[unit]), groups.noun_phrase):
            features.append("s5")
        above = label[parent[unit]]
        if tag in groups.verb and (above in groups.verb_phrase or above in groups.noun_phrase):
            features.append("s6")
        features.append(f"s7={above}")


def filter_features(doc: Doc, window: Window, relations: Container[str]) -> list[str]:
    """Return the dependencies inside the window, which tell whether it is worth tagging (Kong & Zhou 5.3).

    With an encoder, its best score for any of the window's candidates is told too.
    """
    sentence, evidence = doc.sentence, doc.evidence
    heads = {sentence.head[unit] for unit in window.units}
    relations_by_verb: dict[int, list[str]] = {
        word: [] for word in heads if sentence.tags[word] in sentence.groups.verb
    }
    features = set()
    for word in sorted(heads):
        relation, governor = sentence.relation[word], sentence.governor[word]
        if governor in heads and relation in relations:
            features.add(f"has={relation}")
            if governor in relations_by_verb and relation not in relations_by_verb[governor]:
                relations_by_verb[governor].append(relation)
    for verb, names in relations_by_verb.items():
        features.add(f"verb={sentence.tags[verb]} {' '.join(names)}")
    if evidence:
        best = max(evidence.of_role(candidate.role, candidate.gap) for candidate in window.candidates)
        features.update(step_features("encoder", best), (f"case={candidate.case}" for candidate in window.candidates))
    return sorted(features)
