"""A line of plain text whose pronouns are wanted, and what holds for its answer whichever model gives it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from eerecover.pronouns.places import PRONOUN_ROLES
from eerecover.records import Pronoun
from eerecover.text.marks import MarkedLine
from eerecover.trees.labels import DROPPED_PRONOUN


class Request(NamedTuple):
    """A line to restore; a blank one ends a document. ``given`` has the offsets to type, or is None to find them."""

    text: str
    speaker: str | None = None
    given: Sequence[int] | None = None
    line: int | None = None  # its number in its file, if that is not its place among the requests

    def is_blank(self) -> bool:
        """Return whether the line has no text, no marks and no speaker."""
        return not (self.text.strip() or self.given or self.speaker)


class Wanted(NamedTuple):
    """Which pronouns the user wants where no position is given, and whether with their antecedents."""

    min_score: float | None = None  # of a position and its pronoun together; None leaves it to the model
    roles: frozenset[str] = frozenset(PRONOUN_ROLES)
    resolve: bool = False


def marked_request(line: str, speaker: str | None = None) -> Request:
    """Return the request for a line that has ``*pro*`` at each position to type.

    >>> marked_request("*pro*买了*pro*吗")
    Request(text='买了吗', speaker=None, given=[0, 2], line=None)
    """
    parts = line.split(DROPPED_PRONOUN)
    return Request("".join(parts), speaker, list(accumulate(map(len, parts[:-1]))))


def parse_roles(names: str | Iterable[str] | None) -> frozenset[str]:
    """Return the roles for names such as ``subject,object``, or all for None. Raise ``ValueError`` for a bad one."""
    if isinstance(names, str):
        names = names.replace(",", " ").replace("，", " ").split()
    roles = frozenset(PRONOUN_ROLES if names is None else names)
    if not roles or not roles.issubset(PRONOUN_ROLES):
        wrong = ", ".join(sorted(map(repr, roles.difference(PRONOUN_ROLES)))) or "nothing"
        raise ValueError(f"{wrong} is no role; choose from subject, object and possessive")
    return roles


def not_yet_marked(found: list[Pronoun], marked: MarkedLine, is_given: bool) -> tuple[Pronoun, ...]:
    """Return the pronouns that a line has no mark for, at their offsets in that line."""
    taken = set(marked.marks) if is_given else marked.taken([pronoun.offset for pronoun in found])
    new = [pronoun for pronoun in found if pronoun.offset not in taken]
    return tuple(replace(pronoun, offset=marked.in_line(pronoun.offset)) for pronoun in new)
