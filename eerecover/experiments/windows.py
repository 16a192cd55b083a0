"""A labelled corpus as Zhang et al. see it: split 3:1:1, with a window of words around every gap."""

import random
from collections.abc import Callable, Sequence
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

WIDEST = 5  # words on each side
TASKS = ("position", "pronoun")
_SHORTEST_PART = 40  # lines; longer documents are split in parts of this size when there are too few to share out


class Instances(NamedTuple):
    """Gaps, each with its window of word numbers, and its answer."""

    gaps: list[tuple[Line, int]]
    windows: Rows
    answers: Rows

    def select(self, rows: Rows) -> "Instances":
        return Instances([self.gaps[row] for row in rows], self.windows[rows], self.answers[rows])


class Split:
    """``every`` has all the gaps of each part, where answer 0 is no pronoun and the others count the classes from 1."""

    def __init__(
        self,
        lessons: Sequence[LabelledDocument],
        test: Sequence[LabelledDocument],
        grammar: Grammar,
        vectors: WordVectors,
        seed: int,
    ) -> None:
        """With ``test`` given, ``lessons`` are split 3:1 for training and tuning."""
        self._grammar, self._vectors, self._seed = grammar, vectors, seed
        self._persons = Vocabulary(vectors, "", [], grammar.persons).persons
        self.words = {"": 0}
        documents = [lesson.lines for lesson in lessons]
        if len(documents) < 10:
            documents = [
                lines[at : at + _SHORTEST_PART] for lines in documents for at in range(0, len(lines), _SHORTEST_PART)
            ]
        shuffled = [LabelledDocument(lines) for lines in random.Random(seed).sample(documents, len(documents))]
        turns = ["train", "dev", "train", "train"] if test else ["train", "dev", "test", "train", "train"]
        parts = {name: [d for n, d in enumerate(shuffled) if turns[n % len(turns)] == name] for name in turns}
        self.every = {name: self._gaps(part) for name, part in ({"test": test} | parts).items()}
        for name, part in self.every.items():
            if len(set(part.answers.tolist()) - {0}) < (2 if name == "train" else 1):
                raise InputError(
                    f"the {name} part has too few pronoun labels; give more documents with *pro*:我 or <我>_S"
                )

    def _gaps(self, lessons: Sequence[LabelledDocument]) -> Instances:
        gaps, windows, answers = [], [], []
        for lesson in lessons:
            line = None
            for words, speaker, labels in lesson.lines:
                line = Line(words, speaker, line, self._persons)
                padded = [*[0] * WIDEST, *(self.words.setdefault(w, len(self.words)) for w in words), *[0] * WIDEST]
                found = {label.position: 1 + self._grammar.pronouns.index(label.pronoun) for label in labels}
                for position in range(len(words) + 1):
                    gaps.append((line, position))
                    windows.append(padded[position : position + 2 * WIDEST])
                    answers.append(found.get(position, 0))
        return Instances(gaps, np.array(windows, np.intp), np.array(answers, np.intp))

    def instances(self, task: str, part: str, most: int | None = None) -> Instances:
        """For positions, the gaps with a pronoun and as many others, drawn at random. At most ``most`` of them."""
        every, chance = self.every[part], np.random.default_rng(self._seed)
        rows = every.answers.nonzero()[0]
        if task == "position":
            rows = np.append(rows, chance.permutation((every.answers == 0).nonzero()[0])[: len(rows)])
        chosen = every.select(chance.permutation(rows)[:most])
        return chosen._replace(answers=chosen.answers.clip(0, 1) if task == "position" else chosen.answers - 1)

    def encoder(self, dimensions: int, window: int) -> Callable[[Rows], Array]:
        """From windows to concatenated vectors: the pre-trained ones' main axes, then random ones if need be."""
        known = self._vectors.matrix[[self._vectors.row(word) for word in self.words]]
        known = known @ np.linalg.eigh(known.T @ known)[1][:, ::-1][:, :dimensions]
        extra = np.random.default_rng(self._seed).normal(0, 0.05, (len(known), dimensions - known.shape[1]))
        matrix = (4 * np.hstack([known, extra])).astype(np.float32)
        return lambda windows: matrix[narrow(windows, window)].reshape(len(windows), -1)

    def cues(self, instances: Instances) -> list[list[str]]:
        return [word_cues(line, position, self._grammar.persons) for line, position in instances.gaps]


def narrow(windows: Rows, window: int) -> Rows:
    return windows[:, WIDEST - window : WIDEST + window]
