"""A labelled corpus as Zhang et al. see it: split 3:1:1, with a window of words around every gap."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from eerecover.errors import InputError
from eerecover.learn.arithmetic import Rows
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import Line, word_cues
from eerecover.pronouns.nrm.inputs import Vocabulary
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.training.pronoun_data import LabelledDocument

TASKS = ("position", "pronoun")
_MAX_WINDOW = 5  # words on each side
_MIN_DOCUMENTS = 10  # with fewer to share out among the parts, they are cut into pieces
_PIECE_LINES = 40
_PADDING_DEVIATION = 0.05  # of the random dimensions that fill up a vector
_VECTOR_SCALE = 4


class GapInstances(NamedTuple):
    """Gaps, each with its window of word numbers, and its answer."""

    gaps: list[tuple[Line, int]]
    windows: Rows
    answers: Rows

    def select(self, rows: Rows) -> "GapInstances":
        """Return the instances with these numbers."""
        return GapInstances([self.gaps[row] for row in rows], self.windows[rows], self.answers[rows])


class Split:
    """The train, dev and test parts of a corpus with pronoun labels.

    ``all_gaps`` has the gaps of each part, where answer 0 is no pronoun and the others count the classes from 1.
    """

    def __init__(
        self,
        documents: Sequence[LabelledDocument],
        test: Sequence[LabelledDocument],
        grammar: Grammar,
        vectors: WordVectors,
        seed: int,
    ) -> None:
        """Share out the documents 3:1:1 or, if a ``test`` part is given, 3:1 for training and tuning."""
        self._grammar = grammar
        self._vectors = vectors
        self._seed = seed
        self._persons = Vocabulary(vectors, "", [], grammar.persons).persons
        self.word_numbers = {"": 0}  # 0 pads a window at the ends of a line
        if len(documents) < _MIN_DOCUMENTS:
            documents = [
                LabelledDocument(document.lines[start : start + _PIECE_LINES])
                for document in documents
                for start in range(0, len(document.lines), _PIECE_LINES)
            ]
        turns = ["train", "dev", "train", "train"] if test else ["train", "dev", "test", "train", "train"]
        parts: dict[str, list[LabelledDocument]] = {"test": list(test), "train": [], "dev": []}
        for document, name in zip(random.Random(seed).sample(documents, len(documents)), cycle(turns)):
            parts[name].append(document)
        self.all_gaps = {name: self._gaps_of(part) for name, part in parts.items()}
        for name, gaps in self.all_gaps.items():
            classes = set(gaps.answers.tolist()) - {0}
            min_classes = 2 if name == "train" else 1
            if len(classes) < min_classes:
                raise InputError(
                    f"the {name} part has too few pronoun labels; give more documents with *pro*:我 or <我>_S"
                )

    def _gaps_of(self, documents: Sequence[LabelledDocument]) -> GapInstances:
        gaps, windows, answers = [], [], []
        padding = [0] * _MAX_WINDOW
        for document in documents:
            line = None
            for words, speaker, labels, _ in document.lines:
                line = Line(words, speaker, line, self._persons)
                numbers = [self.word_numbers.setdefault(word, len(self.word_numbers)) for word in words]
                padded = padding + numbers + padding
                classes = {label.position: 1 + self._grammar.pronouns.index(label.pronoun) for label in labels}
                for position in range(len(words) + 1):
                    gaps.append((line, position))
                    windows.append(padded[position : position + 2 * _MAX_WINDOW])
                    answers.append(classes.get(position, 0))
        return GapInstances(gaps, np.array(windows, np.intp), np.array(answers, np.intp))

    def instances(self, task: str, part: str, limit: int | None = None) -> GapInstances:
        """Return up to ``limit`` of the gaps with a pronoun and, for positions, as many others, in a random order."""
        gaps = self.all_gaps[part]
        rng = np.random.default_rng(self._seed)
        rows = np.flatnonzero(gaps.answers)
        if task == "position":
            unfilled = rng.permutation(np.flatnonzero(gaps.answers == 0))
            rows = np.append(rows, unfilled[: len(rows)])
        chosen = gaps.select(rng.permutation(rows)[:limit])
        return chosen._replace(answers=chosen.answers.clip(0, 1) if task == "position" else chosen.answers - 1)

    def embedder(self, dimensions: int, window: int) -> Callable[[Rows], Array]:
        """Return a function from windows to their words' vectors, joined end to end.

        A word's vector has the principal components of its pre-trained one, and then random numbers if need be.
        """
        pretrained = self._vectors.matrix[[self._vectors.row(word) for word in self.word_numbers]]
        _, axes = np.linalg.eigh(pretrained.T @ pretrained)  # the least important first
        reduced = pretrained @ axes[:, ::-1][:, :dimensions]
        missing = dimensions - reduced.shape[1]
        padding = np.random.default_rng(self._seed).normal(0, _PADDING_DEVIATION, (len(reduced), missing))
        matrix = (_VECTOR_SCALE * np.hstack([reduced, padding])).astype(np.float32)
        return lambda windows: matrix[narrow(windows, window)].reshape(len(windows), -1)

    def cues(self, instances: GapInstances) -> list[list[str]]:
        """Return the names of each gap's hand-made features."""
        return [word_cues(line, position, self._grammar.persons) for line, position in instances.gaps]


def narrow(windows: Rows, window: int) -> Rows:
    """Return the windows cut to so many words on each side of the gap."""
    return windows[:, _MAX_WINDOW - window : _MAX_WINDOW + window]
