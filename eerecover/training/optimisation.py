"""What the networks that are trained in torch share: their first weights, their operations and the optimiser."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch.nn import functional

from eerecover.learn.arithmetic import Arithmetic, Rows, Shapes, Tensor
from eerecover.learn.linear import Array

_WARM_UP = 0.03  # the share of training in which the learning rate rises
_GAIN = 0.7  # a first weight's standard deviation, times the root of its layer's number of inputs


class TorchArithmetic(Arithmetic):
    """The operations of ``Arithmetic`` in torch, with gradients and with dropout at this rate."""

    def __init__(self, weights: Mapping[str, Tensor], dropout: float) -> None:
        super().__init__(weights)
        self._dropout = dropout

    def from_numpy(self, values: Array) -> Tensor:
        """Return a numpy array as a tensor."""
        return torch.from_numpy(values)

    def take(self, table: Tensor, rows: Rows) -> Tensor:
        """Look up each of these rows of a table."""
        return table.index_select(0, torch.from_numpy(rows.ravel())).reshape(*rows.shape, -1)

    def sum_rows(self, table: Tensor, rows: Rows) -> Tensor:
        """Look up each group of rows, and return the sum of each group."""
        return functional.embedding_bag(torch.from_numpy(rows), table, mode="sum")

    def concatenate(self, *parts: Tensor) -> Tensor:
        """Join tensors along their last axis."""
        return torch.cat(parts, dim=-1)

    def stack(self, steps: list[Tensor]) -> Tensor:
        """Join tensors along a new second axis."""
        return torch.stack(steps, dim=1)

    def tanh(self, values: Tensor) -> Tensor:
        """Return the hyperbolic tangent of each value."""
        return values.tanh()

    def relu(self, values: Tensor) -> Tensor:
        """Return the values with zero for each negative one."""
        return values.relu()

    def softmax(self, scores: Tensor) -> Tensor:
        """Return probabilities along the last axis."""
        return scores.softmax(dim=-1)

    def dropout(self, values: Tensor) -> Tensor:
        """Set a random share of the values to zero, and scale up the rest."""
        return functional.dropout(values, self._dropout)


def random_weights(shapes: Shapes, deviations: Mapping[str, float], seed: int) -> dict[str, Array]:
    """Return normally distributed weights, and biases of zero.

    A weight with no standard deviation in ``deviations`` is scaled to its number of inputs.
    """
    rng = np.random.default_rng(seed)
    weights = {}
    for name, shape in shapes.items():
        deviation = 0.0 if name.endswith(".bias") else deviations.get(name, _GAIN / math.sqrt(shape[0]))
        weights[name] = (deviation * rng.standard_normal(shape)).astype(np.float32)
    return weights


def trainable(weights: Mapping[str, Array]) -> dict[str, Tensor]:
    """Return a copy of the weights as tensors that collect gradients."""
    return {name: torch.tensor(array, requires_grad=True) for name, array in weights.items()}


def freeze_padding_row(table: Tensor) -> None:
    """Keep row 0 of a table, which stands for padding and for anything unknown, from being trained."""
    table.register_hook(lambda gradient: gradient.index_fill(0, torch.tensor([0]), 0))


def minimise(
    weights: Mapping[str, Tensor],
    losses: Iterable[tuple[float, Tensor]],
    learning_rate: float,
    weight_decay: float,
    seed: int,
) -> dict[str, Array]:
    """Take an AdamW step for each loss, and return the weights, rounded as a model file rounds them.

    Each loss comes after the share of training that is done. The learning rate rises briefly, then falls to zero.
    """
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=weight_decay, fused=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        for done, loss in losses:
            optimiser.param_groups[0]["lr"] = learning_rate * min(done / _WARM_UP, 1 - done)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return {name: tensor.detach().half().float().cpu().numpy() for name, tensor in weights.items()}
