"""Other systems, each compared sentence by sentence with the one that is scored."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from eerecover.evaluation.scores import Counts


class Rival:
    """Another system. ``outcomes`` counts, for each metric, the sentences with each pair of results."""

    def __init__(self, name: str, metrics: Mapping[str, Counts], of_test: Mapping[str, Counts]) -> None:
        self.name = name
        self.metrics = metrics
        self.outcomes: dict[str, Counter[Any]] = defaultdict(Counter)
        self._of_test = of_test

    def pair_latest(self) -> None:
        """Pair the results of the sentence that both systems were scored on last."""
        for metric, counts in self._of_test.items():
            _, found, right = self.metrics[metric].latest
            self.outcomes[metric][(*counts.latest, found, right)] += 1


def comparisons(rivals: Sequence[Rival], metrics: Sequence[str], seed: int) -> dict[str, Any]:
    """Return the paired tests as ``score --json`` has them. A lone rival's are also under ``comparison``."""
    if not rivals or not rivals[0].outcomes:
        return {}
    from eerecover.evaluation.significance import RESAMPLES, compare  # scipy is slow to import

    def figures(rival: Rival, metric: str) -> dict[str, Any]:
        rates = rival.metrics[metric].as_dict()
        others = {"other_precision": rates["precision"], "other_recall": rates["recall"]}
        return compare(rival.outcomes[metric], seed) | others

    found = [
        {"against": rival.name, "metrics": {metric: figures(rival, metric) for metric in metrics}} for rival in rivals
    ]
    lone = {"comparison": found[0]["metrics"]} if len(found) == 1 else {}
    return lone | {"comparisons": found, "resamples": RESAMPLES, "seed": seed}
