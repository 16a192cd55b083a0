"""Three ways to see a sentence as lines of units (Kong & Zhou 4.1, 4.2 and 5)."""

from collections.abc import Callable
from typing import NamedTuple

from eerecover.clauses.hierarchy import Clause, Hierarchy
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate


class Window(NamedTuple):
    """A line of units, each a node with the word at which it starts, and the candidates in the gaps beside them."""

    units: list[int]
    starts: list[int]
    candidates: list[Candidate]

    def is_bound(self) -> bool:
        """Whether it may hold an operator or its trace. Those are decided together, so no filter drops either."""
        return any(candidate.binder is not None for candidate in self.candidates)


View = Callable[[Sentence, Hierarchy, list[Candidate]], list[Window]]


def linear(sentence: Sentence, hierarchy: Hierarchy, candidates: list[Candidate]) -> list[Window]:
    """The sentence is one line of words."""
    return [Window(sentence.leaves, list(range(len(sentence.leaves))), candidates)]


def structured(sentence: Sentence, hierarchy: Hierarchy, candidates: list[Candidate]) -> list[Window]:
    """Each phrase is a line of its children."""
    by_parent: dict[int, list[Candidate]] = {}
    for candidate in candidates:
        by_parent.setdefault(candidate.parent, []).append(candidate)
    return [
        Window(sentence.children[parent], [sentence.start[child] for child in sentence.children[parent]], inside)
        for parent, inside in sorted(by_parent.items())
    ]


def clause_of(hierarchy: Hierarchy, candidate: Candidate) -> Clause:
    """A complement goes with the word before its gap, and anything else with the word after."""
    return hierarchy.enclosing(candidate.parent, candidate.gap - (candidate.role in ("object", "measure")))


def hybrid(sentence: Sentence, hierarchy: Hierarchy, candidates: list[Candidate]) -> list[Window]:
    """Each clause, innermost first, is a line of its own words and of its sub-clauses as single units."""
    by_clause: dict[Clause, list[Candidate]] = {}
    for candidate in candidates:
        by_clause.setdefault(clause_of(hierarchy, candidate), []).append(candidate)
    windows = []
    for clause in hierarchy.clauses:
        if clause not in by_clause:
            continue
        units: list[int] = []
        starts: list[int] = []
        word = clause.start
        for subclause in clause.subclauses:
            units += [*sentence.leaves[word : subclause.start], subclause.node]
            starts += range(word, subclause.start + 1)
            word = subclause.end
        units += sentence.leaves[word : clause.end]
        starts += range(word, clause.end)
        windows.append(Window(units, starts, by_clause[clause]))
    return windows


VIEWS: dict[str, View] = {"hybrid": hybrid, "linear": linear, "structured": structured}
