"""The figures of several runs, as their mean and spread."""

from collections.abc import Sequence
from statistics import mean, stdev
from typing import Any

from eerecover.evaluation.scores import Counts
from eerecover.experiments.parsing.study import Figures
from eerecover.experiments.results import Tables

_TITLES = {
    "brackets": "brackets, with empty elements removed (tables 2 and 7)",
    "position": "positions of the empty elements that were recovered from the parses",
    "typed": "their positions and types",
    "commas": "commas in the parses (5.2); the figures of all are the accuracy",
}
Summary = dict[str, dict[str, dict[str, Any]]]  # by table, row and column


def summarise(runs: Sequence[Figures]) -> Summary:
    """Return the summary of each row of each table over the runs."""
    return {
        table: {name: summarise_counts([run[table][name] for run in runs]) for name in rows}
        for table, rows in runs[0].items()
    }


def summarise_counts(runs: Sequence[Counts]) -> dict[str, Any]:
    """Return the runs' mean scores. ``spread`` is the standard deviation of F, or None for one run."""
    scores = [counts.f for counts in runs]
    return {
        "precision": round(mean(counts.precision for counts in runs), 2),
        "recall": round(mean(counts.recall for counts in runs), 2),
        "f": round(mean(scores), 2),
        "spread": round(stdev(scores), 2) if len(runs) > 1 else None,
        "runs": [round(score, 2) for score in scores],
        "gold": runs[0].gold,
    }


def as_tables(summary: Summary) -> Tables:
    """Return the summary as tables to print, without those that have nothing to score."""
    return {
        _TITLES[table]: [
            {"condition": name, **row, "runs": " ".join(f"{score:.1f}" for score in row["runs"])}
            for name, row in rows.items()
        ]
        for table, rows in summary.items()
        if any(row["gold"] for row in rows.values())
    }
