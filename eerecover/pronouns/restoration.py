"""Restoring dropped pronouns in plain text, with no parser: the paper's position network looks at every gap."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from eerecover.io.batching import PrecedingBatches
from eerecover.learn.linear import Array, sigmoid
from eerecover.learn.threads import one_blas_thread
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import Reader
from eerecover.pronouns.requests import Request, Wanted
from eerecover.pronouns.restorer import BatchPronouns, LinePart, Restorer
from eerecover.pronouns.stages import PronounStage
from eerecover.pronouns.word_constraints import within_constraints
from eerecover.records import Pronoun
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.marks import MarkedLine
from eerecover.text.segmentation import Piece, locate, segment

_MIN_SCORE = 0.3  # of a position and its pronoun together, unless the user names another
_MIN_POSITION_SCORE = 0.2  # a less likely gap is not typed at all
_SURE_POSITION_SCORE = 0.5  # a likelier gap is typed even if its neighbour is likelier still


class _Position(NamedTuple):
    """A gap to type, after this many ``words`` of its sentence and ``offset`` characters of its line."""

    words: int
    offset: int
    probability: float = 1.0


@dataclass(frozen=True)
class _SegmentedPart(LinePart):
    """A sentence in words, with the given positions that lie in it."""

    piece: Piece
    line: Line
    given: list[_Position]


class PronounRestorer(Restorer[_SegmentedPart]):
    """Finds the gaps in lines of plain text, and gives each its pronoun."""

    def __init__(self, stage: PronounStage, grammar: Grammar, lexicon: Lexicon, wanted: Wanted) -> None:
        super().__init__(grammar)
        self._stage = stage
        self._lexicon = lexicon
        self._min_score = _MIN_SCORE if wanted.min_score is None else wanted.min_score
        self._roles = wanted.roles
        self._classes = stage.network.classes
        self._to_overt = _overt_class_matrix(self._classes, grammar)

    def find(
        self, batches: Iterable[list[_SegmentedPart]], preceding: PrecedingBatches | None = None
    ) -> Iterator[BatchPronouns]:
        reader = self._stage.reader()
        if preceding:  # only for what the reader remembers
            for batch in chain(preceding.opening, preceding.earlier):
                reader.read([part.line for part in batch])
            for batch in preceding.last:
                self._restore_batch(reader, batch)
        for batch in batches:
            yield self._restore_batch(reader, batch)

    def split(self, requests: Iterable[Request]) -> Iterator[_SegmentedPart]:
        """Yield the sentences of each request, segmented into words."""
        persons = self._stage.network.vocabulary.persons
        previous = None
        for request in requests:
            marked = MarkedLine(request.text, self._grammar, self._lexicon)
            offsets = [marked.in_text(offset) for offset in request.given or ()]
            pieces = segment(marked.text, self._grammar, self._lexicon, offsets)
            given: list[list[_Position]] = [[] for _ in pieces]
            for offset in offsets:
                number, words = locate(pieces, offset)
                given[number].append(_Position(words, offset))
            is_blank = request.is_blank()
            for piece, positions in zip(pieces, given, strict=True):
                line = Line(piece.words, request.speaker, None if is_blank else previous, persons)
                is_last = piece is pieces[-1]
                size = len(positions) + (len(request.text) if is_last else 0)  # a line's text counts once
                yield _SegmentedPart(request, marked, line.number, is_last, size, piece, line, positions)
                previous = None if is_blank else line

    @one_blas_thread()
    def _restore_batch(self, reader: Reader, batch: list[_SegmentedPart]) -> BatchPronouns:
        """Return the pronouns of each sentence."""
        reader.read([part.line for part in batch])
        odds = [] if all(part.is_given for part in batch) else reader.positions()
        gaps: list[Gap] = []
        positions: list[_Position] = []
        for number, part in enumerate(batch):
            found = part.given if part.is_given else self._likely_positions(part, odds[number][:, 0])
            gaps += [Gap(number, position.words) for position in found]
            positions += found

        guesses = reader.pronouns(gaps)
        overt = guesses.classes @ self._to_overt
        results: list[list[tuple[int, Pronoun]]] = [[] for _ in batch]
        for row, (gap, position) in enumerate(zip(gaps, positions, strict=True)):
            is_given = batch[gap.line].is_given
            # The user who marks a position wants a word for it, so the abstract classes are left out there.
            probabilities = overt[row] / max(overt[row].sum(), 1e-30) if is_given else guesses.classes[row]
            pronoun = self._classes[int(probabilities.argmax())]
            score = position.probability * float(probabilities.max())
            if is_given or score >= self._min_score:
                possessive = bool(guesses.possessive[row] > 0) and pronoun in self._grammar.overt_pronouns
                results[gap.line].append((gap.position, Pronoun(position.offset, pronoun, round(score, 4), possessive)))
        return [
            [pronoun for _, pronoun in found]
            if part.is_given
            else within_constraints(found, part.piece.words, self._roles, self._grammar)
            for part, found in zip(batch, results, strict=True)
        ]

    def _likely_positions(self, part: _SegmentedPart, odds: Array) -> list[_Position]:
        """Return each gap that is likely enough, and likelier than those beside it."""
        if not self._grammar.script.search("".join(part.piece.words)):
            return []
        scores = sigmoid(odds if part.is_last else odds[:-1])  # the next sentence has the gap that they share
        padded = np.pad(scores, 1)
        is_peak = (scores > padded[:-2]) & (scores >= padded[2:])
        is_likely = scores >= min(self._min_score, _MIN_POSITION_SCORE)
        chosen = np.flatnonzero(is_likely & (is_peak | (scores > _SURE_POSITION_SCORE)))
        return [_Position(words, part.piece.offsets[words], float(scores[words])) for words in chosen.tolist()]


def _overt_class_matrix(classes: Sequence[str], grammar: Grammar) -> Array:
    """Return a matrix that keeps the overt classes, and moves an abstract one's probability to its stand-in, if any."""
    overt = [name if name in grammar.overt_pronouns else grammar.persons.stand_ins.get(name) for name in classes]
    return np.array([[name == other for other in classes] for name in overt], np.float32)
