"""The printed form of what ``score --json`` holds."""

from collections.abc import Iterator, Sequence
from typing import Any

from eerecover.cli.tables import Interval, caption, table

_COLUMNS = ("precision", "recall", "f", "gold", "test", "right", "signature")


def score_sections(result: dict[str, Any], metrics: Sequence[str], test: str, form: str) -> Iterator[str]:
    """Yield the tables and the lines between them. ``test`` names the system that was scored."""
    yield table([{"metric": name, **{key: result[name][key] for key in _COLUMNS}} for name in metrics], form)
    if result.get("by_type"):
        yield table([{"type": name, **figures} for name, figures in result["by_type"].items()], form)
        yield table([{"cause": cause, "errors": count} for cause, count in result["causes"].items()], form)
    pronouns = result.get("pronouns", {})
    if "accuracy" in pronouns:
        places = "*pro*" if "trees" in result else "places"
        compared = f"the {pronouns['compared']:,} {places} typed on both sides"
        yield caption(f"pronoun accuracy {pronouns['accuracy']:.1f} on {compared}", form)
    if "comparisons" in result:
        yield table([row for metric in metrics for row in _system_rows(result, metric, test)], form)
        resamples = f"95% intervals from {result['resamples']:,} resamples of the sentences, seed {result['seed']}"
        yield caption(f"{resamples}; a difference is the first system's F less this one's", form)


def _system_rows(result: dict[str, Any], metric: str, test: str) -> Iterator[dict[str, object]]:
    """Yield a row for each system, and with each but the first its paired tests against the first."""

    def interval(figures: dict[str, Any], key: str) -> Interval:
        return Interval(figures[key], *figures[f"{key}_interval"])

    own, first = result[metric], result["comparisons"][0]["metrics"][metric]
    yield {
        "metric": metric,
        "system": test,
        "precision": own["precision"],
        "recall": own["recall"],
        "f": interval(first, "f"),
    }
    for comparison in result["comparisons"]:
        figures = comparison["metrics"][metric]
        yield {
            "metric": metric,
            "system": comparison["against"],
            "precision": figures["other_precision"],
            "recall": figures["other_recall"],
            "f": interval(figures, "other"),
            "difference": interval(figures, "difference"),
            "t-test p": figures["t_test_p"],
            "bootstrap p": figures["bootstrap_p"],
        }
