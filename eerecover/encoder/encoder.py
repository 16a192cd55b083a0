"""The encoder as the rest of the package uses it, whichever network it has."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from eerecover.encoder.characters import PICTURE, FoldingTable
from eerecover.encoder.evidence import Evidence, PieceScores
from eerecover.encoder.schema import Labels
from eerecover.errors import ModelError
from eerecover.io.writer import unescape
from eerecover.learn.linear import Array
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon

MAX_PIECE = 200  # characters that are read at once; the networks have learnt from no longer sentences
PAUSE = "，"
_MAX_WORD = 12  # characters; a longer word, such as an address, is read without its middle


class Network(Protocol):
    """The three steps of ``heads.py``, on one sentence."""

    def read_characters(self, text: str) -> tuple[Array, Array]:
        """Return the states of folded text, and the score of each fence as a boundary of words."""

    def read_words(self, states: Array, first: list[int], last: list[int]) -> tuple[Array, Array, Array, Array]:
        """Return the scores of tags, gaps and spans, and the fences, given the states of each word's ends."""

    def label_spans(self, fences: Array, starts: list[int], ends: list[int]) -> Array:
        """Return the scores of the phrase labels, in a row for each span."""


class CharacterScores(NamedTuple):
    """What the network makes of a piece of text before it has been divided into words."""

    states: Array
    boundaries: Array


class Encoder:
    """Reads words or characters, and gives scores."""

    def __init__(self, network: Network, labels: Labels, grammar: Grammar, lexicon: Lexicon) -> None:
        self.network = network
        self.labels = labels
        self.grammar = grammar
        self._folding = FoldingTable(lexicon.simplification)

    def spell(self, word: str) -> str:
        """Return a word as the networks read it. They have met no emoji, which mostly stand where a pause is."""
        word = word.translate(self._folding)
        if not word.strip(PICTURE):
            return PAUSE
        return word if len(word) <= _MAX_WORD else word[: _MAX_WORD // 2] + word[-_MAX_WORD // 2 :]

    def read(self, words: Sequence[str]) -> Evidence:
        """Return the evidence for the words of a tree. A long sentence is read in pieces that end at commas."""
        spelt = [self.spell(unescape(word)) for word in words]
        pieces = [self.read_words(self.read_characters("".join(piece)), piece) for piece in self._pieces(spelt)]
        return Evidence(pieces, self.labels)

    def read_characters(self, text: str) -> CharacterScores:
        """Return the scores of at most ``MAX_PIECE`` characters, which ``spell`` has given."""
        for pattern, character in self.grammar.respellings:
            text = pattern.sub(character, text)
        scores = CharacterScores(*self.network.read_characters(text))
        _check_shape(scores.boundaries, len(text) + 1)
        return scores

    def read_words(self, characters: CharacterScores, words: Sequence[str]) -> PieceScores:
        """Return the scores of the words that these characters are divided into."""
        ends = list(accumulate(map(len, words)))
        first, last = [0, 1, *(end + 1 for end in ends)], [0, *ends, ends[-1] + 1]
        outer_states = characters.states[0].take(np.array([first[1:-1], last[1:-1]]).T, axis=0).reshape(len(words), -1)
        scores = PieceScores(*self.network.read_words(characters.states, first, last), outer_states)
        _check_shape(scores.tags, len(words), len(self.labels.tags))
        _check_shape(scores.gaps, len(words) + 1, len(self.labels.gaps))
        _check_shape(scores.spans, len(words) + 1, len(words) + 1)
        return scores

    def label_spans(self, scores: PieceScores, starts: list[int], ends: list[int]) -> Array:
        """Return the scores of the phrase labels, in a row for each of a piece's spans."""
        rows = self.network.label_spans(scores.fences, starts, ends)
        _check_shape(rows, len(starts), len(self.labels.phrases))
        return rows

    def _pieces(self, words: list[str]) -> Iterator[list[str]]:
        """Yield the words in runs that fit the network, each up to the last comma that it has room for."""
        start = after_comma = size = 0
        for position, word in enumerate(words):
            while size + len(word) > MAX_PIECE:
                end = after_comma if after_comma > start else position
                yield words[start:end]
                start, size = end, sum(map(len, words[end:position]))
            size += len(word)
            if word in self.grammar.commas:
                after_comma = position + 1
        yield words[start:]


def _check_shape(scores: Array, *shape: int) -> None:
    """Refuse scores that do not fit the labels that the model's file gave with the network."""
    if scores.shape != shape:
        raise ModelError(
            "the model's encoder does not fit its labels; copy the model again, or install eerecover again"
        )
