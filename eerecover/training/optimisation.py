"""What the networks that are trained in torch share."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch.nn import functional

from eerecover.learn.arithmetic import Arithmetic, Rows, Shapes, Tensor
from eerecover.learn.linear import Array

_WARM_UP = 0.03  # the share of training in which the rate rises


class TorchArithmetic(Arithmetic):
    def __init__(self, weights: Mapping[str, Tensor], dropout: float) -> None:
        super().__init__(weights)
        self._rate = dropout

    def tanh(self, values: Tensor) -> Tensor:
        return values.tanh()

    def stack(self, steps: list[Tensor]) -> Tensor:
        return torch.stack(steps, dim=1)

    def array(self, values: Array) -> Tensor:
        return torch.from_numpy(values)

    def take(self, table: Tensor, rows: Rows) -> Tensor:
        return table.index_select(0, torch.from_numpy(rows.ravel())).reshape(*rows.shape, -1)

    def bag(self, table: Tensor, rows: Rows) -> Tensor:
        return functional.embedding_bag(torch.from_numpy(rows), table, mode="sum")

    def join(self, *parts: Tensor) -> Tensor:
        return torch.cat(parts, dim=-1)

    def relu(self, values: Tensor) -> Tensor:
        return values.relu()

    def softmax(self, scores: Tensor) -> Tensor:
        return scores.softmax(dim=-1)

    def dropout(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self._rate)


def random_weights(shapes: Shapes, spreads: Mapping[str, float], seed: int) -> dict[str, Array]:
    """Biases start at zero. A weight that ``spreads`` does not name is scaled to its number of inputs."""
    chance, weights = np.random.default_rng(seed), {}
    for name, shape in shapes.items():
        spread = 0.0 if name.endswith(".bias") else spreads.get(name, 0.7 / math.sqrt(shape[0]))
        weights[name] = (spread * chance.standard_normal(shape)).astype(np.float32)
    return weights


def trainable(weights: Mapping[str, Array]) -> dict[str, Tensor]:
    return {name: torch.tensor(array, requires_grad=True) for name, array in weights.items()}


def descend(
    weights: Mapping[str, Tensor], losses: Iterable[tuple[float, Tensor]], rate: float, decay: float, seed: int
) -> dict[str, Array]:
    """AdamW over losses, each with the share of training that is done. The result is rounded as a model file is."""
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=decay, fused=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        for done, loss in losses:
            optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1 - done)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return {name: tensor.detach().half().float().cpu().numpy() for name, tensor in weights.items()}
