"""Rows as a table: plain, or for a paper in Markdown, CSV or LaTeX. In each, a user's text stays text."""

import argparse
import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from eerecover.writers.latex import latex_text

TABLE_FORMS = ("plain", "markdown", "csv", "latex")
_SMALLEST_P = 0.001
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|~&$#]")
_FORMULA = re.compile(r"\s*[=+\-@]")  # a spreadsheet would run a cell that starts so
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ESCAPES: dict[str, Callable[[str], str]] = {
    "plain": str,
    "markdown": lambda text: _MARKDOWN_SIGNS.sub(r"\\\g<0>", text),
    "csv": lambda text: f"'{text}" if _FORMULA.match(text) else text,
    "latex": latex_text,
}


class Interval(NamedTuple):
    """A figure with its confidence interval. In CSV it takes three columns."""

    value: float
    low: float
    high: float


Rows = Sequence[Mapping[str, object]]


def add_table(parser: argparse.ArgumentParser) -> None:
    """Add ``--table``."""
    parser.add_argument("--table", choices=TABLE_FORMS, default="plain", help="the tables' form (default: plain)")


def table(rows: Rows, form: str = "plain") -> str:
    """Return the rows as a table, with one decimal for figures and three for p-values.

    >>> print(table([{"type": "*pro*", "f": 93.14, "p": 0.0002}], "markdown"))
    | type    |    f |      p |
    |:--------|-----:|-------:|
    | \\*pro\\* | 93.1 | <0.001 |
    """
    from tabulate import tabulate

    if not rows:
        return ""
    if form == "csv":
        rows = list(map(_with_intervals_apart, rows))
    columns = list(dict.fromkeys(column for row in rows for column in row))
    headers = [_text(column, form) for column in columns]
    cells = [[_cell(row.get(column), column, form) for column in columns] for row in rows]
    if form == "csv":
        return _as_csv([headers, *cells])
    aligns = ["right" if any(_is_figure(row.get(column)) for row in rows) else "left" for column in columns]
    style = {"plain": "simple", "markdown": "pipe", "latex": "latex_raw"}[form]
    return tabulate(cells, headers, style, disable_numparse=True, colalign=aligns)


def caption(text: str, form: str) -> str:
    """Return a line that stands between tables."""
    return _as_csv([[_text(text, form)]]) if form == "csv" else _text(text, form)


def _is_figure(value: object) -> bool:
    return isinstance(value, int | float | Interval)


def _text(text: str, form: str) -> str:
    return _ESCAPES[form](_CONTROL_CHARACTERS.sub(" ", text))


def _cell(value: object, column: str, form: str) -> str:
    if value is None:
        return ""
    if isinstance(value, Interval):
        return f"{value.value:.1f} ({value.low:.1f} to {value.high:.1f})"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _text(str(value), form)
    if column.split()[-1] == "p":
        smallest = "$<$0.001" if form == "latex" else "<0.001"
        return smallest if value < _SMALLEST_P else f"{value:.3f}"
    if isinstance(value, float):
        return f"{value:.1f}"
    return str(value) if form == "csv" else f"{value:,}"


def _with_intervals_apart(row: Mapping[str, object]) -> dict[str, object]:
    apart: dict[str, object] = {}
    for column, value in row.items():
        if isinstance(value, Interval):
            apart |= {column: value.value, f"{column} low": value.low, f"{column} high": value.high}
        else:
            apart[column] = value
    return apart


def _as_csv(rows: list[list[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(rows)
    return stream.getvalue().removesuffix("\n")
