"""All that ``eerecover score`` says about one system's trees."""

from collections import Counter
from typing import Any

from eerecover._version import __version__
from eerecover.evaluation.mistakes import CAUSES, Mistake, find_mistakes
from eerecover.evaluation.parseval import scored_brackets
from eerecover.evaluation.scored import Scored
from eerecover.evaluation.scores import Counts, Scores, pronouns_of


class Report:
    """One system's scores and causes of mistakes, added up sentence by sentence."""

    def __init__(self, punctuation: str) -> None:
        self._punctuation = punctuation
        self.trees = 0  # of the gold side
        self.scores = Scores()
        self.metrics = self.scores.metrics | {name: Counts() for name in ("pronouns", "brackets", "words", "tags")}
        self.causes = Counter(dict.fromkeys(CAUSES, 0))

    def add(self, gold: Scored, test: Scored) -> list[Mistake]:
        """Score one sentence, and return its mistakes."""
        self.trees += gold.trees
        self.scores.add_empties(gold.empties, test.empties)
        self.metrics["pronouns"].add(pronouns_of(gold.empties), pronouns_of(test.empties))
        self.metrics["brackets"].add(*scored_brackets(gold.parse, test.parse, self._punctuation))
        self.metrics["words"].add(gold.word_spans(), test.word_spans())
        self.metrics["tags"].add(gold.tagged_spans(), test.tagged_spans())
        mistakes = find_mistakes(gold.empties, test.empties, gold.parse, test.parse)
        self.causes.update(mistake.cause for mistake in mistakes)
        return mistakes

    def shown_metrics(self) -> list[str]:
        """Return the metrics that say something: pronouns only where both sides have typed one ``*pro*``."""
        return [name for name in self.metrics if name != "pronouns" or self.scores.pronouns.gold]

    def signature(self, match: str = "gap") -> str:
        """Return what a reader needs to know to compare a score with another."""
        fields = [f"match:{match}"]
        if match == "brackets":
            fields.append(f"punctuation:{self._punctuation}")
        return "|".join([*fields, f"trees:{self.trees}", f"version:{__version__}"])

    def as_dict(self) -> dict[str, Any]:
        """Return the report as ``score --json`` has it."""
        result = self.scores.as_dict()
        for name in self.shown_metrics():
            result[name] = {**result.get(name, {}), **self.metrics[name].as_dict(), "signature": self.signature(name)}
        return result | {"trees": self.trees, "causes": self.causes, "signature": self.signature()}
