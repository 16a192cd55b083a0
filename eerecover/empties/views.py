"""Three ways to see a sentence as lines of units (Kong & Zhou 4.1, 4.2 and 5)."""

from collections.abc import Callable
from typing import NamedTuple

from eerecover.doc import Candidate, Doc
from eerecover.syntax.clause_hierarchy import ClauseNode


class Window(NamedTuple):
    """A line of units, each a node with the word at which it starts, and the candidates in the gaps beside them."""

    units: list[int]
    starts: list[int]
    candidates: list[Candidate]

    def is_bound(self) -> bool:
        """Return whether it may hold an operator or its trace. Those are decided together, so no filter drops them."""
        return any(candidate.binder is not None for candidate in self.candidates)


def linear(doc: Doc, candidates: list[Candidate]) -> list[Window]:
    """Return one window, in which the sentence is a line of words."""
    leaves = doc.sentence.leaves
    return [Window(leaves, list(range(len(leaves))), candidates)]


def structured(doc: Doc, candidates: list[Candidate]) -> list[Window]:
    """Return a window for each phrase with a candidate, in which the units are the phrase's children."""
    sentence = doc.sentence
    by_parent: dict[int, list[Candidate]] = {}
    for candidate in candidates:
        by_parent.setdefault(candidate.parent, []).append(candidate)
    return [
        Window(sentence.children[parent], [sentence.start[child] for child in sentence.children[parent]], inside)
        for parent, inside in sorted(by_parent.items())
    ]


def hybrid(doc: Doc, candidates: list[Candidate]) -> list[Window]:
    """Return a window for each clause, innermost first: its own words, and its sub-clauses as single units."""
    leaves = doc.sentence.leaves
    by_clause: dict[ClauseNode, list[Candidate]] = {}
    for candidate in candidates:
        by_clause.setdefault(clause_of(doc, candidate), []).append(candidate)
    windows = []
    for clause in doc.clauses.innermost_first:
        if clause not in by_clause:
            continue
        units: list[int] = []
        starts: list[int] = []
        word = clause.start
        for subclause in clause.subclauses:
            units += [*leaves[word : subclause.start], subclause.node]
            starts += range(word, subclause.start + 1)
            word = subclause.end
        units += leaves[word : clause.end]
        starts += range(word, clause.end)
        windows.append(Window(units, starts, by_clause[clause]))
    return windows


def clause_of(doc: Doc, candidate: Candidate) -> ClauseNode:
    """Return the candidate's clause. A complement goes with the word before its gap, anything else with that after."""
    word = candidate.gap - 1 if candidate.role in ("object", "measure") else candidate.gap
    return doc.clauses.enclosing(candidate.parent, word)


VIEWS: dict[str, Callable[[Doc, list[Candidate]], list[Window]]] = {
    "hybrid": hybrid,
    "linear": linear,
    "structured": structured,
}
