"""Restoring dropped pronouns in plain text, with no parser."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from eerecover.io.batching import bounded_batches
from eerecover.learn.linear import Array, sigmoid
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import BATCH_SIZE, Reader
from eerecover.pronouns.stages import PronounStage
from eerecover.records import Pronoun, Restored
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.marks import MarkedLine
from eerecover.text.segmentation import Piece, locate, segment
from eerecover.trees.labels import DROPPED_PRONOUN

LEAST_SCORE = 0.3  # of a position and its pronoun together, unless the user names another
_LEAST_POSITION = 0.2  # a less likely gap is not typed at all


class TextModel(NamedTuple):
    """The parts of a model that plain text needs."""

    stage: PronounStage
    grammar: Grammar
    lexicon: Lexicon


class Request(NamedTuple):
    """A line to restore; a blank one ends a document. ``given`` has the offsets to type, or is None to find them."""

    text: str
    speaker: str | None = None
    given: Sequence[int] | None = None

    def is_blank(self) -> bool:
        return not (self.text.strip() or self.given or self.speaker)


def marked_request(line: str, speaker: str | None = None) -> Request:
    """A line with ``*pro*`` at each position to type.

    >>> marked_request("*pro*买了*pro*吗")
    Request(text='买了吗', speaker=None, given=[0, 2])
    """
    parts = line.split(DROPPED_PRONOUN)
    return Request("".join(parts), speaker, list(accumulate(map(len, parts[:-1]))))


def with_pronouns(restored: Restored, grammar: Grammar) -> str:
    """The line with its overt pronouns in square brackets."""
    parts, done = [], 0
    for found in restored.pronouns:
        if found.pronoun in grammar.overt_pronouns:
            parts += [
                restored.text[done : found.offset],
                f"[{found.pronoun}{grammar.persons.possessive * found.possessive}]",
            ]
            done = found.offset
    return "".join([*parts, restored.text[done:]])


class _Unit(NamedTuple):
    """One sentence of a request. ``places`` pairs each given position, in words, with its offset."""

    request: Request
    marked: MarkedLine
    piece: Piece
    line: Line
    places: list[tuple[int, int]]
    is_last: bool


def restore(
    model: TextModel, requests: Iterable[Request], least: float = LEAST_SCORE, line_buffered: bool = False
) -> Iterator[tuple[Request, Restored]]:
    """Return each request, blank ones too, with its result. A pronoun that is marked already is not given again.

    With ``line_buffered``, each is answered before the next is asked for.
    """
    reader, found = model.stage.reader(), list[Pronoun]()
    for batch in bounded_batches(
        _units(model, requests),
        BATCH_SIZE,
        size=lambda unit: len(unit.places) + (len(unit.request.text) if unit.is_last else 0),
        starts_document=lambda unit: unit.line.number == 0,
        ends_batch=lambda unit: line_buffered and unit.is_last,
    ):
        for unit, pronouns in zip(batch, _restore_batch(model, reader, batch, least), strict=True):
            found += pronouns
            if unit.is_last:
                yield unit.request, Restored(unit.request.text, _unmarked(found, unit))
                found = []


def _unmarked(found: list[Pronoun], unit: _Unit) -> tuple[Pronoun, ...]:
    """Return the pronouns that the request's line has no mark for, at their offsets in that line."""
    marked = unit.marked
    taken = marked.taken([pronoun.offset for pronoun in found]) if unit.request.given is None else set(marked.marks)
    return tuple(replace(p, offset=marked.in_line(p.offset)) for p in found if p.offset not in taken)


def _units(model: TextModel, requests: Iterable[Request]) -> Iterator[_Unit]:
    line = None
    for request in requests:
        marked = MarkedLine(request.text, model.grammar, model.lexicon)
        given = list(map(marked.in_text, request.given or ()))
        pieces = segment(marked.text, model.grammar, model.lexicon, given)
        places: list[list[tuple[int, int]]] = [[] for _ in pieces]
        for offset in given:
            number, position = locate(pieces, offset)
            places[number].append((position, offset))
        for piece, inside in zip(pieces, places, strict=True):
            line = Line(
                piece.words,
                request.speaker,
                None if request.is_blank() else line,
                model.stage.network.vocabulary.persons,
            )
            yield _Unit(request, marked, piece, line, inside, piece is pieces[-1])
        if request.is_blank():
            line = None


def _restore_batch(model: TextModel, reader: Reader, batch: list[_Unit], least: float) -> list[list[Pronoun]]:
    reader.read([unit.line for unit in batch])
    odds = reader.positions() if any(unit.request.given is None for unit in batch) else []
    gaps, places = [], []
    for number, unit in enumerate(batch):
        found = [(*place, 1.0) for place in unit.places]
        if unit.request.given is None and model.grammar.script.search("".join(unit.piece.words)):
            found = _likely_places(unit, odds[number], min(least, _LEAST_POSITION))
        gaps += [Gap(number, position) for position, _, _ in found]
        places += found
    classes, guesses = model.stage.network.classes, reader.pronouns(gaps)
    overt = guesses.classes @ _overt_shares(classes, model.grammar)
    results: list[list[Pronoun]] = [[] for _ in batch]
    for gap, (_, offset, chance), anyone, spoken, possessive in zip(
        gaps, places, guesses.classes, overt, guesses.possessive > 0, strict=True
    ):
        given = batch[gap.line].request.given is not None
        shares = spoken / max(spoken.sum(), 1e-30) if given else anyone
        pronoun, score = classes[int(shares.argmax())], chance * float(shares.max())
        if given or score >= least:
            owns = bool(possessive) and pronoun in model.grammar.overt_pronouns
            results[gap.line].append(Pronoun(offset, pronoun, round(score, 4), owns))
    return results


def _likely_places(unit: _Unit, odds: Array, least: float) -> list[tuple[int, int, float]]:
    """The position, offset and probability of each gap that is likelier than those beside it."""
    chances = sigmoid(odds if unit.is_last else odds[:-1])  # the next sentence has the gap that they share
    padded = np.pad(chances, 1)
    peaks = (chances >= least) & (((chances > padded[:-2]) & (chances >= padded[2:])) | (chances > 0.5))
    return [
        (position, unit.piece.offsets[position], float(chances[position])) for position in peaks.nonzero()[0].tolist()
    ]


def _overt_shares(classes: Sequence[str], grammar: Grammar) -> Array:
    """A matrix that keeps the overt classes, and gives each abstract one's share to its stand-in, if it has one."""
    spoken = [name if name in grammar.overt_pronouns else grammar.persons.stand_ins.get(name) for name in classes]
    return np.array([[name == other for other in classes] for name in spoken], np.float32)
