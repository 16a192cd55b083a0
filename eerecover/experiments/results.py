"""What an experiment returns."""

from dataclasses import dataclass, field
from typing import Any

Row = dict[str, object]  # by column
Tables = dict[str, list[Row]]  # by title


@dataclass(frozen=True)
class Results:
    """An experiment's tables, and the size of its data."""

    tables: Tables
    sizes: dict[str, dict[str, int]]  # under "trees" and "lines", those of each part that was read
    figures: dict[str, Any] = field(default_factory=dict)  # what the JSON holds besides the tables


def percent(part: float, whole: float) -> float:
    """Return the part as a percentage with two decimals, or 0 if the whole is nothing."""
    return round(100 * part / whole, 2) if whole else 0.0
