"""The ZPSNN ranker of antecedents (Yin et al. 2016), with the recovered pronoun as an input (Zhang et al. 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eerecover.errors import ModelError
from eerecover.learn.arithmetic import MASKED, Arithmetic, Rows, Shapes, Tensor, with_biases
from eerecover.learn.linear import Array
from eerecover.pronouns.resolver.problem import CONTEXT_WORDS, NOTHING, Phrase, PhraseWords, Problem
from eerecover.pronouns.vectors import WordVectors

_WIDTH = 32
_LSTM_WIDTH = 4 * _WIDTH  # the new content, and the forget, input and output gates
_PHRASE_WORDS = len(PhraseWords._fields)
_PROBLEMS_AT_ONCE = 128


def shapes(dimensions: int, features: int) -> Shapes:
    """Return the shape of each weight of a resolver with word vectors of this width and so many features."""
    layers: Shapes = {
        "left": (dimensions + _WIDTH, _LSTM_WIDTH),
        "right": (dimensions + _WIDTH, _LSTM_WIDTH),
        "gap": (2 * _WIDTH + dimensions, _WIDTH),
        "local": (_PHRASE_WORDS * dimensions, _WIDTH),
        "forward": (2 * _WIDTH, _LSTM_WIDTH),
        "backward": (2 * _WIDTH, _LSTM_WIDTH),
        "hidden": (6 * _WIDTH, _WIDTH),
        "output": (_WIDTH, 1),
    }
    # A feature's first column is added straight to the score, and the rest go into the hidden layer.
    return {"features": (features + 1, _WIDTH + 1), **with_biases(layers)}


class EncodedProblems(NamedTuple):
    """Problems as rows of the word vectors and of the features, padded with 0."""

    left: Rows
    right: Rows  # from the far end towards the gap
    pronouns: Rows
    phrases: Rows
    features: Rows
    exists: Array  # 1 for each choice, and 0 for padding


@dataclass(frozen=True)
class Resolver:
    """A trained ranker: its weights, and the words and features that their rows stand for."""

    vectors: WordVectors
    features: Sequence[str]
    weights: dict[str, Array]

    def __post_init__(self) -> None:
        wanted = shapes(self.vectors.matrix.shape[1], len(self.features))
        if {name: array.shape for name, array in self.weights.items()} != wanted:
            raise ModelError("the resolver does not fit its words and features")

    @cached_property
    def _feature_rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features, 1)}

    def resolve(
        self, problems: Sequence[Problem], pronouns: Sequence[str | None], anaphoric: bool = False
    ) -> list[Phrase | str]:
        """Return each problem's best referent. If ``anaphoric``, that is ``NOTHING`` only where there is no other."""
        referents = []
        for start in range(0, len(problems), _PROBLEMS_AT_ONCE):
            part = slice(start, start + _PROBLEMS_AT_ONCE)
            scores = self.scores(self.encode(problems[part], pronouns[part]), Arithmetic(self.weights))
            for problem, row in zip(problems[part], scores.tolist(), strict=True):
                referents.append(_best_referent(problem, row, anaphoric))
        return referents

    def encode(self, problems: Sequence[Problem], pronouns: Sequence[str | None]) -> EncodedProblems:
        """Return the problems, each with its recovered pronoun, as arrays."""
        count = len(problems)
        max_choices = max(len(problem.choices) for problem in problems)
        max_features = max(len(choice.features) for problem in problems for choice in problem.choices)
        encoded = EncodedProblems(
            left=np.zeros((count, CONTEXT_WORDS), np.intp),
            right=np.zeros((count, CONTEXT_WORDS), np.intp),
            pronouns=np.array([self.vectors.rows.get(pronoun or "", 0) for pronoun in pronouns], np.intp),
            phrases=np.zeros((count, max_choices, _PHRASE_WORDS), np.intp),
            features=np.zeros((count, max_choices, max_features), np.intp),
            exists=np.zeros((count, max_choices, 1), np.float32),
        )
        word_row = self.vectors.row
        for number, problem in enumerate(problems):
            encoded.left[number, CONTEXT_WORDS - len(problem.left) :] = list(map(word_row, problem.left))
            encoded.right[number, CONTEXT_WORDS - len(problem.right) :] = list(map(word_row, problem.right[::-1]))
            encoded.exists[number, : len(problem.choices)] = 1
            for rank, choice in enumerate(problem.choices):
                rows = [self._feature_rows.get(feature, 0) for feature in choice.features]
                encoded.features[number, rank, : len(rows)] = rows
                if isinstance(choice.referent, Phrase):
                    encoded.phrases[number, rank] = list(map(word_row, choice.referent.words))
        return encoded

    def scores(self, inputs: EncodedProblems, ops: Arithmetic) -> Tensor:
        """Return a score for each choice of each problem. Padding scores far below the rest."""

        def embed(rows: Rows) -> Tensor:
            return ops.dropout(ops.from_numpy(self.vectors.matrix[rows]))

        count, choices, max_features = inputs.features.shape
        # The zero pronoun: the words on each side, read towards the gap, and the recovered pronoun.
        left = _lstm(ops, "left", embed(inputs.left))[-1]
        right = _lstm(ops, "right", embed(inputs.right))[-1]
        gap = ops.tanh(ops.linear("gap", ops.concatenate(left, right, embed(inputs.pronouns))))
        gap = ops.take(gap, np.repeat(np.arange(count)[:, None], choices, axis=1))  # a copy for each choice

        # Each choice: by its features, by its own words, and among the other choices.
        features = ops.sum_rows(ops.weights["features"], inputs.features.reshape(-1, max_features))
        features = features.reshape(count, choices, -1)
        local = ops.tanh(ops.linear("local", embed(inputs.phrases).reshape(count, choices, -1)))
        exists = ops.from_numpy(inputs.exists)
        forward = ops.stack(_lstm(ops, "forward", local, exists))
        backward = ops.stack(_lstm(ops, "backward", local, exists, backward=True))

        joined = ops.concatenate(gap, local, gap * local, forward, backward, features[..., 1:])
        hidden = ops.tanh(ops.linear("hidden", ops.dropout(joined)))
        return (ops.linear("output", hidden) + features[..., :1] + (1 - exists) * MASKED)[..., 0]


