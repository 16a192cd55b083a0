"""The Neural Recovery Machine just as Zhang et al. give it (3.3): a window of vectors, ReLU, dropout and SGD."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import nn

from eerecover.learn.arithmetic import Rows
from eerecover.learn.linear import Array
from eerecover.learn.mlp import Perceptron

# The paper does not give these.
_HIDDEN, _BATCH, _RATE = 200, 32, 0.01


@dataclass(frozen=True)
class Setup:
    """The parameters of table 5. ``window`` counts the words on each side, and ``layers`` the output layer too."""

    dimensions: int
    window: int
    layers: int
    dropout: float
    epochs: int


PRESETS = {
    "zhidao": {"position": Setup(200, 2, 4, 0.5, 40), "pronoun": Setup(200, 2, 3, 0.3, 5)},
    "ontonotes": {"position": Setup(300, 1, 3, 0.5, 25), "pronoun": Setup(300, 1, 10, 0.8, 10)},
}


def fit_perceptron(
    encode: Callable[[Rows], Array], windows: Rows, answers: Rows, classes: int, setup: Setup, seed: int
) -> nn.Sequential:
    """``encode`` turns windows into concatenated vectors. The result is in evaluation mode."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        parts: list[nn.Module] = []
        for low, high in pairwise([encode(windows[:1]).shape[1], *[_HIDDEN] * (setup.layers - 1), classes]):
            layer = nn.Linear(low, high)
            nn.init.kaiming_normal_(layer.weight)
            parts += [layer, nn.ReLU(), nn.Dropout(setup.dropout)]
        network = nn.Sequential(*parts[:-2])
        optimiser = torch.optim.SGD(network.parameters(), lr=_RATE, momentum=0.9, fused=True)
        for _ in range(setup.epochs):
            for batch in torch.randperm(len(windows)).split(_BATCH):  # type: ignore[no-untyped-call]
                rows = batch.numpy()
                optimiser.zero_grad()
                scores = network(torch.from_numpy(encode(windows[rows])))
                nn.functional.cross_entropy(scores, torch.from_numpy(answers[rows])).backward()  # type: ignore[no-untyped-call]
                optimiser.step()
    return network.eval()


def export(network: nn.Sequential) -> Perceptron:
    layers = [part for part in network if isinstance(part, nn.Linear)]
    return Perceptron([(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers])
