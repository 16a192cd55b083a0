"""Running a pronoun model over a stream of lines, a batch at a time, in bounded memory."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from eerecover.learn.arithmetic import Arithmetic
from eerecover.learn.linear import Array, softmax
from eerecover.pronouns.discourse import HORIZON, Gap, Line
from eerecover.pronouns.nrm.inputs import EARLIER_GAPS, OPENING, RECENT, Page, decision_weights
from eerecover.pronouns.nrm.network import PronounNetwork, Reading

BATCH_SIZE = HORIZON
_GAPS_AT_ONCE = 32  # so that what they attend to stays in the processor's cache


class Guesses(NamedTuple):
    """For each gap, the probability of each class, and the log odds that the pronoun is possessive."""

    classes: Array
    possessive: Array


class Reader(Protocol):
    """One pass over a stream of documents. ``positions`` and ``pronouns`` are about the batch last read."""

    def read(self, lines: Sequence[Line]) -> None: ...

    def positions(self) -> list[Array]:
        """For each line, the log odds of a dropped pronoun before each word and at the end."""

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        """Call it once a batch, with the gaps in order."""


class NetworkReader:
    """The ``Reader`` of a ``PronounNetwork``."""

    def __init__(self, network: PronounNetwork) -> None:
        self._network = network
        self._lines: list[Line] = []
        self._carried = 0
        self._documents = [0]  # a number for each line of the batch
        self._decisions: list[tuple[Line, int, Array]] = []

    def read(self, lines: Sequence[Line]) -> None:
        carried = _still_seen(self._lines) if lines[0].number else []
        self._lines, self._carried = [*carried, *lines], len(carried)
        self._documents = list(accumulate((line.number == 0 for line in lines), initial=self._documents[-1]))[1:]
        self._read: tuple[Page, Reading] | None = None

    def _reading(self) -> tuple[Page, Reading]:
        """Put off, since a batch may have no gap."""
        if self._read is None:
            vocabulary = self._network.vocabulary
            page = Page(self._lines, vocabulary)
            self._read = page, Reading(page, vocabulary.vectors.matrix, Arithmetic(self._network.weights))
        return self._read

    def positions(self) -> list[Array]:
        page, reading = self._reading()
        odds = reading.positions()
        return [part[1:] for part in np.split(odds, page.starts[1:])[self._carried :]]

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        if not gaps:
            return Guesses(np.zeros((0, len(self._network.classes)), np.float32), np.zeros(0, np.float32))
        page, reading = self._reading()
        placed = [Gap(line + self._carried, position, cues) for line, position, cues in gaps]
        tokens, cues = page.tokens_after(placed), page.cues(placed)
        parts = (slice(start, start + _GAPS_AT_ONCE) for start in range(0, len(gaps), _GAPS_AT_ONCE))
        hidden, first = map(np.vstack, zip(*(reading.gaps(tokens[p], cues[p]) for p in parts), strict=True))
        decisions = self._decisions + [
            (self._lines[gap.line + self._carried], self._documents[gap.line], guess)
            for gap, guess in zip(gaps, softmax(first), strict=True)
        ]
        self._decisions = decisions[-EARLIER_GAPS:]
        lines, documents, guesses = zip(*decisions, strict=True)
        earlier, weights = decision_weights(lines, documents)
        scores = reading.pronouns(hidden, (weights @ np.array(guesses)[earlier])[-len(gaps) :])
        return Guesses(softmax(scores[:, :-1]), scores[:, -1])


def _still_seen(lines: list[Line]) -> list[Line]:
    """The opening of the last document, and its last lines."""
    start = max(position for position, line in enumerate(lines) if line.number == 0)
    document, kept = list(enumerate(lines[start:])), {}
    for wanted, order in ((OPENING, document), (RECENT, document[::-1])):
        for position, line in order:
            if wanted <= 0:
                break
            kept[position] = line
            wanted -= len(line.words) + 2
    return [kept[position] for position in sorted(kept)]
