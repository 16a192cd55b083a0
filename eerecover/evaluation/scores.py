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

    def add(self, gold: Iterable[Hashable], test: Iterable[Hashable]) -> None:
        """Compare two multisets."""
        wanted, found = Counter(gold), Counter(test)
        self.gold += wanted.total()
        self.test += found.total()
        self.right += (wanted & found).total()

    @property
    def precision(self) -> float:
        return 100 * self.right / self.test if self.test else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.right / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        return 200 * self.right / (self.gold + self.test) if self.right else 0.0

    def as_dict(self) -> dict[str, float]:
        rates = {"precision": round(self.precision, 2), "recall": round(self.recall, 2), "f": round(self.f, 2)}
        return {**rates, "gold": self.gold, "test": self.test, "right": self.right}


def items(metric: str, empties: list[EmptyLeaf]) -> list[Hashable]:
    """What one metric counts in a tree."""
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
        self.add_empties(list_empties(gold), list_empties(test))

    def add_empties(self, wanted: list[EmptyLeaf], found: list[EmptyLeaf]) -> None:
        self.trees += 1
        for metric, counts in self.metrics.items():
            counts.add(items(metric, wanted), items(metric, found))
        for kind in {empty.leaf.type for empty in wanted + found}:
            self.types[kind].add(*([e.gap for e in side if e.leaf.type == kind] for side in (wanted, found)))
        typed = [
            [(e.gap, e.leaf.pronoun) for e in side if e.leaf.type == DROPPED_PRONOUN and e.leaf.pronoun]
            for side in (wanted, found)
        ]
        shared = (Counter(gap for gap, _ in typed[0]) & Counter(gap for gap, _ in typed[1])).total()
        self.pronouns.gold += shared
        self.pronouns.test += shared
        self.pronouns.right += (Counter(typed[0]) & Counter(typed[1])).total()

    def as_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = {metric: counts.as_dict() for metric, counts in self.metrics.items()}
        result["by_type"] = {kind: counts.as_dict() for kind, counts in sorted(self.types.items())}
        if self.pronouns.gold:
            result["pronouns"] = {"accuracy": round(self.pronouns.recall, 2), "compared": self.pronouns.gold}
        return {**result, "trees": self.trees}
