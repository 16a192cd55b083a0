"""The ZPSNN ranker of antecedents (Yin et al. 2016), with the recovered pronoun as an input (Zhang et al. 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from eerecover.errors import ModelError
from eerecover.learn.arithmetic import MASKED, Arithmetic, Rows, Shapes, Tensor, with_biases
from eerecover.learn.linear import Array
from eerecover.pronouns.resolver.problem import CONTEXT_WORDS, NOTHING, Phrase, PhraseWords, Problem
from eerecover.pronouns.vectors import WordVectors

_WIDTH = 32
_STATE_WIDTH = 48  # to which the encoder's rows are brought
_LSTM_WIDTH = 4 * _WIDTH  # the new content, and the forget, input and output gates
_PHRASE_WORDS = len(PhraseWords._fields)
_PROBLEMS_AT_ONCE = 128


def shapes(dimensions: int, features: int, state_width: int = 0) -> Shapes:
    """Return the shape of each weight of a resolver, by the widths of its word vectors and of the encoder's rows."""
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
    if state_width:
        layers["states.phrase"] = (state_width, _STATE_WIDTH)
        layers["states.gap"] = (2 * state_width, _STATE_WIDTH)
        layers["states.hidden"] = (3 * _STATE_WIDTH, _WIDTH)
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
    gap_states: Array  # these two have no columns if the resolver reads no encoder
    phrase_states: Array


@dataclass(frozen=True)
class Resolver:
    """A trained ranker: its weights, and the words and features that their rows stand for."""

    vectors: WordVectors
    features: Sequence[str]
    weights: dict[str, Array]

    def __post_init__(self) -> None:
        wanted = shapes(self.vectors.matrix.shape[1], len(self.features), self.state_width)
        if {name: array.shape for name, array in self.weights.items()} != wanted:
            raise ModelError("the resolver does not fit its words and features")

    @cached_property
    def _feature_rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features, 1)}

    @property
    def state_width(self) -> int:
        """The width of the encoder's rows that it reads, or 0 if it reads none."""
        return self.weights["states.phrase"].size // _STATE_WIDTH if "states.phrase" in self.weights else 0

    def rank(self, problems: Sequence[Problem], pronouns: Sequence[str | None]) -> list[list[float]]:
        """Return for each problem a score for each of its choices."""
        rows = []
        for start in range(0, len(problems), _PROBLEMS_AT_ONCE):
            part = slice(start, start + _PROBLEMS_AT_ONCE)
            scores = self.scores(self.encode(problems[part], pronouns[part]), Arithmetic(self.weights))
            rows += [row[: len(problem.choices)] for problem, row in zip(problems[part], scores.tolist(), strict=True)]
        return rows

    def resolve(
        self, problems: Sequence[Problem], pronouns: Sequence[str | None], anaphoric: bool = False
    ) -> list[Phrase | str]:
        """Return each problem's best referent. If ``anaphoric``, that is ``NOTHING`` only where there is no other."""
        rows = self.rank(problems, pronouns)
        return [_best_referent(problem, row, anaphoric) for problem, row in zip(problems, rows, strict=True)]

    def encode(self, problems: Sequence[Problem], pronouns: Sequence[str | None]) -> EncodedProblems:
        """Return the problems, each with its recovered pronoun, as arrays."""
        count = len(problems)
        max_choices = max(len(problem.choices) for problem in problems)
        choices = [choice for problem in problems for choice in problem.choices]
        max_features = max(len(choice.features) for choice in choices)
        exists = np.arange(max_choices) < np.array([len(problem.choices) for problem in problems])[:, None]
        precision = np.float32 if problems[0].states is None else problems[0].states.dtype
        encoded = EncodedProblems(
            left=np.zeros((count, CONTEXT_WORDS), np.intp),
            right=np.zeros((count, CONTEXT_WORDS), np.intp),
            pronouns=np.array([self.vectors.rows.get(pronoun or "", 0) for pronoun in pronouns], np.intp),
            phrases=np.zeros((count, max_choices, _PHRASE_WORDS), np.intp),
            features=np.zeros((count, max_choices, max_features), np.intp),
            exists=exists[..., None].astype(np.float32),
            gap_states=np.zeros((count, 2 * self.state_width), precision),
            phrase_states=np.zeros((count, max_choices, self.state_width), precision),
        )
        word_row = self.vectors.row
        for number, problem in enumerate(problems):
            encoded.left[number, CONTEXT_WORDS - len(problem.left) :] = list(map(word_row, problem.left))
            encoded.right[number, CONTEXT_WORDS - len(problem.right) :] = list(map(word_row, problem.right[::-1]))
            if self.state_width and problem.states is not None:
                encoded.gap_states[number] = problem.states
        # The choices of all the problems go in at once, through masks of the cells that they fill.
        lengths, is_phrase = np.zeros(exists.shape, np.intp), exists.copy()
        lengths[exists] = [len(choice.features) for choice in choices]
        features = chain.from_iterable(choice.features for choice in choices)
        rows = np.fromiter(map(self._feature_rows.get, features, repeat(0)), np.intp)
        encoded.features[np.arange(max_features) < lengths[..., None]] = rows
        is_phrase[exists] = [isinstance(choice.referent, Phrase) for choice in choices]
        if phrases := [choice.referent for choice in choices if isinstance(choice.referent, Phrase)]:
            rows_by_words = {words: tuple(map(word_row, words)) for words in {phrase.words for phrase in phrases}}
            encoded.phrases[is_phrase] = [rows_by_words[phrase.words] for phrase in phrases]
            if self.state_width:
                encoded.phrase_states[is_phrase] = [phrase.state for phrase in phrases]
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
        hidden = ops.linear("hidden", ops.dropout(joined))
        if self.state_width:
            hidden = hidden + _match_states(inputs, ops)
        return (ops.linear("output", ops.tanh(hidden)) + features[..., :1] + (1 - exists) * MASKED)[..., 0]


def _match_states(inputs: EncodedProblems, ops: Arithmetic) -> Tensor:
    """Return what the encoder's states of a gap and of each choice add to the hidden layer."""

    def project(name: str, states: Array) -> Tensor:
        return ops.tanh(ops.linear(name, ops.dropout(ops.from_numpy(states.astype(np.float32, copy=False)))))

    phrases = project("states.phrase", inputs.phrase_states)
    gaps = project("states.gap", inputs.gap_states)[:, None] * ops.from_numpy(inputs.exists)
    return ops.linear("states.hidden", ops.dropout(ops.concatenate(gaps, phrases, gaps * phrases)))


def _best_referent(problem: Problem, scores: list[float], anaphoric: bool) -> Phrase | str:
    """Decide by the scores alone whether there is an antecedent, and then with the priors which it is."""
    scored = list(zip(scores, problem.choices, strict=True))
    _, best = max(scored, key=lambda pair: pair[0])
    antecedents = [(score + choice.prior, choice) for score, choice in scored if choice.referent is not NOTHING]
    if not antecedents or (best.referent is NOTHING and not anaphoric):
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
