"""From a sentence's characters to its words, in pieces that fit the chart (Kong & Zhou 5.2)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex

from eerecover.encoder.encoder import MAX_PIECE, PAUSE, CharacterScores, Encoder
from eerecover.encoder.evidence import Evidence, PieceScores
from eerecover.io.reader import RawSentence
from eerecover.text.segmentation import spaces_divide_clauses

# An atom is never divided: an address, a run of letters and digits, a repeated dash, or one character as a reader
# sees it, with its accents or the parts of its emoji.
_LETTER = r"(?:[\p{Latin}\p{Greek}\p{Cyrillic}\p{Nd}]\p{M}*+)"
_ATOM = regex.compile(
    r"(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]*[\w/#=&%+-](?<=[!-~])"
    rf"|{_LETTER}++(?:(?:[.'_@+-]|(?<=\d)[,:．](?=\d)){_LETTER}++)*+(?:[%％]|(?:\+\+|#)(?!\w(?<=[!-~])))?"
    r"|—++|…++|\.{3,}+|(?=\S)\X"
)
_NOT_SPACE = re.compile(r"\S+")
# These are words by themselves, whatever the encoder thinks.
_STANDS_ALONE = regex.compile(
    r"[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Extended_Pictographic}\p{Regional_Indicator}，。！？；：、]"
)
_MIN_PIECE = MAX_PIECE // 5  # characters before a cut, so that no character is read more than a few times
_CLAUSE_ENDS = "；。！？"  # beside the commas, in the encoder's spelling
_SURE_END_SCORE = 2.0  # of ends that are this likely the last is taken, so that little is read twice
_STOP = "。"


class Atom(NamedTuple):
    """Characters of the sentence that stay in one word. One with none is a space that is read as a comma."""

    start: int
    end: int
    spelling: str  # as the encoder reads them
    starts_word: bool | None  # None if that is for the encoder to say


class ParsedPiece(NamedTuple):
    """Words that the encoder has read together, each as its start and end in the sentence."""

    offsets: list[tuple[int, int]]
    scores: PieceScores

    def without_spaces(self) -> "ParsedPiece":
        """Return the piece without the spaces that were read as commas. The gaps on their two sides become one."""
        words = [number for number, (start, end) in enumerate(self.offsets) if start < end]
        if len(words) == len(self.offsets):
            return self
        tags, gaps, spans, fences, states = self.scores
        firsts = [0, *(word + 1 for word in words)]
        spans = np.maximum.reduceat(np.maximum.reduceat(spans, firsts, axis=0), firsts, axis=1)
        scores = PieceScores(tags[words], np.maximum.reduceat(gaps, firsts), spans, fences[firsts], states[words])
        return ParsedPiece([self.offsets[word] for word in words], scores)


def read_in_pieces(sentence: RawSentence, encoder: Encoder) -> Iterator[ParsedPiece]:
    """Yield the words of a sentence with their scores."""
    atoms = list(_atoms(sentence, encoder))
    done = 0
    while done < len(atoms):
        if atoms[done].start == atoms[done].end:  # no piece starts with a space
            done += 1
        piece = _as_many_as_fit(atoms, done)
        if done + len(piece) < len(atoms):
            piece = _up_to_best_cut(piece, encoder)
        yield _read(piece, encoder)
        done += len(piece)


def _atoms(sentence: RawSentence, encoder: Encoder) -> Iterator[Atom]:
    """Yield the atoms of a sentence. In chat and subtitles, a space between Chinese characters stands for a comma."""
    text, marks = sentence.text, sentence.marks
    is_chinese, has_pauses = encoder.grammar.script.match, spaces_divide_clauses(text, encoder.grammar)
    previous = ""
    for run in _NOT_SPACE.finditer(text):
        if sentence.segmented:
            yield Atom(run.start(), run.end(), encoder.spell(run[0]), True)
            continue
        if has_pauses and is_chinese(previous[-1:]) and is_chinese(run[0]):
            yield Atom(run.start(), run.start(), PAUSE, True)
        previous = run[0]
        inner_marks = marks[bisect_right(marks, run.start()) : bisect_left(marks, run.end())]
        for start, end in pairwise([run.start(), *inner_marks, run.end()]):
            yield from _atoms_between(text, start, end, encoder)


def _atoms_between(text: str, start: int, end: int, encoder: Encoder) -> Iterator[Atom]:
    """Yield the atoms between two boundaries of words."""
    follows_boundary = True
    for found in _ATOM.finditer(text, start, end):
        stands_alone = _STANDS_ALONE.match(found[0]) is not None
        yield Atom(found.start(), found.end(), encoder.spell(found[0]), follows_boundary or stands_alone or None)
        follows_boundary = stands_alone


def _as_many_as_fit(atoms: list[Atom], start: int) -> list[Atom]:
    """Return the atoms from ``start`` on that the encoder can read at once."""
    size = 0
    for end in range(start, len(atoms)):
        size += len(atoms[end].spelling)
        if size > MAX_PIECE:
            return atoms[start:end]
    return atoms[start:]


def _up_to_best_cut(atoms: list[Atom], encoder: Encoder) -> list[Atom]:
    """Return the atoms up to the likeliest end of a sentence.

    Text with no comma is cut where the encoder's phrases are fewest, and never in a word.
    """
    offsets, scores = _read(atoms, encoder)
    evidence = Evidence([scores], encoder.labels)
    place_of = {(atom.end, atom.start == atom.end): place for place, atom in enumerate(atoms)}
    sizes = list(accumulate(len(atom.spelling) for atom in atoms))
    marks: dict[int, float] = {}
    others: dict[int, float] = {}
    for word, (start, end) in enumerate(offsets):
        place = place_of[end, start == end]  # of the word's last atom
        if sizes[place] < _MIN_PIECE:
            continue
        if atoms[place].spelling in encoder.grammar.commas:
            marks[place] = evidence.of_comma(word)
        elif atoms[place].spelling in _CLAUSE_ENDS:
            marks[place] = _SURE_END_SCORE
        elif word + 1 < len(offsets):  # the last word may have been cut short
            others[place] = -float(scores.spans[: word + 1, word + 2 :].clip(min=0).sum())
    if marks:
        return atoms[: max(marks, key=lambda place: (min(marks[place], _SURE_END_SCORE), place)) + 1]
    return atoms[: max(reversed(others), key=others.__getitem__, default=len(atoms)) + 1]


def _read(atoms: Sequence[Atom], encoder: Encoder) -> ParsedPiece:
    """Return the atoms joined into words, with the words' scores. A comma at their end is read as a full stop."""
    if atoms[-1].spelling == PAUSE:
        atoms = [*atoms[:-1], atoms[-1]._replace(spelling=_STOP)]
    characters = encoder.read_characters("".join(atom.spelling for atom in atoms))
    words = _words(atoms, characters)
    scores = encoder.read_words(characters, ["".join(atom.spelling for atom in word) for word in words])
    return ParsedPiece([(word[0].start, word[-1].end) for word in words], scores)


def _words(atoms: Sequence[Atom], characters: CharacterScores) -> list[list[Atom]]:
    words: list[list[Atom]] = []
    fence = 0
    for atom in atoms:
        if not words or atom.starts_word or characters.boundaries[fence] > 0:
            words.append([])
        words[-1].append(atom)
        fence += len(atom.spelling)
    return words
