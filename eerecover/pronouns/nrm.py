"""The generation network of the Neural Recovery Machine (Zhang et al. 3.2, 3.3), in numpy."""

from collections.abc import Sequence

import numpy as np

from eerecover.learn.linear import Array
from eerecover.learn.mlp import Perceptron
from eerecover.pronouns.context import WINDOW, Gap

INPUT_VECTORS = 2 * WINDOW + 4  # the window, the verb, the nearest subject and two bags


class WordVectors:
    """Pre-trained vectors. Row 0 is zero, and stands for the sentence's edge and for unknown words."""

    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        if matrix.ndim != 2 or len(matrix) != len(words) + 1:
            raise ValueError("the word vectors do not fit their words")
        self.words = words
        self.matrix = matrix
        self._rows = {word: row for row, word in enumerate(words, 1)}

    def encode(self, gaps: Sequence[Gap]) -> Array:
        """A row of concatenated vectors for each gap."""
        find = self._rows.get
        # Chinese compounds are mostly headed on the right, so an unknown word falls back on its end.
        rows = [find(word) or find(word[-2:]) or find(word[-1:], 0) for gap in gaps for word in gap.words]
        bags = [list(filter(None, map(find, bag))) or [0] for gap in gaps for bag in gap.bags]
        means = _sum_rows(self.matrix, bags) / np.array([len(bag) for bag in bags], dtype=np.float32)[:, None]
        return np.hstack([self.matrix[rows].reshape(len(gaps), -1), means.reshape(len(gaps), -1)])


def _sum_rows(matrix: Array, groups: list[list[int]]) -> Array:
    return np.array([np.add.reduce(matrix.take(rows, axis=0)) for rows in groups])


class GenerationNetwork:
    """Embeddings of a window, an MLP and a softmax over the classes. Each cue adds a learned row to the first layer."""

    def __init__(
        self,
        classes: Sequence[str],
        vectors: WordVectors,
        cues: Sequence[str],
        cue_weights: Array,
        perceptron: Perceptron,
    ) -> None:
        inputs, width = perceptron.layers[0][0].shape
        expected = (INPUT_VECTORS * vectors.matrix.shape[1], (len(cues), width), len(classes))
        if (inputs, cue_weights.shape, len(perceptron.layers[-1][1])) != expected:
            raise ValueError("the pronoun network does not fit its inputs and classes")
        self.classes = classes
        self.vectors = vectors
        self.cues = cues
        self.cue_weights = cue_weights
        self.perceptron = perceptron
        self._rows = {cue: row for row, cue in enumerate(cues)}

    def probabilities(self, gaps: Sequence[Gap]) -> Array:
        """A distribution over ``classes`` for each gap."""
        rows = [[row for row in map(self._rows.get, gap.cues) if row is not None] for gap in gaps]
        return self.perceptron.probabilities(self.vectors.encode(gaps), _sum_rows(self.cue_weights, rows))

    def generate(self, gaps: Sequence[Gap]) -> list[str]:
        """The likeliest class of each gap."""
        return [self.classes[best] for best in self.probabilities(gaps).argmax(axis=1).tolist()] if gaps else []
