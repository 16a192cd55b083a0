"""The parts of a label such as ``NP-SBJ-1=3`` and of an empty leaf such as ``*pro*-1:我``."""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple

DROPPED_PRONOUN = "*pro*"
CONTROLLED = "*PRO*"
TRACE = "*T*"
OPERATOR = "*OP*"
SHARED = "*RNR*"
MOVED = "*"
TYPES = (DROPPED_PRONOUN, CONTROLLED, TRACE, OPERATOR, SHARED, MOVED)
LINKED_TYPES = (TRACE, MOVED, SHARED)
PROPOSED = "proposed"  # the function tag of a phrase that recovery has added on trial. No output has it

_SUFFIX = re.compile(r"([-=])([^-=]+)")
_NUMBER = re.compile(r"[0-9]{1,9}")
_LEAF = re.compile(r"(.+?)(?:-([0-9]{1,9}))?(?::(.+))?", re.DOTALL)


class Label(NamedTuple):
    """A label in parts. ``gapping`` is the number after ``=``."""

    category: str
    functions: tuple[str, ...] = ()
    coindex: int | None = None
    gapping: int | None = None

    def __str__(self) -> str:
        text = "-".join((self.category, *self.functions))
        if self.coindex is not None:
            text += f"-{self.coindex}"
        return text if self.gapping is None else f"{text}={self.gapping}"


class Leaf(NamedTuple):
    """The word of an empty element, in parts."""

    type: str
    coindex: int | None = None
    pronoun: str | None = None

    def __str__(self) -> str:
        text = self.type if self.coindex is None else f"{self.type}-{self.coindex}"
        return text if self.pronoun is None else f"{text}:{self.pronoun}"


@lru_cache(maxsize=4096)
def parse_label(text: str) -> Label:
    """Split a label. Tags that start with a hyphen, such as ``-LRB-``, have no parts.

    >>> parse_label("NP-SBJ-1=3")
    Label(category='NP', functions=('SBJ',), coindex=1, gapping=3)
    """
    first = _SUFFIX.search(text)
    if first is None or text.startswith(("-", "=")):
        return Label(intern(text))
    functions = []
    numbers = {}
    for mark, part in _SUFFIX.findall(text, first.start()):
        if _NUMBER.fullmatch(part):
            numbers[mark] = int(part)
        else:
            functions.append(part)
    return Label(intern(text[: first.start()]), tuple(functions), numbers.get("-"), numbers.get("="))


@lru_cache(maxsize=4096)
def parse_leaf(text: str) -> Leaf:
    """Split the word of an empty element.

    >>> parse_leaf("*pro*-1:我")
    Leaf(type='*pro*', coindex=1, pronoun='我')
    """
    found = _LEAF.fullmatch(text)
    if found is None:
        return Leaf(text)
    kind, coindex, pronoun = found.groups()
    return Leaf(kind, int(coindex) if coindex else None, pronoun)


def with_coindex(text: str, coindex: int) -> str:
    """Add an index to a label that has none, leaving its spelling alone.

    >>> with_coindex("NP-SBJ=3", 1)
    'NP-SBJ-1=3'
    """
    before, mark, after = text.partition("=")
    return f"{before}-{coindex}{mark}{after}"
