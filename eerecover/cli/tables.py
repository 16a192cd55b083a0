"""Rows as a plain table."""

from collections.abc import Mapping, Sequence


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """Return the rows as a table, with one decimal for figures and three for p-values."""
    from tabulate import tabulate

    if not rows:
        return ""
    columns = dict.fromkeys(column for row in rows for column in row)
    formats = [".3f" if column.split()[-1] == "p" else ".1f" for column in columns]
    # The first column stays text, whatever it looks like.
    return tabulate(rows, headers="keys", floatfmt=formats, intfmt=",", disable_numparse=[0])
