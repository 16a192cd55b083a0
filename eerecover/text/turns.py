"""Lines of plain text, with the pronouns that they drop."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple


class Mark(NamedTuple):
    """A dropped pronoun, after ``offset`` characters of its line."""

    offset: int
    pronoun: str
    possessive: bool = False


class Turn(NamedTuple):
    """A sentence, a paragraph or a turn of speech."""

    text: str
    speaker: str | None = None
    marks: tuple[Mark, ...] = ()


class Passage(NamedTuple):
    """A document. ``name`` is the stem of the file that its labels are in."""

    name: str
    turns: list[Turn]

    def marks_in_order(self) -> list[Mark]:
        """Return the marks of the lines that have words, from left to right."""
        spoken = (turn for turn in self.turns if turn.text.strip())
        return [mark for turn in spoken for mark in sorted(turn.marks, key=lambda mark: mark.offset)]


def checksum(lines: Iterable[str]) -> str:
    """Return the first 16 digits of the SHA-256 of a document's lines, joined by line feeds."""
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def is_held_out(passage: Passage) -> bool:
    """Return whether a document is in the tenth that is kept for testing. Its text alone decides."""
    return int(checksum(turn.text for turn in passage.turns), 16) % 10 == 0
