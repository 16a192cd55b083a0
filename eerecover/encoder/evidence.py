"""What the encoder says of one sentence's words. The later stages read it, and every score is log odds."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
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


class Evidence:
    """The scores of a sentence, which may have been read in several pieces."""

    def __init__(self, pieces: Sequence[PieceScores], labels: Labels) -> None:
        self.pieces = pieces
        self._tag_columns = {tag: column for column, tag in enumerate(labels.tags)}
        *self.starts, length = accumulate((len(piece.tags) for piece in pieces), initial=0)
        gaps = np.full((length + 1, len(labels.gaps)), IMPOSSIBLE, dtype=np.float32)
        for start, piece in zip(self.starts, pieces, strict=True):
            shared = gaps[start : start + len(piece.gaps)]  # the gap between two pieces is judged by both
            np.maximum(shared, piece.gaps, out=shared)
        self._gaps = gaps
        columns = dict(zip(labels.gaps, gaps.T, strict=True))
        self._sentence_ends: list[float] = columns.pop(SENTENCE_END, np.zeros(length + 1)).tolist()
        for start in self.starts[1:]:  # neither piece has seen both sides of this comma
            self._sentence_ends[start] = 0.0
        self._types: dict[str, dict[str, list[float]]] = {}
        roles: dict[str, Array] = {}
        for kind, column in columns.items():
            role, _, leaf_type = kind.partition(" ")
            self._types.setdefault(role, {})[leaf_type] = column.tolist()
            roles[role] = np.logaddexp(roles[role], column) if role in roles else column
        self._roles: dict[str, list[float]] = {role: column.tolist() for role, column in roles.items()}

    @cached_property
    def states(self) -> Array:
        """A row for each word, and one for the end: its states, its tag, and the scores of the gap before it.

        The student has learnt to give what the teacher gives here, so a network that reads one can read the other.
        """
        words = np.vstack([np.hstack([piece.words, _SCALE * softmax(piece.tags)]) for piece in self.pieces])
        gaps = (self._gaps.clip(_STEPS[0], _STEPS[-1]) - _STEPS[0]) / _SCALE
        return np.hstack([np.pad(words, ((0, 1), (0, 0))), gaps]).astype(np.float16)

    def of_role(self, role: str, gap: int) -> float:
        """Return the score of an empty element of any type that has this role in the gap."""
        return self._roles[role][gap] if role in self._roles else IMPOSSIBLE

    def of_types(self, role: str, gap: int) -> dict[str, float]:
        """Return the score of each type of empty element that may have this role."""
        return {leaf_type: column[gap] for leaf_type, column in self._types.get(role, {}).items()}

    def of_comma(self, comma: int) -> float:
        """Return the score of a sentence's end at the comma with this position."""
        return self._sentence_ends[comma + 1]

    def of_worst_tag(self, tags: Sequence[str]) -> float:
        """Return the log probability of the least likely of the words' tags. A tag that it does not know is passed."""
        rows = (row for piece in self.pieces for row in log_softmax(piece.tags))
        columns = map(self._tag_columns.get, tags)
        return min(
            (float(row[column]) for row, column in zip(rows, columns, strict=True) if column is not None), default=0.0
        )

    def of_span(self, start: int, end: int) -> float:
        """Return the score of these words as a phrase. It is 0 if they were not read together."""
        number = bisect_right(self.starts, start) - 1
        offset, spans = self.starts[number], self.pieces[number].spans
        return float(spans.item(start - offset, end - offset)) if end - offset < len(spans) else 0.0


def step_features(name: str, score: float) -> list[str]:
    """Return a feature for each step between 0 and the score, so that near scores share most of their weights.

    >>> step_features("comma", 1.5), step_features("comma", -1.5)
    (['comma>0', 'comma>1'], ['comma<-1', 'comma<0'])
    """
    if score > 0:
        return [f"{name}>{step}" for step in _STEPS if 0 <= step < score]
    return [f"{name}<{step}" for step in _STEPS if score <= step <= 0]
