"""The ZPSNN ranker of antecedents (Yin et al. 2016), with the recovered pronoun as an input (Zhang et al. 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eerecover.errors import ModelError
from eerecover.learn.arithmetic import Arithmetic, Rows, Shapes, Tensor, with_biases
from eerecover.learn.linear import Array
from eerecover.pronouns.resolver.mentions import CONTEXT_WORDS, NOTHING, Phrase, Problem
from eerecover.pronouns.vectors import WordVectors

_WIDTH = 32
_PHRASE_WORDS = 5
_AT_ONCE = 128


def shapes(dimensions: int, features: int) -> Shapes:
    layers: Shapes = {
        "left": (dimensions + _WIDTH, 4 * _WIDTH),
        "right": (dimensions + _WIDTH, 4 * _WIDTH),
        "gap": (2 * _WIDTH + dimensions, _WIDTH),
        "local": (_PHRASE_WORDS * dimensions, _WIDTH),
        "forward": (2 * _WIDTH, 4 * _WIDTH),
        "backward": (2 * _WIDTH, 4 * _WIDTH),
        "hidden": (6 * _WIDTH, _WIDTH),
        "output": (_WIDTH, 1),
    }
    return {"features": (features + 1, _WIDTH + 1), **with_biases(layers)}


class Encoded(NamedTuple):
    """Problems as rows of the vectors and of the features, padded with 0."""

    left: Rows
    right: Rows  # from the far end towards the gap
    pronouns: Rows
    phrases: Rows
    features: Rows
    exists: Array


@dataclass(frozen=True)
class Resolver:
    vectors: WordVectors
    features: Sequence[str]
    weights: dict[str, Array]

    def __post_init__(self) -> None:
        wanted = shapes(self.vectors.matrix.shape[1], len(self.features))
        if {name: array.shape for name, array in self.weights.items()} != wanted:
            raise ModelError("the resolver does not fit its words and features")

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features, 1)}

    def encode(self, problems: Sequence[Problem], pronouns: Sequence[str | None]) -> Encoded:
        row, choices = self.vectors.row, max(len(problem.choices) for problem in problems)
        most = max(len(choice.features) for problem in problems for choice in problem.choices)
        left, right = np.zeros((2, len(problems), CONTEXT_WORDS), np.intp)
        phrases = np.zeros((len(problems), choices, _PHRASE_WORDS), np.intp)
        features = np.zeros((len(problems), choices, most), np.intp)
        exists = np.zeros((len(problems), choices, 1), np.float32)
        for number, problem in enumerate(problems):
            left[number, CONTEXT_WORDS - len(problem.left) :] = list(map(row, problem.left))
            right[number, CONTEXT_WORDS - len(problem.right) :] = list(map(row, problem.right[::-1]))
            exists[number, : len(problem.choices)] = 1
            for place, (referent, found, _) in enumerate(problem.choices):
                features[number, place, : len(found)] = [self._rows.get(feature, 0) for feature in found]
                if isinstance(referent, Phrase):
                    phrases[number, place] = list(map(row, referent.words))
        spoken = np.array([self.vectors.rows.get(pronoun or "", 0) for pronoun in pronouns], np.intp)
        return Encoded(left, right, spoken, phrases, features, exists)

    def scores(self, inputs: Encoded, do: Arithmetic) -> Tensor:
        """Problems by choices. A choice that does not exist scores far below the rest."""

        def embed(rows: Rows) -> Tensor:
            return do.dropout(do.array(self.vectors.matrix[rows]))

        count, choices, most = inputs.features.shape
        sides = [_lstm(do, name, embed(rows))[-1] for name, rows in (("left", inputs.left), ("right", inputs.right))]
        gap = do.tanh(do.layer("gap", do.join(*sides, embed(inputs.pronouns))))
        gap = do.take(gap, np.repeat(np.arange(count)[:, None], choices, axis=1))
        features = do.bag(do.weights["features"], inputs.features.reshape(-1, most)).reshape(count, choices, -1)
        local = do.tanh(do.layer("local", embed(inputs.phrases).reshape(count, choices, -1)))
        exists = do.array(inputs.exists)
        among = [do.stack(_lstm(do, name, local, exists, name == "backward")) for name in ("forward", "backward")]
        hidden = do.tanh(do.layer("hidden", do.dropout(do.join(gap, local, gap * local, *among, features[..., 1:]))))
        return (do.layer("output", hidden) + features[..., :1] + (exists - 1) * 1e4)[..., 0]

    def resolve(
        self, problems: Sequence[Problem], pronouns: Sequence[str | None], anaphoric: bool = False
    ) -> list[Phrase | str]:
        """The best choice for each problem. If ``anaphoric``, that is ``NOTHING`` only where there is no other."""
        found: list[Phrase | str] = []
        for start in range(0, len(problems), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            scores = self.scores(self.encode(problems[part], pronouns[part]), Arithmetic(self.weights))
            for problem, row in zip(problems[part], scores.tolist(), strict=True):
                ranked = list(zip(row, problem.choices, strict=False))
                if anaphoric or max(ranked, key=lambda pair: pair[0])[1].referent != NOTHING:
                    _, best = max(ranked, key=lambda pair: (pair[1].referent != NOTHING, pair[0] + pair[1].prior))
                    found.append(best.referent)
                else:
                    found.append(NOTHING)
        return found


def _lstm(do: Arithmetic, name: str, inputs: Tensor, exists: Tensor = None, backward: bool = False) -> list[Tensor]:
    """The state at each step along the second axis. It stays zero over steps that do not exist."""
    state = cell = do.array(np.zeros((len(inputs), _WIDTH), np.float32))
    steps, states = range(inputs.shape[1]), []
    for step in reversed(steps) if backward else steps:
        sums = do.layer(name, do.join(inputs[:, step], state))
        gates = (1 + do.tanh(sums[:, _WIDTH:] / 2)) / 2
        cell = gates[:, :_WIDTH] * cell + gates[:, _WIDTH : 2 * _WIDTH] * do.tanh(sums[:, :_WIDTH])
        cell = cell if exists is None else cell * exists[:, step]
        state = gates[:, 2 * _WIDTH :] * do.tanh(cell)
        states.append(state)
    return states[::-1] if backward else states
