"""The student's input: for each character, itself and what jieba's dictionary says of the word that it is in.

The dictionary knows far more words than the student could meet in training. It is only evidence: the student finds the
words itself.
"""

from itertools import repeat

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
        tagged = dictionary_words(text)
        rows = np.empty((3, len(text) + 2), np.int64)
        rows[0] = [START, *map(self._characters.get, text, repeat(UNKNOWN)), END]
        words, places = [START], [START * PLACES]
        for word, word_class in tagged:
            words += [self._words.get(word, UNKNOWN)] * len(word)
            alone = self._classes.get(word_class, UNKNOWN) * PLACES
            places += (alone,) if len(word) == 1 else (alone + 1, *[alone + 2] * (len(word) - 2), alone + 3)
        rows[1], rows[2] = [*words, END], [*places, END * PLACES]
        return rows.T.copy()
