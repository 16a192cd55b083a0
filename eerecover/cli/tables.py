"""Rows as a plain table."""

from collections.abc import Mapping, Sequence


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """Figures get one decimal and p-values three. The first column stays text, whatever it looks like."""
    from tabulate import tabulate

    formats = [".3f" if key.split()[-1] == "p" else ".1f" for key in dict.fromkeys(key for row in rows for key in row)]
    return tabulate(rows, headers="keys", floatfmt=formats, intfmt=",", disable_numparse=[0]) if rows else ""
