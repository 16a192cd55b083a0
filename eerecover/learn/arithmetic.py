"""Lets a network's arithmetic be written once: numpy runs it, and torch trains it through a subclass."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.learn.linear import Array, softmax

Tensor = Any  # an array of numpy or of torch
Rows = NDArray[np.intp]
Shapes = dict[str, tuple[int, ...]]


def with_biases(layers: Shapes) -> Shapes:
    return layers | {f"{name}.bias": shape[1:] for name, shape in layers.items()}


class Arithmetic:
    """The few operations that numpy and torch spell differently, and a network's weights."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights

    def layer(self, name: str, inputs: Tensor) -> Tensor:
        sums = inputs @ self.weights[name]
        sums += self.weights[f"{name}.bias"]
        return sums

    def tanh(self, values: Tensor) -> Tensor:
        return np.tanh(values)

    def stack(self, steps: list[Tensor]) -> Tensor:
        """Along a new second axis."""
        return np.stack(steps, axis=1)

    def array(self, values: Array) -> Tensor:
        return values

    def take(self, table: Tensor, rows: Rows) -> Tensor:
        return table.take(rows, axis=0)

    def bag(self, table: Tensor, rows: Rows) -> Tensor:
        """The sum of each group of rows."""
        return table.take(rows.T, axis=0).sum(axis=0)

    def join(self, *parts: Tensor) -> Tensor:
        return np.concatenate(parts, axis=-1)

    def relu(self, values: Tensor) -> Tensor:
        return np.maximum(values, 0, out=values)

    def softmax(self, scores: Tensor) -> Tensor:
        return softmax(scores)

    def dropout(self, values: Tensor) -> Tensor:
        return values
