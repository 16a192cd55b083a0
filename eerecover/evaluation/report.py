"""All that ``eerecover score`` says about one system."""

from collections import Counter
from typing import Any, NamedTuple

from eerecover._version import __version__
from eerecover.evaluation.mistakes import CAUSES, Mistake, find_mistakes
from eerecover.evaluation.parseval import Parse, read_parse, scored_brackets
from eerecover.evaluation.scores import Counts, Scores
from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.node import Node


class Scored(NamedTuple):
    """A tree as the scorer sees it. ``place`` is its file and line."""

    place: str
    parse: Parse
    empties: list[EmptyLeaf]
    tree: Node

    @classmethod
    def of(cls, place: str, tree: Node) -> "Scored":
        """Return the scorer's view of a tree."""
        return cls(place, read_parse(tree), list_empties(tree), tree)


class Report:
    """One system's scores and causes of mistakes, added up sentence by sentence."""

    def __init__(self, punctuation: str) -> None:
        self._punctuation = punctuation
        self.scores = Scores()
        self.metrics = self.scores.metrics | {"brackets": Counts()}
        self.causes = Counter(dict.fromkeys(CAUSES, 0))
        self.latest: dict[str, tuple[int, int, int]] = {}  # the last sentence's gold, test and right items

    def add(self, gold: Scored, test: Scored) -> list[Mistake]:
        """Score one sentence, and return its mistakes."""
        before = [(counts.gold, counts.test, counts.right) for counts in self.metrics.values()]
        self.scores.add_empties(gold.empties, test.empties)
        self.metrics["brackets"].add(*scored_brackets(gold.parse, test.parse, self._punctuation))
        for (name, counts), (wanted, found, right) in zip(self.metrics.items(), before, strict=True):
            self.latest[name] = (counts.gold - wanted, counts.test - found, counts.right - right)
        mistakes = find_mistakes(gold.empties, test.empties, gold.parse, test.parse)
        self.causes.update(mistake.cause for mistake in mistakes)
        return mistakes

    def signature(self, match: str = "gap") -> str:
        """Return what a reader needs to know to compare a score with another."""
        fields = [f"match:{match}"]
        if match == "brackets":
            fields.append(f"punctuation:{self._punctuation}")
        return "|".join([*fields, f"trees:{self.scores.trees}", f"version:{__version__}"])

    def as_dict(self) -> dict[str, Any]:
        """Return the report as ``score --json`` has it."""
        result = self.scores.as_dict()
        for name, counts in self.metrics.items():
            result[name] = {**counts.as_dict(), "signature": self.signature(name)}
        return result | {"causes": self.causes, "signature": self.signature()}
