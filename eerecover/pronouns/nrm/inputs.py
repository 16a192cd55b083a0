"""Lines and gaps as arrays of row numbers, ready for the network."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.learn.arithmetic import Rows
from eerecover.pronouns.discourse import HORIZON, Gap, Line, word_cues
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.persons import Persons

# A gap sees this many tokens before it, after it in its own line, and at the start of its document.
RECENT, AHEAD, OPENING = 96, 24, 32
_STEPS = np.arange(-RECENT, AHEAD)
_DISTANCES = np.append(np.digitize(_STEPS, [-48, -24, -12, -6, -3, -1, 0, 2, 6]), np.full(OPENING, 10))
DISTANCES, TURNS = 11, 15  # how many kinds there are of each
EARLIER_GAPS = 12
DECISION_GROUPS = 6
_COMMON = 12_000  # words that are taken for no name
_OWN_ROWS = 5000  # this many of the commonest words have a trained vector beside the pre-trained one


class Vocabulary:
    """The rows of a network's tables that words and cues stand for."""

    def __init__(self, vectors: WordVectors, characters: str, cues: Sequence[str], persons: Persons) -> None:
        self.vectors, self.characters, self.cues = vectors, characters, cues
        self.persons = persons.knowing(frozenset(vectors.words[:_COMMON]))
        self.cue_rows = {cue: row for row, cue in enumerate(cues, 1)}
        self._character_rows = {character: row for row, character in enumerate(characters, 1)}
        # One table holds: a line's start and end, out of and in quotes, traits, words, first and last characters.
        self._words = 4 + len(persons.traits)
        self._firsts = self._words + 1 + min(len(vectors.words), _OWN_ROWS)
        self._lasts = self._firsts + 1 + len(characters)
        self.size = self._lasts + 1 + len(characters)
        self.rows = lru_cache(maxsize=50_000)(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.vectors, self.characters, self.cues, self.persons)

    def _rows(self, word: str) -> tuple[int, ...]:
        own, find = self.vectors.rows.get(word, 0), self._character_rows.get
        return (
            own if self.persons.is_name(word) else self.vectors.row(word),
            4 + self.persons.traits.index(self.persons.trait(word)),
            self._words + (own if own <= _OWN_ROWS else 0),
            self._firsts + find(word[:1], 0),
            self._lasts + find(word[-1:], 0),
        )


class Page:
    """Lines end to end, each between a start and an end token. A line numbered 0 starts a document."""

    def __init__(self, lines: Sequence[Line], vocabulary: Vocabulary) -> None:
        self._lines, self._vocabulary = lines, vocabulary
        rows: list[int] = []
        quoted: list[bool] = []
        for line in lines:
            rows += (0, 0, 0, 0, 0, *chain.from_iterable(map(vocabulary.rows, line.words)), 0, 1, 1, 1, 1)
            quoted += (False, *line.quoted, False)
        table = np.array(rows, np.intp).reshape(-1, 5)
        self.words = table[:, 0].copy()
        table[:, 0] = np.add(quoted, 2)
        self.embeddings = table
        lengths = np.array([len(line.words) + 2 for line in lines])
        # By line.
        self.starts: Rows = np.cumsum(lengths) - lengths
        self.ends: Rows = self.starts + lengths - 1
        self._numbers = np.array([line.number for line in lines])
        self._openings = np.maximum.accumulate(np.where(self._numbers == 0, self.starts, 0))
        names: dict[str | None, int] = {None: 0}
        self._speakers = np.array([names.setdefault(line.speaker, len(names)) for line in lines])
        # By token.
        self.line: Rows = np.repeat(np.arange(len(lines)), lengths)

    def neighbours(self, step: int) -> Rows:
        """For each token, the one ``step`` away, or else the edge of its line."""
        tokens: Rows = (np.arange(len(self.line)) + step).clip(self.starts[self.line], self.ends[self.line])
        return tokens

    def tokens_after(self, gaps: Sequence[Gap]) -> Rows:
        return np.array([self.starts[gap.line] + gap.position + 1 for gap in gaps], np.intp)

    def view(self, tokens: Rows) -> tuple[Rows, Rows, NDArray[np.bool_]]:
        """What the gap before each token sees: other tokens, how each relates to it, and which of them exist."""
        line = self.line[tokens][:, None]
        opening = self._openings[line]
        seen = np.hstack([tokens[:, None] + _STEPS, opening + np.arange(OPENING)])
        exists = (seen >= opening) & (seen <= self.ends[line])
        seen *= exists
        others = self.line[seen]
        turns = (self._numbers[line] - self._numbers[others]).clip(0, 4) * 3 + self._voices(line, others)
        return seen, _DISTANCES * TURNS + turns, exists

    def _voices(self, lines: Rows, others: Rows) -> Rows:
        """0 where a speaker is unknown, 1 for the same one and 2 for another."""
        one, other = self._speakers[lines], self._speakers[others]
        voices: Rows = (one * other > 0) * (1 + (one != other))
        return voices

    def cues(self, gaps: Sequence[Gap]) -> Rows:
        """Padded with 0, which is also the row of an unknown cue."""
        rows, persons = self._vocabulary.cue_rows, self._vocabulary.persons
        found = [
            [rows.get(cue, 0) for cue in (*word_cues(self._lines[line], position, persons), *cues)]
            for line, position, cues in gaps
        ]
        width = max(map(len, found))
        return np.array([row + [0] * (width - len(row)) for row in found], np.intp)


def decision_weights(places: Sequence[Line], documents: Sequence[int]) -> tuple[Rows, NDArray[np.float32]]:
    """For gaps in these lines and documents: the gaps just before each, and weights that average them in groups.

    The groups are the very last gap, then those of another speaker, of this line, the last, the one before, the rest.
    """
    earlier = np.arange(len(places))[:, None] - np.arange(1, EARLIER_GAPS + 1)
    exists = earlier >= 0
    earlier *= exists
    document, number = np.array(documents), np.array([line.number for line in places])
    names: dict[str | None, int] = {None: 0}
    speaker = np.array([names.setdefault(line.speaker, len(names)) for line in places])
    exists &= (document[earlier] == document[:, None]) & (number[:, None] - number[earlier] <= HORIZON)
    other = (speaker[earlier] != speaker[:, None]) & (speaker[earlier] * speaker[:, None] > 0)
    group = np.where(other, 1, 2 + (number[:, None] - number[earlier]).clip(0, 3))
    members = (group[:, None] == np.arange(DECISION_GROUPS)[:, None]) & exists[:, None]
    members[:, 0, 0] = exists[:, 0]
    return earlier, (members / members.sum(axis=2, keepdims=True).clip(1)).astype(np.float32)
