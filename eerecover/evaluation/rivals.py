"""Other systems, each compared sentence by sentence with the one that is scored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from eerecover.evaluation.report import Report, Scored


class Rival:
    """Another system. ``outcomes`` counts, for each metric, the sentences with each pair of results."""

    def __init__(self, name: str, punctuation: str) -> None:
        self.name = name
        self.outcomes: dict[str, Counter[Any]] = defaultdict(Counter)
        self._report = Report(punctuation)

    def add(self, gold: Scored, tree: Scored, scored: Report) -> None:
        """Score this system's tree, and pair it with the tree that ``scored`` was given last."""
        self._report.add(gold, tree)
        for metric, counts in scored.latest.items():
            _, found, right = self._report.latest[metric]
            self.outcomes[metric][(*counts, found, right)] += 1


def comparisons(rivals: Sequence[Rival], seed: int) -> dict[str, Any]:
    """Return the paired tests as ``score --json`` has them. A lone rival's are also under ``comparison``."""
    from eerecover.evaluation.significance import RESAMPLES, compare  # scipy is slow to import

    found = [
        {"against": rival.name, "metrics": {metric: compare(counts, seed) for metric, counts in rival.outcomes.items()}}
        for rival in rivals
    ]
    lone = {"comparison": found[0]["metrics"]} if len(found) == 1 else {}
    return lone | {"comparisons": found, "resamples": RESAMPLES, "seed": seed}
