"""Pre-trained word vectors."""

from collections.abc import Sequence

from eerecover.errors import ModelError
from eerecover.learn.linear import Array


class WordVectors:
    """A vector for each word, commonest first. Row 0 is zero, and stands for a sentence's edge and unknown words."""

    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        if matrix.ndim != 2 or len(matrix) != len(words) + 1:
            raise ModelError("the word vectors do not fit their words")
        self.words = words
        self.matrix = matrix
        self.rows = {word: row for row, word in enumerate(words, 1)}

    def row(self, word: str) -> int:
        """Return a word's row or, since Chinese compounds are mostly headed on the right, the row of its end."""
        return self.rows.get(word) or self.rows.get(word[-2:]) or self.rows.get(word[-1:], 0)
