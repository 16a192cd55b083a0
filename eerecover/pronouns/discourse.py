"""A document as the pronoun models read it: lines of words, and what the text so far says about a gap.

A *trait* is a word's person, number, gender or animacy (``syntax/persons.py``). A *cue* is a feature of a gap, written
as a string. Stored models know cues by their exact text.
"""

import copy
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eerecover.io.batching import BATCH_SIZE
from eerecover.learn.linear import Array
from eerecover.syntax.persons import Persons

# In lines: no mention, guess or speaker is remembered for longer, and a document's opening ends here at the latest.
# A long document can therefore be cut into chunks (parallel/chunks.py).
HORIZON = BATCH_SIZE
_EARLIER_MENTIONS = 16  # that a gap looks back on
_LATER_MENTIONS = 3  # that a gap looks ahead to, in its own line
_OPENING_WORDS = 200  # from which the document's opening is summed up
_OPENING_LINES = 10  # in which it matters whether a line's number is odd or even
_MAX_CLAUSE_WORDS = 24  # that are searched for the end of a clause
_LEADING_WORDS = 2  # a mention among a clause's first so many words is taken for its subject
_MAX_TITLE_WORDS = 3
_MAX_QUOTED_LINES = 8  # after which a quotation counts as closed


class Mention(NamedTuple):
    """A pronoun, or another word with a trait."""

    position: int
    trait: str
    leads: bool  # it is early in its clause, as a subject is
    quoted: bool
    line: int
    speaker: str | None


class Encoded(NamedTuple):
    """What a network that reads the encoder is told of a sentence, beside its words."""

    states: Array  # from ``Evidence.states``
    text_line: int | None = None  # the number of its line, if it was raw text


class Line:
    """A sentence or turn. It keeps a bounded summary of what came before, and no link to it."""

    __slots__ = (
        "earlier", "first_text_line", "mentions", "number", "opening", "quote_start", "quoted", "speaker",
        "starts_quoted", "states", "text_line", "turn", "words", "words_before",
    )  # fmt: skip

    def __init__(
        self,
        words: Sequence[str],
        speaker: str | None,
        previous: "Line | None",
        persons: Persons,
        number: int | None = None,
        encoded: Encoded | None = None,
    ) -> None:
        """``number`` is by default the one after that of ``previous``."""
        if number is None:
            number = previous.number + 1 if previous else 0
        self.words = words
        self.speaker = speaker
        self.number: int = number
        self.states = encoded.states if encoded else None
        # The line of text that it stands in, counted from its document's first. Each tree is one.
        text_line = number if encoded is None or encoded.text_line is None else encoded.text_line
        self.first_text_line: int = previous.first_text_line if previous else text_line - number
        self.text_line: int = text_line - self.first_text_line
        self.quote_start: int | None = None  # the number of the line that opened a quotation which is still open
        self.turn = "first"  # or else how its speaker relates to the one before
        self.words_before = 0  # in the document
        self.earlier: list[Mention] = []  # the last mentions of earlier lines
        if previous:
            self.turn = compare_speakers(previous.speaker, speaker)
            if encoded and self.text_line == previous.text_line:
                self.turn = "goes on"
            if encoded and (self.turn == "goes on" or encoded.text_line is None):
                self.quote_start = previous.quote_start
            self.words_before = previous.words_before + len(previous.words)
            recent = (previous.earlier + previous.mentions)[-_EARLIER_MENTIONS:]
            self.earlier = [mention for mention in recent if number - mention.line <= HORIZON]
        self.mentions: list[Mention] = []
        self.quoted: list[bool] = []  # for each word, whether a quotation is open after it
        self.starts_quoted = self.quote_start is not None and number - self.quote_start <= _MAX_QUOTED_LINES
        self._find_mentions_and_quotes(persons)
        self.opening: frozenset[str] = self._opening_traits(previous)

    def shortened(self, first: int, last: int) -> "Line":
        """Return the line with only its first and last so many words, to serve as the context of later lines."""
        if len(self.words) <= first + last:
            return self
        short = copy.copy(self)
        short.words = [*self.words[:first], *self.words[-last:]]
        short.quoted = self.quoted[:first] + self.quoted[-last:]
        if self.states is not None:
            short.states = np.vstack([self.states[:first], self.states[-last - 1 :]])
        short.mentions = []  # their positions no longer hold, and the next line has its own copy
        return short

    def is_quoted(self, gap: int) -> bool:
        """Return whether a quotation is open after so many words."""
        return self.quoted[gap - 1] if gap else self.starts_quoted

    def _find_mentions_and_quotes(self, persons: Persons) -> None:
        quoted = self.starts_quoted
        clause_start = 0
        for position, word in enumerate(self.words):
            if trait := persons.trait(word):
                leads = position - clause_start < _LEADING_WORDS
                self.mentions.append(Mention(position, trait, leads, quoted, self.number, self.speaker))
            elif word in persons.clause_ends:
                clause_start = position + 1
                quoted = quoted and word not in persons.closing_quotes
                if persons.opens_quote(word, self.words[position - 1] if position else ""):
                    quoted, self.quote_start = True, self.number
            self.quoted.append(quoted)
        if not quoted:
            self.quote_start = None

    def _opening_traits(self, previous: "Line | None") -> frozenset[str]:
        """Return the traits of those whom the document's opening has mentioned, up to the end of this line."""
        traits: frozenset[str] = frozenset()
        if previous:
            traits = previous.opening
        elif self.mentions and self.mentions[0].position < _LEADING_WORDS:  # a title, or the first subject
            is_title = len(self.words) <= _MAX_TITLE_WORDS
            traits |= {f"first {self.mentions[0].trait} {is_title}"}
        words_left = _OPENING_WORDS - self.words_before
        if words_left > 0 and self.number < HORIZON:
            traits |= {found.trait for found in self.mentions if not found.quoted and found.position < words_left}
        return traits


