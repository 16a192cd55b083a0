"""Candidates for a grammar whose inventory comes from the data: wherever the treebank had a like empty element."""

from collections import Counter
from collections.abc import Iterable

from eerecover.doc import Candidate
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site

_LEAST_USES = 3  # of a role under one category
_EDGE = "|"


def _sisters(sentence: Sentence, parent: int) -> list[str]:
    return [_EDGE, *[sentence.label[child] for child in sentence.children[parent]], _EDGE]


class CandidatePatterns:
    """A role may be filled between two children of a phrase if it was seen after the one and before the other.

    Each of ``patterns`` is a role, a category, ``<`` or ``>`` and the neighbour's category, with spaces between.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = sorted(set(patterns))
        self._roles: dict[tuple[str, ...], list[str]] = {}
        for role, *context in map(str.split, self.patterns):
            self._roles.setdefault(tuple(context), []).append(role)
        # Each has a detector of its own.
        self.cases = list(dict.fromkeys(" ".join(pattern.split()[:2]) for pattern in self.patterns))

    @classmethod
    def learn(cls, examples: Iterable[tuple[Sentence, Candidate]]) -> "CandidatePatterns":
        uses, patterns = Counter[str](), set()
        for sentence, (role, parent, position, *_) in examples:
            case, (left, right) = f"{role} {sentence.label[parent]}", _sisters(sentence, parent)[position:][:2]
            uses[case] += 1
            patterns |= {(case, f"< {left}"), (case, f"> {right}")}
        return cls(f"{case} {side}" for case, side in patterns if uses[case] >= _LEAST_USES)

    def candidates(self, sentence: Sentence) -> list[Candidate]:
        """Inner phrases first."""
        found, binders = [], _binders(sentence)
        for parent, children in enumerate(sentence.children):
            category, sisters = sentence.label[parent], _sisters(sentence, parent)
            for position in range(len(children) + 1) if children else ():
                before = self._roles.get((category, ">", sisters[position + 1]), ())
                for role in self._roles.get((category, "<", sisters[position]), ()):
                    if role in before:
                        gap = sentence.gap(parent, position)
                        found.append(Candidate(role, parent, position, gap, binders[parent], f"{role} {category}"))
        return found


def overt_operator(sentence: Sentence, phrase: int) -> int | None:
    return next((c for c in sentence.children[phrase][:6] if sentence.label[c] in sentence.grammar.binders), None)


def _binders(sentence: Sentence) -> list[int | None]:
    """For each node, the nearest phrase around it that has an operator or could have an empty one."""
    label, groups = sentence.label, sentence.groups
    binders: list[int | None] = [None] * len(label)
    for node in range(sentence.root - 1, -1, -1):
        parent = sentence.parent[node]
        binders[node] = None if label[node] in sentence.grammar.binders else binders[parent]
        if label[node] in groups.complementiser_phrase and sentence.children[node]:
            # A verb's own complement lets a trace through to the clause above.
            bare = label[sentence.children[node][0]] in groups.clause and label[parent] not in groups.verb_phrase
            if bare or overt_operator(sentence, node) is not None:
                binders[node] = node
    return binders


def site_of(sentence: Sentence, candidate: Candidate) -> Site:
    """A unary chain of one category is what an element at its edge left behind, so that goes into the outer node."""
    parent, position = candidate.parent, candidate.position
    if parent in sentence.doubled and candidate.role != "subject" and position in (0, len(sentence.children[parent])):
        return Site(sentence.doubled[parent], min(position, 1))
    return Site(sentence.number[parent], position)
