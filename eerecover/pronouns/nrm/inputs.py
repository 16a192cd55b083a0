"""Lines and gaps as arrays of row numbers, ready for the network."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eerecover.learn.arithmetic import Rows
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import HORIZON, Gap, Line, word_cues
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.persons import Persons

# A gap attends to this many tokens before it, after it in its own line, and at the start of its document.
RECENT = 96
AHEAD = 24
OPENING = 32
_OFFSETS = np.arange(-RECENT, AHEAD)

# Each such token relates to the gap by a class of distance, of which the opening has its own, and by a class of turn:
# how many lines back it is, and whether its speaker is unknown, the same or another.
DISTANCE_CLASSES = 11
_DISTANCE_BOUNDS = [-48, -24, -12, -6, -3, -1, 0, 2, 6]
_DISTANCES = np.append(np.digitize(_OFFSETS, _DISTANCE_BOUNDS), np.full(OPENING, DISTANCE_CLASSES - 1))
_MAX_LINES_BACK = 4
_UNKNOWN_SPEAKER, _SAME_SPEAKER, _OTHER_SPEAKER = range(3)
_SPEAKER_CLASSES = 3
TURN_CLASSES = (_MAX_LINES_BACK + 1) * _SPEAKER_CLASSES

# A gap also reads the guesses at this many gaps before it, averaged in these groups: the very last gap, those of
# another speaker, and those of this line, of the last, of the one before that, and of the rest.
EARLIER_GAPS = 12
DECISION_GROUPS = 6
_LAST_GAP_GROUP, _OTHER_SPEAKER_GROUP, _THIS_LINE_GROUP = range(3)

_COMMON_WORDS = 12_000  # that are taken for no name
_TRAINED_WORDS = 5000  # this many of the commonest words have a trained vector beside the pre-trained one

# The table of embeddings holds, in order: a line's start and end, a token out of and in quotes, traits, words, first
# characters and last characters.
_UNQUOTED_ROW = 2
_FIRST_TRAIT_ROW = 4
# What ``Vocabulary.rows`` would be for the tokens that start and end a line.
_START_ROWS = (0, 0, 0, 0, 0)
_END_ROWS = (0, 1, 1, 1, 1)


class Vocabulary:
    """The rows of a network's tables that words and cues stand for."""

    def __init__(self, vectors: WordVectors, characters: str, cues: Sequence[str], persons: Persons) -> None:
        self.vectors = vectors
        self.characters = characters
        self.cues = cues
        self.persons = persons.knowing(frozenset(vectors.words[:_COMMON_WORDS]))
        self.cue_rows = {cue: row for row, cue in enumerate(cues, 1)}
        self._character_rows = {character: row for row, character in enumerate(characters, 1)}
        # Each of these parts of the table begins with a row for what is unknown.
        self._words_start = _FIRST_TRAIT_ROW + len(persons.traits)
        self._first_characters_start = self._words_start + 1 + min(len(vectors.words), _TRAINED_WORDS)
        self._last_characters_start = self._first_characters_start + 1 + len(characters)
        self.size = self._last_characters_start + 1 + len(characters)
        self.rows = lru_cache(maxsize=50_000)(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.vectors, self.characters, self.cues, self.persons)

    def _rows(self, word: str) -> tuple[int, ...]:
        """Return a word's row of the pre-trained vectors, then the embeddings of its trait, itself and its two ends."""
        rank = self.vectors.rows.get(word, 0)
        return (
            rank if self.persons.is_name(word) else self.vectors.row(word),  # a name does not mean what its end does
            _FIRST_TRAIT_ROW + self.persons.traits.index(self.persons.trait(word)),
            self._words_start + (rank if rank <= _TRAINED_WORDS else 0),
            self._first_characters_start + self._character_rows.get(word[:1], 0),
            self._last_characters_start + self._character_rows.get(word[-1:], 0),
        )


class AttendedTokens(NamedTuple):
    """For each gap, a row of the tokens that it attends to."""

    tokens: Rows
    relations: Rows  # the class of distance and the class of turn, as one number
    exists: NDArray[np.bool_]  # False for padding