class Gap(NamedTuple):
    """A place after ``position`` words of a line of the batch. ``cues`` are what a tree adds to the words."""

    line: int
    position: int
    cues: Sequence[str] = ()


def compare_speakers(one: str | None, other: str | None) -> str:
    """Return "same" or "other", or "unknown" if a speaker is not named."""
    if one is None or other is None:
        return "unknown"
    return "same" if one == other else "other"


def word_cues(line: Line, gap: int, persons: Persons) -> list[str]:
    """Return the cues of the gap after so many words: who was mentioned, who speaks, and what the clause is like.

    >>> word_cues(Line(["吃饭", "了", "吗", "？"], None, None, chinese.persons), 0, chinese.persons)[:5]
    ['first=吃饭', 'first two=吃饭 了', 'previous=', 'last=吗', 'closing=？ question']
    """
    words = line.words
    end, closing = _clause_end(words, gap, persons)
    first, second = (*words[gap : gap + 2], "", "")[:2]
    if closing in persons.questions or not persons.questions.isdisjoint(words[gap:end]):
        mood = "question"
    elif first in persons.commands:
        mood = "command"
    else:
        mood = "statement"
    quoted = line.is_quoted(gap)
    turn = f"{line.text_line % 2} {min(line.text_line, 4)}" if line.number < _OPENING_LINES else "late"
    return [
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
        *_mention_cues(line, gap, end, quoted),
    ]


def _clause_end(words: Sequence[str], gap: int, persons: Persons) -> tuple[int, str]:
    """Return where the clause after a gap ends, and the punctuation that ends it, or ""."""
    for position in range(gap, min(gap + _MAX_CLAUSE_WORDS + 1, len(words))):
        if words[position] in persons.clause_ends:
            return position, words[position]
    return min(gap + _MAX_CLAUSE_WORDS, len(words)), ""


def _mention_cues(line: Line, gap: int, clause_end: int, quoted: bool) -> list[str]:
    """Return the cues of the mentions after a gap, then of those before it, nearest first."""
    split = bisect_left(line.mentions, (gap,))
    after = line.mentions[split : split + _LATER_MENTIONS]
    cues = [f"next={mention.trait} {mention.leads} {mention.position < clause_end}" for mention in after]

    before = line.earlier + line.mentions[max(split - _EARLIER_MENTIONS, 0) : split]
    before = before[-_EARLIER_MENTIONS:][::-1]
    quoted_alike = [mention for mention in before if mention.quoted == quoted]
    subjects = [mention for mention in quoted_alike if mention.leads]
    for name, mentions in (("mention", before), ("subject", subjects)):
        for rank, mention in enumerate(mentions[:2]):
            distance = min(line.number - mention.line, 3)
            cues.append(f"{name} {rank}={mention.trait} {distance} {compare_speakers(mention.speaker, line.speaker)}")
    recent_traits = dict.fromkeys([mention.trait for mention in quoted_alike])
    return cues + [f"recent={trait}" for trait in recent_traits]
