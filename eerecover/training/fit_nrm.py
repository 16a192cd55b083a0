"""The Neural Recovery Machine just as Zhang et al. give it (3.3): a window of vectors, ReLU, dropout and SGD."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import nn

from eerecover.learn.arithmetic import Rows
from eerecover.learn.linear import Array

# The paper does not give these.
_HIDDEN_WIDTH = 200
_BATCH_SIZE = 32
_LEARNING_RATE = 0.01
_MOMENTUM = 0.9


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


class Perceptron(nn.Sequential):
    """Linear layers, with ReLU and dropout between them."""

    def __init__(self, inputs: int, classes: int, setup: Setup) -> None:
        super().__init__()
        hidden_widths = [_HIDDEN_WIDTH] * (setup.layers - 1)
        for number, (width_in, width_out) in enumerate(pairwise([inputs, *hidden_widths, classes])):
            if number > 0:
                self.extend([nn.ReLU(), nn.Dropout(setup.dropout)])
            layer = nn.Linear(width_in, width_out)
            nn.init.kaiming_normal_(layer.weight)
            self.append(layer)

    def probabilities(self, inputs: Array) -> Array:
        """Return a distribution over the classes for each row of ``inputs``."""
        with torch.no_grad():
            probabilities: Array = self(torch.from_numpy(inputs)).softmax(dim=1).numpy()
        return probabilities


def fit_perceptron(
    encode: Callable[[Rows], Array], windows: Rows, answers: Rows, classes: int, setup: Setup, seed: int
) -> Perceptron:
    """Return a trained perceptron, in evaluation mode. ``encode`` turns windows into concatenated vectors."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Perceptron(encode(windows[:1]).shape[1], classes, setup)
        optimiser = torch.optim.SGD(network.parameters(), lr=_LEARNING_RATE, momentum=_MOMENTUM, fused=True)
        for _ in range(setup.epochs):
            for batch in torch.randperm(len(windows)).split(_BATCH_SIZE):  # type: ignore[no-untyped-call]
                rows = batch.numpy()
                optimiser.zero_grad()
                scores = network(torch.from_numpy(encode(windows[rows])))
                loss = nn.functional.cross_entropy(scores, torch.from_numpy(answers[rows]))
                loss.backward()  # type: ignore[no-untyped-call]
                optimiser.step()
    return network.eval()
