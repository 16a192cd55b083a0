"""What the encoder says of one sentence's words. The later stages read it, and every score is log odds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from eerecover.encoder.schema import SENTENCE_END, Labels
from eerecover.learn.linear import Array, log_softmax, softmax

IMPOSSIBLE = -20.0
# A score is told to a linear model by the steps that it reaches. Stored models were trained with these.
_STEPS = (-8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 5)
_SCALE = 4.0  # brings probabilities and log odds to about the size of a state's numbers


class PieceScores(NamedTuple):
    """The heads' scores for a run of words that was read at once."""

    tags: Array  # by word and tag
    gaps: Array  # by gap and kind
    spans: Array  # by start and end
    fences: Array  # from which the labels of spans are read
    words: Array  # by word, the states of its first and last characters


class _Columns(NamedTuple):
    """Where each kind of score stands among the heads' outputs."""

    tags: dict[str, int]
    types: dict[str, dict[str, int]]  # by role and type of empty element
    in_role: Array  # by column and role, 1 if the column is of that role
    sentence_end: int | None


@lru_cache(maxsize=8)
def _columns_of(tags: tuple[str, ...], gaps: tuple[str, ...]) -> _Columns:
    types: dict[str, dict[str, int]] = {}
    for column, kind in enumerate(gaps):
        if kind != SENTENCE_END:
            role, _, leaf_type = kind.partition(" ")
            types.setdefault(role, {})[leaf_type] = column
    in_role = [[column in of_role.values() for of_role in types.values()] for column in range(len(gaps))]
    matrix = np.array(in_role, np.float32).reshape(len(gaps), len(types))
    sentence_end = gaps.index(SENTENCE_END) if SENTENCE_END in gaps else None
    return _Columns({tag: column for column, tag in enumerate(tags)}, types, matrix, sentence_end)


class Evidence:
    """The scores of a sentence, which may have been read in several pieces."""

    def __init__(self, pieces: Sequence[PieceScores], labels: Labels) -> None:
        self.pieces = pieces
        self._columns = columns = _columns_of(labels.tags, labels.gaps)
        *self.starts, length = accumulate((len(piece.tags) for piece in pieces), initial=0)
        gaps = np.full((length + 1, len(labels.gaps)), IMPOSSIBLE, dtype=np.float32)
        for start, piece in zip(self.starts, pieces, strict=True):
            shared = gaps[start : start + len(piece.gaps)]  # the gap between two pieces is judged by both
            np.maximum(shared, piece.gaps, out=shared)
        self._gaps = gaps
        by_role = np.log(np.exp(gaps, dtype=np.float64) @ columns.in_role)
        self._roles: dict[str, list[float]] = dict(zip(columns.types, by_role.T.tolist(), strict=True))

    @cached_property
    def states(self) -> Array:
        """A row for each word, and one for the end: its states, its tag, and the scores of the gap before it.

        The student has learnt to give what the teacher gives here, so a network that reads one can read the other.
        """
        width, tags = self.pieces[0].words.shape[1], len(self._columns.tags)
        states = np.zeros((len(self._gaps), width + tags + self._gaps.shape[1]), np.float32)
        for start, piece in zip(self.starts, self.pieces, strict=True):
            rows = states[start : start + len(piece.words)]
            rows[:, :width], rows[:, width : width + tags] = piece.words, _SCALE * softmax(piece.tags)
        states[:, width + tags :] = (self._gaps.clip(_STEPS[0], _STEPS[-1]) - _STEPS[0]) / _SCALE
        return states

    def compact_states(self) -> Array:
        """Return ``states`` in half precision, for training, which keeps those of a whole corpus."""
        return self.states.astype(np.float16)

    def of_role(self, role: str, gap: int) -> float:
        """Return the score of an empty element of any type that has this role in the gap."""
        return self._roles[role][gap] if role in self._roles else IMPOSSIBLE

    def gaps_over(self, role: str, score: float) -> list[int]:
        """Return the gaps at which an element with this role scores more."""
        return [gap for gap, own in enumerate(self._roles.get(role, ())) if own > score]

    def of_types(self, role: str, gap: int) -> dict[str, float]:
        """Return the score of each type of empty element that may have this role."""
        return {name: self._gaps.item(gap, column) for name, column in self._columns.types.get(role, {}).items()}

    def of_comma(self, comma: int) -> float:
        """Return the score of a sentence's end at the comma with this position."""
        column = self._columns.sentence_end
        if column is None or self.starts[bisect_right(self.starts, comma + 1) - 1] == comma + 1:
            return 0.0  # between two pieces, neither has seen both its sides
        return float(self._gaps.item(comma + 1, column))

    def of_worst_tag(self, tags: Sequence[str]) -> float:
        """Return the log probability of the least likely of the words' tags. A tag that it does not know is passed."""
        scores, known = log_softmax(np.vstack([piece.tags for piece in self.pieces])), self._columns.tags
        return min((scores.item(word, known[tag]) for word, tag in enumerate(tags) if tag in known), default=0.0)

    def of_span(self, start: int, end: int) -> float:
        """Return the score of these words as a phrase. It is 0 if they were not read together."""
        if len(self.pieces) == 1:  # as nearly always
            score: float = self.pieces[0].spans.item(start, end)
            return score
        number = bisect_right(self.starts, start) - 1
        offset, spans = self.starts[number], self.pieces[number].spans
        return float(spans.item(start - offset, end - offset)) if end - offset < len(spans) else 0.0


def step_features(name: str, score: float) -> tuple[str, ...]:
    """Return a feature for each step between 0 and the score, so that near scores share most of their weights.

    >>> step_features("comma", 1.5), step_features("comma", -1.5)
    (('comma>0', 'comma>1'), ('comma<-1', 'comma<0'))
    """
    return features_of_level(name, level_of(score))


def level_of(score: float) -> int:
    """Return how many of the steps a score is over."""
    return bisect_left(_STEPS, score)


@lru_cache(maxsize=4096)
def features_of_level(name: str, level: int) -> tuple[str, ...]:
    """Return ``step_features`` for any score of this level."""
    if level > _STEPS.index(0):
        return tuple(f"{name}>{step}" for step in _STEPS[:level] if step >= 0)
    return tuple(f"{name}<{step}" for step in _STEPS[level:] if step <= 0)
