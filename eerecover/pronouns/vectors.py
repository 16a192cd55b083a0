"""Pre-trained word vectors."""

from collections.abc import Sequence

from eerecover.errors import ModelError
from eerecover.learn.linear import Array


class WordVectors:
    """Commonest words first. Row 0 is zero, and stands for a sentence's edge and for unknown words."""

    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        if matrix.ndim != 2 or len(matrix) != len(words) + 1:
            raise ModelError("the word vectors do not fit their words")
        self.words = words
        self.matrix = matrix
        self.rows = {word: row for row, word in enumerate(words, 1)}

    def row(self, word: str) -> int:
        """Chinese compounds are mostly headed on the right, so an unknown word falls back on its end."""
        find = self.rows.get
        return find(word) or find(word[-2:]) or find(word[-1:], 0)
