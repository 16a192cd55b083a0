"""Clauses: each the smallest subtree that holds a predicate and its arguments (Kong & Zhou 5)."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field

from eerecover.syntax.sentence import Sentence


@dataclass(slots=True, eq=False)
class ClauseNode:
    """The words ``start:end`` under ``node``. Conjoined predicates that share a subject share a clause.

    A clause with no predicate is the rest of a sentence, around its sub-clauses. Terminal clauses have level 0.
    """

    node: int
    start: int
    end: int
    arguments: dict[int, list[int]] = field(default_factory=dict)  # by predicate
    subclauses: list["ClauseNode"] = field(default_factory=list)
    level: int = 0


class ClauseHierarchy:
    """The clauses of a sentence, innermost first.

    The commas that end a sentence cut the tree into segments, and no clause crosses from one segment into the next.
    """

    def __init__(self, sentence: Sentence, sentence_ends: list[int], arguments: Mapping[int, list[int]]) -> None:
        """``sentence_ends`` are the positions of those commas. ``arguments`` has the nodes of each predicate's."""
        self._sentence = sentence
        self.sentence_ends = sentence_ends
        last_word = len(sentence.words) - 1
        self._segment_ends = [comma for comma in sentence_ends if comma < last_word] + [last_word]
        self._clauses: dict[tuple[int, int], ClauseNode] = {}  # by node and segment
        self.arguments: set[int] = set()
        for predicate, nodes in arguments.items():
            self._add_predicate(predicate, nodes)
        for segment in range(len(self._segment_ends)):
            self._clause_at(sentence.root, segment)
        self.innermost_first = sorted(self._clauses.values(), key=lambda clause: clause.node)
        for clause in self.innermost_first:
            clause.subclauses.sort(key=lambda subclause: subclause.start)
            if clause.node != sentence.root:
                outer = self.enclosing(sentence.parent[clause.node], clause.start)
                outer.subclauses.append(clause)
                outer.level = max(outer.level, clause.level + 1)

    def enclosing(self, node: int, word: int) -> ClauseNode:
        """Return the innermost clause that holds the node, in the segment where the word is."""
        segment = min(bisect_left(self._segment_ends, word), len(self._segment_ends) - 1)
        parent = self._sentence.parent
        while (node, segment) not in self._clauses:
            node = parent[node]
        return self._clauses[node, segment]

    def _add_predicate(self, predicate: int, arguments: list[int]) -> None:
        sentence, ends = self._sentence, self._segment_ends
        label, parent, groups = sentence.label, sentence.parent, sentence.groups
        segment = bisect_left(ends, sentence.start[predicate])
        arguments = sorted(node for node in arguments if bisect_left(ends, sentence.start[node]) == segment)
        self.arguments.update(arguments)
        top = max([parent[predicate], *(parent[node] for node in arguments)])
        # The verb's own projection belongs to its clause even with no argument in it: an empty subject goes there.
        while (
            label[top] in groups.verb_phrase
            and sentence.head_child[parent[top]] == top
            and (label[parent[top]] in groups.verb_phrase or label[parent[top]] in groups.clause)
        ):
            top = parent[top]
        self._clause_at(top, segment).arguments[predicate] = arguments

    def _clause_at(self, node: int, segment: int) -> ClauseNode:
        """Return the clause of a node in a segment, making it if there is none yet."""
        if (node, segment) not in self._clauses:
            segment_start = self._segment_ends[segment - 1] + 1 if segment else 0
            start = max(self._sentence.start[node], segment_start)
            end = min(self._sentence.end[node], self._segment_ends[segment] + 1)
            self._clauses[node, segment] = ClauseNode(node, start, end)
        return self._clauses[node, segment]
