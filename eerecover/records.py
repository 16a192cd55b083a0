"""The public records of what recovery found. Positions count overt words from 0, and an end is exclusive."""

from dataclasses import dataclass

# An antecedent that is quoted inside brackets must not close them, nor open a tag of the subtitles that it goes into.
_NO_MARKUP = str.maketrans("[]<>{}\\&", "［］＜＞｛｝＼＆")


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
class TextAntecedent:
    """What a pronoun in plain text refers to: some characters of a line. Lines count from 1."""

    line: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Pronoun:
    """A dropped pronoun in plain text, after ``offset`` characters of its line."""

    offset: int
    pronoun: str
    score: float
    possessive: bool = False
    antecedent: TextAntecedent | Speaker | None = None
    form: str | None = None  # how the text writes it, such as 您 or 他們, if that differs from its class

    def __str__(self) -> str:
        """Return it as the text shows it, such as ``[我的]`` or ``[他=李明]``. An abstract class shows as nothing."""
        if self.pronoun.isascii():
            return ""
        name = (
            self.antecedent.speaker
            if isinstance(self.antecedent, Speaker)
            else self.antecedent and self.antecedent.text
        )
        referent = f"={name.translate(_NO_MARKUP)}" if name and name not in (self.pronoun, self.form) else ""
        return f"[{self.form or self.pronoun}{'的' if self.possessive else ''}{referent}]"


@dataclass(frozen=True)
class Restored:
    """A line of plain text and its dropped pronouns, from left to right."""

    text: str
    pronouns: tuple[Pronoun, ...]

    def __str__(self) -> str:
        """Return the line with its overt pronouns in square brackets.

        >>> str(Restored("忘了伞", (Pronoun(0, "我", 0.9), Pronoun(2, "我", 0.8, possessive=True))))
        '[我]忘了[我的]伞'
        """
        offsets = [0, *(found.offset for found in self.pronouns)]
        parts = [
            self.text[start : found.offset] + str(found) for start, found in zip(offsets, self.pronouns, strict=False)
        ]
        return "".join([*parts, self.text[offsets[-1] :]])
