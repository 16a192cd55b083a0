"""Clauses: each the smallest subtree that holds a predicate and its arguments (Kong & Zhou 5)."""

from bisect import bisect_left
from dataclasses import dataclass, field

from eerecover.clauses.commas import classify_commas
from eerecover.clauses.srl import find_predicates, identify_arguments
from eerecover.learn.linear import BinaryModel
from eerecover.syntax.sentence import Sentence


@dataclass(slots=True, eq=False)
class Clause:
    """The words ``start:end`` under ``node``. Conjoined predicates that share a subject share a clause.

    A clause with no predicate is the rest of a sentence, around its sub-clauses. Terminal clauses have level 0.
    """

    node: int
    start: int
    end: int
    arguments: dict[int, list[int]] = field(default_factory=dict)  # by predicate
    subclauses: list["Clause"] = field(default_factory=list)
    level: int = 0


class Hierarchy:
    """The comma decisions of a sentence, and its clauses, innermost first. No clause crosses an end of sentence."""

    def __init__(self, sentence: Sentence, comma_model: BinaryModel, argument_model: BinaryModel) -> None:
        self._sentence = sentence
        self.commas = classify_commas(sentence, comma_model)
        self.sentence_ends = [comma for comma, probability in self.commas.items() if probability > 0.5]
        last = len(sentence.words) - 1
        self._stops = [comma for comma in self.sentence_ends if comma < last]
        self._stops.append(last)
        self._clauses: dict[tuple[int, int], Clause] = {}
        self.arguments: set[int] = set()
        for predicate in find_predicates(sentence):
            self._add_predicate(predicate, identify_arguments(sentence, predicate, argument_model))
        for piece in range(len(self._stops)):
            self._clause_at(sentence.root, piece)
        self.clauses = sorted(self._clauses.values(), key=lambda clause: clause.node)
        for clause in self.clauses:
            clause.subclauses.sort(key=lambda subclause: subclause.start)
            if clause.node != sentence.root:
                outer = self.enclosing(sentence.parent[clause.node], clause.start)
                outer.subclauses.append(clause)
                outer.level = max(outer.level, clause.level + 1)

    def enclosing(self, node: int, word: int) -> Clause:
        """The innermost clause that holds the node, in the part of the sentence where the word is."""
        piece, parent = min(bisect_left(self._stops, word), len(self._stops) - 1), self._sentence.parent
        while (node, piece) not in self._clauses:
            node = parent[node]
        return self._clauses[node, piece]

    def _add_predicate(self, predicate: int, arguments: list[int]) -> None:
        sentence = self._sentence
        label, parent, groups = sentence.label, sentence.parent, sentence.groups
        piece = bisect_left(self._stops, sentence.start[predicate])
        arguments = sorted(node for node in arguments if bisect_left(self._stops, sentence.start[node]) == piece)
        self.arguments.update(arguments)
        top = max([parent[predicate], *(parent[node] for node in arguments)])
        # The verb's own projection belongs to its clause even with no argument in it: an empty subject goes there.
        while (
            label[top] in groups.verb_phrase
            and sentence.head_child[parent[top]] == top
            and (label[parent[top]] in groups.verb_phrase or label[parent[top]] in groups.clause)
        ):
            top = parent[top]
        self._clause_at(top, piece).arguments[predicate] = arguments

    def _clause_at(self, node: int, piece: int) -> Clause:
        if (node, piece) not in self._clauses:
            start = max(self._sentence.start[node], self._stops[piece - 1] + 1 if piece else 0)
            self._clauses[node, piece] = Clause(node, start, min(self._sentence.end[node], self._stops[piece] + 1))
        return self._clauses[node, piece]