def _best_referent(problem: Problem, scores: list[float], anaphoric: bool) -> Phrase | str:
    """Decide by the scores alone whether there is an antecedent, and then with the priors which it is."""
    scored = list(zip(scores, problem.choices, strict=False))
    _, best = max(scored, key=lambda pair: pair[0])
    antecedents = [(score + choice.prior, choice) for score, choice in scored if choice.referent != NOTHING]
    if not antecedents or (best.referent == NOTHING and not anaphoric):
        return NOTHING
    _, best = max(antecedents, key=lambda pair: pair[0])
    return best.referent


def _lstm(ops: Arithmetic, name: str, inputs: Tensor, exists: Tensor = None, backward: bool = False) -> list[Tensor]:
    """Return an LSTM's state at each step along the second axis. It stays zero over steps that do not exist."""
    state = cell = ops.from_numpy(np.zeros((len(inputs), _WIDTH), np.float32))
    steps = range(inputs.shape[1])
    states = []
    for step in reversed(steps) if backward else steps:
        sums = ops.linear(name, ops.concatenate(inputs[:, step], state))
        gates = (1 + ops.tanh(sums[:, _WIDTH:] / 2)) / 2  # the logistic function
        forget_gate = gates[:, :_WIDTH]
        input_gate = gates[:, _WIDTH : 2 * _WIDTH]
        output_gate = gates[:, 2 * _WIDTH :]
        cell = forget_gate * cell + input_gate * ops.tanh(sums[:, :_WIDTH])
        if exists is not None:
            cell = cell * exists[:, step]
        state = output_gate * ops.tanh(cell)
        states.append(state)
    return states[::-1] if backward else states
