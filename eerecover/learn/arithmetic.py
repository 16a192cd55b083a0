"""The array operations of our small networks, so that each network is written only once.

Training needs torch, for its gradients. Recovery must not import torch, which is optional and slow to load. So a
network's forward pass takes an ``ops`` argument and calls that wherever numpy and torch differ. Recovery passes
``Arithmetic``, which uses numpy. Training passes ``training.optimisation.TorchArithmetic``. Operators such as ``+`` and
``@``, slices and ``reshape`` are the same in both libraries, and are used directly.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.learn.linear import Array, softmax

Tensor = Any  # an array of numpy or of torch
Rows = NDArray[np.intp]  # row numbers of a table
Shapes = dict[str, tuple[int, ...]]  # the shape of each of a network's weights, by name
MASKED = -1e4  # added to a score, it leaves no probability after a softmax


def with_biases(layers: Shapes) -> Shapes:
    """Return the shapes of these linear layers and of their biases.

    >>> with_biases({"output": (8, 2)})
    {'output': (8, 2), 'output.bias': (2,)}
    """
    return layers | {f"{name}.bias": shape[1:] for name, shape in layers.items()}


class Arithmetic:
    """A network's weights, with the numpy form of each operation that torch spells differently."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        """Apply the linear layer of this name."""
        # numpy would multiply a stack of matrices one by one.
        sums = (inputs.reshape(-1, inputs.shape[-1]) @ self.weights[name]).reshape(*inputs.shape[:-1], -1)
        sums += self.weights[f"{name}.bias"]
        return sums

    def from_numpy(self, values: Array) -> Tensor:
        """Return a numpy array as an array of this library."""
        return values

    def take(self, table: Tensor, rows: Rows) -> Tensor:
        """Look up each of these rows of a table."""
        return table.take(rows, axis=0)

    def sum_rows(self, table: Tensor, rows: Rows) -> Tensor:
        """Look up each group of rows, and return the sum of each group."""
        return table.take(rows.T, axis=0).sum(axis=0)

    def concatenate(self, *parts: Tensor) -> Tensor:
        """Join arrays along their last axis."""
        return np.concatenate(parts, axis=-1)

    def stack(self, steps: list[Tensor]) -> Tensor:
        """Join arrays along a new second axis."""
        return np.stack(steps, axis=1)

    def tanh(self, values: Tensor) -> Tensor:
        """Return the hyperbolic tangent of each value."""
        return np.tanh(values)

    def relu(self, values: Tensor) -> Tensor:
        """Return the values with zero for each negative one. The input may be overwritten."""
        return np.maximum(values, 0, out=values)

    def softmax(self, scores: Tensor) -> Tensor:
        """Return probabilities along the last axis."""
        return softmax(scores)

    def dropout(self, values: Tensor) -> Tensor:
        """Return the values as they are, since only training drops any."""
        return values
