"""Precision, recall and F of empty elements, from counts that can be added up sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.labels import DROPPED_PRONOUN, LINKED_TYPES
from eerecover.trees.node import Node

METRICS = ("position", "typed", "labelled", "linked")


@dataclass
class Counts:
    """Items in the gold data, in the test data, and in both."""

    gold: int = 0
    test: int = 0
    right: int = 0
    latest: tuple[int, int, int] = field(default=(0, 0, 0), compare=False)  # the same three, of the last sentence

    def add(self, gold: Iterable[Hashable], test: Iterable[Hashable]) -> None:
        """Compare two multisets."""
        wanted, found = Counter(gold), Counter(test)
        self.latest = (wanted.total(), found.total(), (wanted & found).total())
        self.gold += self.latest[0]
        self.test += self.latest[1]
        self.right += self.latest[2]

    @property
    def precision(self) -> float:
        """The percentage of test items that are right."""
        return 100 * self.right / self.test if self.test else 0.0

    @property
    def recall(self) -> float:
        """The percentage of gold items that were found."""
        return 100 * self.right / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        """The harmonic mean of precision and recall."""
        return 200 * self.right / (self.gold + self.test) if self.right else 0.0

    def as_dict(self) -> dict[str, float]:
        """Return the rounded rates and the counts."""
        rates = {"precision": round(self.precision, 2), "recall": round(self.recall, 2), "f": round(self.f, 2)}
        return {**rates, "gold": self.gold, "test": self.test, "right": self.right}


def counted_items(metric: str, empties: list[EmptyLeaf]) -> list[Hashable]:
    """Return what one of ``METRICS`` counts among a tree's empty elements."""
    if metric == "position":
        return list({empty.gap for empty in empties})
    if metric == "typed":
        return [(empty.gap, empty.leaf.type) for empty in empties]
    if metric == "labelled":
        return [(empty.gap, empty.leaf.type, empty.wrapper.category) for empty in empties]
    return [(empty.gap, empty.leaf.type, empty.antecedent) for empty in empties if empty.leaf.type in LINKED_TYPES]


@dataclass
class Scores:
    """The four metrics, ``typed`` for each type, and the pronouns of the ``*pro*`` that both sides have typed."""

    trees: int = 0
    metrics: dict[str, Counts] = field(default_factory=lambda: {metric: Counts() for metric in METRICS})
    types: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    pronouns: Counts = field(default_factory=Counts)

    def add(self, gold: Node, test: Node) -> None:
        """Score one tree against its gold tree."""
        self.add_empties(list_empties(gold), list_empties(test))

    def add_empties(self, wanted: list[EmptyLeaf], found: list[EmptyLeaf]) -> None:
        """Score the elements that were found in one sentence against the gold ones."""
        self.trees += 1
        for metric, counts in self.metrics.items():
            counts.add(counted_items(metric, wanted), counted_items(metric, found))
        for kind in {empty.leaf.type for empty in wanted + found}:
            self.types[kind].add(_gaps_of(kind, wanted), _gaps_of(kind, found))
        self._add_pronouns(pronouns_of(wanted), pronouns_of(found))

    def _add_pronouns(self, wanted: list[tuple[int, str]], found: list[tuple[int, str]]) -> None:
        """Compare the pronouns at the gaps where both sides have one."""
        shared_gaps = Counter(gap for gap, _ in wanted) & Counter(gap for gap, _ in found)
        self.pronouns.gold += shared_gaps.total()
        self.pronouns.test += shared_gaps.total()
        self.pronouns.right += (Counter(wanted) & Counter(found)).total()

    def as_dict(self) -> dict[str, Any]:
        """Return the scores as ``score --json`` has them."""
        result: dict[str, Any] = {metric: counts.as_dict() for metric, counts in self.metrics.items()}
        result["by_type"] = {kind: counts.as_dict() for kind, counts in sorted(self.types.items())}
        if self.pronouns.gold:
            result["pronouns"] = {"accuracy": round(self.pronouns.recall, 2), "compared": self.pronouns.gold}
        return {**result, "trees": self.trees}


def _gaps_of(kind: str, empties: list[EmptyLeaf]) -> list[int]:
    """Return the gap of each element of one type."""
    return [empty.gap for empty in empties if empty.leaf.type == kind]


def pronouns_of(empties: list[EmptyLeaf]) -> list[tuple[int, str]]:
    """Return the gap and the pronoun of each ``*pro*`` that has one."""
    dropped = [empty for empty in empties if empty.leaf.type == DROPPED_PRONOUN]
    return [(empty.gap, empty.leaf.pronoun) for empty in dropped if empty.leaf.pronoun]