class TokenBatch:
    """Lines end to end, each between a start and an end token. A line numbered 0 starts a document."""

    def __init__(self, lines: Sequence[Line], vocabulary: Vocabulary) -> None:
        self._lines = lines
        self._vocabulary = vocabulary
        rows: list[int] = []
        quoted: list[bool] = []
        for line in lines:
            rows += (*_START_ROWS, *chain.from_iterable(map(vocabulary.rows, line.words)), *_END_ROWS)
            quoted += (False, *line.quoted, False)
        table = np.array(rows, np.intp).reshape(-1, len(_START_ROWS))
        lengths = np.array([token_count(line) for line in lines])
        # By token.
        self.vector_rows = table[:, 0].copy()
        table[:, 0] = np.where(quoted, _UNQUOTED_ROW + 1, _UNQUOTED_ROW)
        self.embedding_rows = table
        self.line: Rows = np.repeat(np.arange(len(lines)), lengths)
        # By line.
        self.starts: Rows = np.cumsum(lengths) - lengths
        self.ends: Rows = self.starts + lengths - 1
        self._numbers = np.array([line.text_line for line in lines])
        self._document_starts = np.maximum.accumulate(np.where([line.number for line in lines], 0, self.starts))
        self._speakers = _number_speakers(line.speaker for line in lines)

    def encoder_states(self) -> Array:
        """Return the encoder's row for each token. That of a line's start is zero."""
        rows = [line.states for line in self._lines if line.states is not None]
        states = np.zeros((len(self.line), rows[0].shape[1]), np.float32)
        for start, of_line in zip(self.starts.tolist(), rows, strict=True):
            states[start + 1 : start + 1 + len(of_line)] = of_line
        return states

    def neighbours(self, step: int) -> Rows:
        """Return for each token the one ``step`` away, or else the edge of its line."""
        tokens: Rows = (np.arange(len(self.line)) + step).clip(self.starts[self.line], self.ends[self.line])
        return tokens

    def tokens_after(self, gaps: Sequence[Gap]) -> Rows:
        """Return the token that follows each gap."""
        return np.array([self.starts[gap.line] + gap.position + 1 for gap in gaps], np.intp)

    def attended(self, tokens: Rows) -> AttendedTokens:
        """Return what the gap before each of these tokens attends to."""
        line = self.line[tokens][:, None]
        document_start = self._document_starts[line]
        others = np.hstack([tokens[:, None] + _OFFSETS, document_start + np.arange(OPENING)])
        exists = (others >= document_start) & (others <= self.ends[line])
        others = np.where(exists, others, 0)
        other_lines = self.line[others]
        lines_back = (self._numbers[line] - self._numbers[other_lines]).clip(0, _MAX_LINES_BACK)
        turns = lines_back * _SPEAKER_CLASSES + _speaker_classes(self._speakers[line], self._speakers[other_lines])
        return AttendedTokens(others, _DISTANCES * TURN_CLASSES + turns, exists)

    def cue_rows(self, gaps: Sequence[Gap]) -> Rows:
        """Return the rows of each gap's cues, padded with 0, which is also the row of an unknown cue."""
        known = self._vocabulary.cue_rows
        found = []
        for gap in gaps:
            cues = (*word_cues(self._lines[gap.line], gap.position, self._vocabulary.persons), *gap.cues)
            found.append([known.get(cue, 0) for cue in cues])
        width = max(map(len, found))
        return np.array([rows + [0] * (width - len(rows)) for rows in found], np.intp)


def token_count(line: Line) -> int:
    """Return the number of a line's tokens: its words, its start and its end."""
    return len(line.words) + 2


class GapOrigin(NamedTuple):
    """The document that a gap is in, and the number and speaker of its line."""

    document: int
    line: int
    speaker: str | None


def decision_weights(origins: Sequence[GapOrigin]) -> tuple[Rows, Array]:
    """Return the gaps just before each of a run of gaps, and weights that average them in ``DECISION_GROUPS``."""
    documents = np.array([origin.document for origin in origins])
    lines = np.array([origin.line for origin in origins])
    speakers = _number_speakers(origin.speaker for origin in origins)

    earlier = np.arange(len(origins))[:, None] - np.arange(1, EARLIER_GAPS + 1)
    exists = earlier >= 0
    earlier = np.where(exists, earlier, 0)
    lines_back = lines[:, None] - lines[earlier]
    exists &= (documents[earlier] == documents[:, None]) & (lines_back <= HORIZON)

    group_by_line = (_THIS_LINE_GROUP + lines_back).clip(_THIS_LINE_GROUP, DECISION_GROUPS - 1)
    is_other_speaker = _speaker_classes(speakers[:, None], speakers[earlier]) == _OTHER_SPEAKER
    group = np.where(is_other_speaker, _OTHER_SPEAKER_GROUP, group_by_line)
    members = (group[:, None] == np.arange(DECISION_GROUPS)[:, None]) & exists[:, None]  # gaps by groups by earlier
    members[:, _LAST_GAP_GROUP, 0] = exists[:, 0]
    return earlier, (members / members.sum(axis=2, keepdims=True).clip(1)).astype(np.float32)


def _number_speakers(speakers: Iterable[str | None]) -> Rows:
    """Return a number for each speaker's name, and 0 for None."""
    numbers: dict[str | None, int] = {None: 0}
    return np.array([numbers.setdefault(speaker, len(numbers)) for speaker in speakers])


def _speaker_classes(speakers: Rows, others: Rows) -> Rows:
    """Return for each pair of numbered speakers whether they are the same, differ, or are not both known."""
    are_known = (speakers > 0) & (others > 0)
    return np.where(are_known, np.where(speakers == others, _SAME_SPEAKER, _OTHER_SPEAKER), _UNKNOWN_SPEAKER)
