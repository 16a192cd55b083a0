"""The student's input: for each character, itself and what jieba's dictionary says of the word that it is in.

The dictionary knows far more words than the student could meet in training. It is only evidence: the student finds the
words itself.
"""

import numpy as np
from numpy.typing import NDArray

from eerecover.encoder.schema import StudentVocabulary

UNKNOWN, START, END = range(3)  # the first rows of each table of vectors
RESERVED = 3
PLACES = 4  # in a word: alone, first, inside, last


def dictionary_words(text: str) -> list[tuple[str, str]]:
    """Return folded text as jieba's words, each with its word class."""
    import rjieba  # it loads its dictionary, which a model with no encoder does not need

    words: list[tuple[str, str]] = rjieba.tag(text)
    return words


class InputTable:
    """Looks up the rows of the student's three tables of vectors."""

    def __init__(self, vocabulary: StudentVocabulary) -> None:
        self._characters = {character: row for row, character in enumerate(vocabulary.characters, RESERVED)}
        self._words = {word: row for row, word in enumerate(vocabulary.words, RESERVED)}
        self._classes = {name: row for row, name in enumerate(vocabulary.word_classes, RESERVED)}

    def rows(self, text: str) -> NDArray[np.int64]:
        """Return the rows of the character, of its word, and of its place in a word of that class, for each state."""
        rows = [(START, START, START * PLACES)]
        for word, word_class in dictionary_words(text):
            word_row, class_row = self._words.get(word, UNKNOWN), self._classes.get(word_class, UNKNOWN) * PLACES
            places = [0] if len(word) == 1 else [1, *[2] * (len(word) - 2), 3]
            for character, place in zip(word, places, strict=True):
                rows.append((self._characters.get(character, UNKNOWN), word_row, class_row + place))
        rows.append((END, END, END * PLACES))
        return np.array(rows, dtype=np.int64)
