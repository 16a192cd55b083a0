"""Logistic regression over string features, scored without scikit-learn."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from eerecover.errors import ModelError

Array = NDArray[np.float32]
_TINY = 1e-6
_CERTAIN = 8.0  # the log odds of a classifier that only ever saw one answer


def softmax(scores: Array) -> Array:
    """Return probabilities along the last axis."""
    exponents = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = exponents / exponents.sum(axis=-1, keepdims=True)
    return probabilities


def log_softmax(scores: Array) -> Array:
    """Return log probabilities along the last axis."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    logarithms: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms


def sigmoid(odds: Array) -> Array:
    """Return probabilities from log odds."""
    probabilities: Array = (1 + np.tanh(odds / 2)) / 2
    return probabilities


def log_odds(probability: float) -> float:
    """Return the log odds of a probability, short of infinity."""
    return math.log(max(probability, _TINY) / max(1 - probability, _TINY))


class LinearModel:
    """A classifier with a weight for each feature and label. Features that training never saw count for nothing."""

    def __init__(self, labels: Sequence[str], features: Sequence[str], weights: Array, bias: Array) -> None:
        if weights.shape != (len(features), len(labels)) or bias.shape != (len(labels),) or not labels:
            raise ModelError("a classifier's weights do not fit its features and labels")
        self.labels = list(labels)
        self.features = features
        self.weights = weights
        self.bias = bias

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.features, range(len(self.features)), strict=True))

    def distribution(self, features: list[str]) -> dict[str, float]:
        """Return the probability of each label."""
        if len(self.labels) == 1:
            return {self.labels[0]: 1.0}
        rows = [row for row in map(self._rows.get, features) if row is not None]
        scores = (np.add.reduce(self.weights.take(rows, axis=0)) + self.bias).tolist()
        highest = max(scores)
        exponents = [math.exp(score - highest) for score in scores]
        total = sum(exponents)
        return {label: exponent / total for label, exponent in zip(self.labels, exponents, strict=True)}


class BinaryModel:
    """A classifier that answers yes or no. It keeps its weights in a dictionary, which is faster than an array."""

    def __init__(self, features: Sequence[str], weights: Array, bias: float) -> None:
        if weights.shape != (len(features),):
            raise ModelError("a classifier's weights do not fit its features")
        self._features = features
        self._array = weights
        self.bias = bias

    @cached_property
    def weights(self) -> dict[str, float]:
        """By feature. It is built on first use, since a short run needs few of a model's classifiers."""
        return dict(zip(self._features, self._array.tolist(), strict=True))

    def probability(self, features: list[str]) -> float:
        """Return the probability of yes."""
        score = sum(map(self.weights.get, features, repeat(0.0)), self.bias)
        return 0.5 + 0.5 * math.tanh(score / 2)


def constant_model(answer: bool) -> BinaryModel:
    """Return a classifier that gives one answer whatever the features."""
    return BinaryModel([], np.zeros(0, np.float32), _CERTAIN if answer else -_CERTAIN)
