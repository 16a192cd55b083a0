"""A multi-layer perceptron with ReLU, scored without torch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eerecover.learn.linear import Array, softmax


class Perceptron:
    """Each layer is a weight matrix, inputs by outputs, and a bias."""

    def __init__(self, layers: Sequence[tuple[Array, Array]]) -> None:
        fits = all(weights.ndim == 2 and bias.shape == weights.shape[1:] for weights, bias in layers)
        if not (layers and fits and all(low[0].shape[1] == high[0].shape[0] for low, high in pairwise(layers))):
            raise ValueError("a network's layers do not fit each other")
        self.layers = list(layers)

    def probabilities(self, inputs: Array) -> Array:
        """One distribution for each row of ``inputs``."""
        weights, bias = self.layers[0]
        sums = inputs @ weights + bias
        for weights, bias in self.layers[1:]:
            sums = np.maximum(sums, 0) @ weights + bias
        return softmax(sums)
