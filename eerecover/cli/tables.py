"""Rows as a plain table."""

from collections.abc import Mapping, Sequence


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """The first column stays text, whatever it looks like."""
    from tabulate import tabulate

    return tabulate(rows, headers="keys", floatfmt=".1f", intfmt=",", disable_numparse=[0]) if rows else ""
