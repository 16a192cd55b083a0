"""Running a pronoun model over a stream of lines, a batch at a time, in bounded memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from eerecover.learn.arithmetic import Arithmetic
from eerecover.learn.linear import Array, softmax
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.inputs import (
    EARLIER_GAPS,
    OPENING,
    RECENT,
    GapOrigin,
    TokenBatch,
    decision_weights,
    token_count,
)
from eerecover.pronouns.nrm.network import CONVOLUTION_REACH, ForwardPass, PronounNetwork

_GAPS_SCORED_AT_ONCE = 2048  # bounds the memory that a line with very many gaps takes
_GAPS_ATTENDING_AT_ONCE = 32  # so that what they attend to stays in the processor's cache


class Guesses(NamedTuple):
    """For each gap, the probability of each class, and the log odds that the pronoun is possessive."""

    classes: Array
    possessive: Array


class Reader(Protocol):
    """One pass over a stream of documents. ``positions`` and ``pronouns`` are about the batch last read."""

    def read(self, lines: Sequence[Line]) -> None:
        """Move on to the next batch of lines."""

    def positions(self) -> list[Array]:
        """Return for each line the log odds of a dropped pronoun before each word and at the end, by role."""

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        """Return the guesses at these gaps. Call it once a batch, with the gaps in order."""


class NetworkReader:
    """The ``Reader`` of a ``PronounNetwork``."""

    def __init__(self, network: PronounNetwork) -> None:
        self._network = network
        self._lines: list[Line] = []  # the context from earlier batches, then this batch
        self._context_size = 0
        self._document = 0  # how many documents have begun
        self._origins: list[GapOrigin] = []  # for each line of the batch
        self._pass: ForwardPass | None = None
        # The last few gaps, and the first guess at each.
        self._earlier_origins: list[GapOrigin] = []
        self._earlier_guesses = np.zeros((0, len(network.classes)), np.float32)

    def read(self, lines: Sequence[Line]) -> None:
        """Move on to the next batch of lines."""
        context = context_lines(self._lines) if lines[0].number > 0 else []
        self._lines = [*context, *lines]
        self._context_size = len(context)
        self._pass = None
        self._origins = []
        for line in lines:
            if line.number == 0:
                self._document += 1
            self._origins.append(GapOrigin(self._document, line.number, line.speaker))

    def positions(self) -> list[Array]:
        """Return for each line the log odds of a dropped pronoun before each word and at the end, by role."""
        forward = self._forward_pass()
        by_line = np.split(forward.position_odds(), forward.batch.starts[1:])
        return [odds[1:] for odds in by_line[self._context_size :]]  # nothing stands before a line's start token

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        """Return the guesses at these gaps. Call it once a batch, with the gaps in order."""
        scores = np.zeros((len(gaps), len(self._network.classes) + 1), np.float32)
        for part in _slices(len(gaps), _GAPS_SCORED_AT_ONCE):
            scores[part] = self._score(gaps[part])
        return Guesses(softmax(scores[:, :-1]), scores[:, -1])

    def _forward_pass(self) -> ForwardPass:
        """Return the batch's forward pass. It is begun only when needed, since a batch may have no gap."""
        if self._pass is None:
            vocabulary = self._network.vocabulary
            batch = TokenBatch(self._lines, vocabulary)
            self._pass = ForwardPass(batch, vocabulary.vectors.matrix, Arithmetic(self._network.weights))
        return self._pass

    def _score(self, gaps: Sequence[Gap]) -> Array:
        """Return the final scores of the next gaps, and remember the first guesses at the last few."""
        forward = self._forward_pass()
        shifted = [Gap(gap.line + self._context_size, gap.position, gap.cues) for gap in gaps]
        tokens = forward.batch.tokens_after(shifted)
        cue_rows = forward.batch.cue_rows(shifted)
        parts = _slices(len(gaps), _GAPS_ATTENDING_AT_ONCE)
        hidden, first = zip(*(forward.first_scores(tokens[part], cue_rows[part]) for part in parts), strict=True)

        origins = self._earlier_origins + [self._origins[gap.line] for gap in gaps]
        guesses = np.vstack([self._earlier_guesses, softmax(np.vstack(first))])
        self._earlier_origins = origins[-EARLIER_GAPS:]
        self._earlier_guesses = guesses[-EARLIER_GAPS:]
        earlier, weights = decision_weights(origins)
        decisions = (weights @ guesses[earlier])[-len(gaps) :]
        scores: Array = forward.final_scores(np.vstack(hidden), decisions)
        return scores


def context_lines(lines: Sequence[Line]) -> list[Line]:
    """Return what a later gap can still attend to: the last document's opening, and its last words.

    A long line loses its middle. Enough words stay on each side of the cut that no state that is read changes.
    """
    start = max(position for position, line in enumerate(lines) if line.number == 0)
    document = lines[start:]
    opening_end = _lines_to_cover(document, OPENING)
    recent_start = max(len(document) - _lines_to_cover(reversed(document), RECENT), opening_end)
    kept = [*document[:opening_end], *document[recent_start:]]
    return [line.shortened(OPENING + CONVOLUTION_REACH, RECENT + CONVOLUTION_REACH) for line in kept]


def _lines_to_cover(lines: Iterable[Line], tokens: int) -> int:
    """Return how many of the first lines it takes to hold so many tokens, or else the number of all."""
    count = 0
    for line in lines:
        count += 1
        tokens -= token_count(line)
        if tokens <= 0:
            break
    return count


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]
