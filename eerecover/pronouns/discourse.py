"""A document as the pronoun models read it: lines of words, and what the text so far says about a gap."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from eerecover.syntax.persons import Persons

# In lines: no mention, guess or speaker is remembered for longer, and a document's opening ends here at the latest.
# A long document can therefore be cut into chunks (jobs/chunks.py).
HORIZON = 64
_REMEMBERED = 16  # mentions of earlier lines
_OPENING = 200  # words from which the document's opening is summed up
_REACH = 24  # words searched for the edge of a clause


class Mention(NamedTuple):
    """A pronoun, or another word with a trait. ``leads`` is whether it is early in its clause, as a subject is."""

    position: int
    trait: str
    leads: bool
    quoted: bool
    line: int
    speaker: str | None


class Line:
    """A sentence or turn. It keeps a bounded summary of what came before, and no link to it."""

    __slots__ = ("earlier", "mentions", "number", "opening", "quoted", "seen", "speaker", "turn", "words")

    def __init__(
        self,
        words: Sequence[str],
        speaker: str | None,
        previous: "Line | None",
        persons: Persons,
        number: int | None = None,
    ) -> None:
        """``number`` is by default the one after that of ``previous``."""
        self.words = words
        self.speaker = speaker
        self.number: int = (previous.number + 1 if previous else 0) if number is None else number
        self.turn = relation(previous.speaker, speaker) if previous else "first"
        self.earlier: list[Mention] = (previous.earlier + previous.mentions)[-_REMEMBERED:] if previous else []
        while self.earlier and self.number - self.earlier[0].line > HORIZON:
            del self.earlier[0]
        self.seen: int = previous.seen + len(previous.words) if previous else 0
        self.mentions: list[Mention] = []
        self.quoted: list[bool] = []
        quoted, start, ends = False, 0, persons.clause_ends
        for position, (word, trait) in enumerate(zip(words, map(persons.trait, words), strict=True)):
            if trait:
                self.mentions.append(Mention(position, trait, position - start < 2, quoted, self.number, speaker))
            elif word in ends:
                start = position + 1
                quoted = word in persons.opening_quotes or (quoted and word not in persons.closing_quotes)
            self.quoted.append(quoted)
        self.opening: frozenset[str] = previous.opening if previous else frozenset()
        if not previous:  # a title, or the first subject
            self.opening |= {f"first {m.trait} {len(words) < 4}" for m in self.mentions[:1] if m.position < 2}
        if self.seen < _OPENING and self.number < HORIZON:
            self.opening |= {m.trait for m in self.mentions if not m.quoted and self.seen + m.position < _OPENING}


class Gap(NamedTuple):
    """A place after ``position`` words of a line of the batch. ``cues`` are what a tree adds to the words."""

    line: int
    position: int
    cues: Sequence[str] = ()


def relation(one: str | None, other: str | None) -> str:
    return "unknown" if one is None or other is None else "same" if one == other else "other"


def word_cues(line: Line, gap: int, persons: Persons) -> list[str]:
    """Who was mentioned, who speaks, and whether the clause asks or commands."""
    words, ends = line.words, persons.clause_ends
    limit = min(gap + _REACH, len(words))
    end = next((position for position in range(gap, limit) if words[position] in ends), limit)
    closing = words[end] if end < len(words) and words[end] in ends else ""
    first, second = (*words[gap : gap + 2], "", "")[:2]
    asks = closing in persons.questions or not persons.questions.isdisjoint(words[gap:end])
    mood = "question" if asks else "command" if first in persons.commands else "statement"
    quoted = gap > 0 and line.quoted[gap - 1]
    turn = f"{line.number % 2} {min(line.number, 4)}" if line.number < 10 else "late"
    split = bisect_left(line.mentions, (gap,))
    before = (line.earlier + line.mentions[max(split - _REMEMBERED, 0) : split])[: -_REMEMBERED - 1 : -1]
    after = line.mentions[split : split + 3]
    cues = [
        f"first={first}",
        f"first two={first} {second}",
        f"previous={words[gap - 1] if gap else ''}",
        f"last={words[end - 1] if end > gap else ''}",
        f"closing={closing} {mood}",
        f"turn={turn} {mood}",
        f"speaker={line.turn} {mood}",
        f"quoted={quoted} {mood}",
        f"length={min(end - gap, 6)} {gap == 0}",
        *(f"opening={trait}" for trait in sorted(line.opening)),
        *(f"next={mention.trait} {mention.leads} {mention.position < end}" for mention in after),
    ]
    voice = [mention for mention in before if mention.quoted == quoted]
    for name, mentions in (("mention", before[:2]), ("subject", [mention for mention in voice if mention.leads][:2])):
        for rank, mention in enumerate(mentions):
            distance, speaker = min(line.number - mention.line, 3), relation(mention.speaker, line.speaker)
            cues.append(f"{name} {rank}={mention.trait} {distance} {speaker}")
    cues += [f"recent={trait}" for trait in dict.fromkeys([mention.trait for mention in voice])]
    return cues
