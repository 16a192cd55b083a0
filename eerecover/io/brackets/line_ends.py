"""Giving out the end of a tree's line with the tree, for a program that waits for a whole line in answer.

A reader gives the text after a tree as the markup of the next one, which may be long in coming.
"""

import io
from collections.abc import Callable, Iterable, Iterator

from eerecover.io.reader import Record


class CurrentLine:
    """The last line that a reader was given, and the reader's place in it."""

    def __init__(self) -> None:
        self._line = ""
        self._place = 0

    def follow(self, pieces: Iterable[str]) -> Iterator[str]:
        """Yield the text a line at a time, keeping the latest line."""
        for piece in pieces:
            for part in io.StringIO(piece, newline="\n"):
                unfinished = "" if self._line.endswith("\n") else self._line[self._place :]
                self._line = unfinished + part
                self._place = 0
                yield part

    def rest_after(self, record: Record) -> str:
        """Return the rest of the line on which the record's tree ends, or "" if another tree may stand there."""
        if record.source is None:
            ending = ")"
            start = self._line.rfind(ending)
        else:
            ending = record.source.rpartition("\n")[2]
            start = self._line.find(ending, self._place)
        if start < 0:
            return ""
        self._place = start + len(ending)
        if self._line.find("(", self._place) >= 0 or not self._line.endswith("\n"):
            return ""
        return self._line[self._place :].replace("\ufeff", "")


def with_line_ends(records: Iterable[Record], rest_after: Callable[[Record], str]) -> Iterator[Record]:
    """Yield the records, with the rest of each tree's line as a record of its own that has no tree."""
    rest = ""
    for record in records:
        markup = record.markup.removeprefix(rest)
        if record.tree is not None or markup or not rest:
            yield record._replace(markup=markup)
        rest = "" if record.tree is None else rest_after(record)
        if rest:
            yield Record(rest, None, record.line)
