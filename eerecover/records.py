"""The public records of what recovery found. Positions count overt words from 0, and an end is exclusive."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """Some words of the sentence."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Antecedent:
    """What an empty element is co-indexed with, or a ``*pro*`` refers to. One with no words is empty at its gap."""

    sentence: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Speaker:
    """A party to the conversation, as what a ``*pro*`` refers to."""

    speaker: str


@dataclass(frozen=True)
class Empty:
    """An empty element. ``score`` is the probability of this type at this place; 1 if it was in the input."""

    gap: int
    type: str
    label: str
    score: float
    pronoun: str | None
    antecedent: Antecedent | Speaker | None


@dataclass(frozen=True)
class Comma:
    """A comma, and the probability that it ends a sentence."""

    position: int
    ends_sentence: bool
    score: float


@dataclass(frozen=True)
class Predicate:
    """A verb and its overt arguments."""

    verb: Span
    arguments: tuple[Span, ...]


@dataclass(frozen=True)
class Clause:
    """A clause. Terminal clauses have level 0; ``subclauses`` are positions in the list of clauses."""

    start: int
    end: int
    text: str
    level: int
    predicates: tuple[Predicate, ...]
    subclauses: tuple[int, ...]


@dataclass(frozen=True)
class Pronoun:
    """A dropped pronoun in plain text, after ``offset`` characters of its line."""

    offset: int
    pronoun: str
    score: float
    possessive: bool = False


@dataclass(frozen=True)
class Restored:
    """A line of plain text and its dropped pronouns, from left to right."""

    text: str
    pronouns: tuple[Pronoun, ...]
