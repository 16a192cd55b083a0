"""Training the generation network in torch, with cross-entropy and SGD (Zhang et al. 3.3)."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import nn

from eerecover.learn.mlp import Perceptron
from eerecover.pronouns.context import Gap
from eerecover.pronouns.nrm import GenerationNetwork, WordVectors

HIDDEN = (128,)
DROPOUT = 0.4
_EPOCHS = 35
_MIN_STEPS = 300
_BATCH = 32
_LEARNING_RATE = 0.03


class Network(nn.Module):
    """The torch twin of ``GenerationNetwork``. The word vectors stay as they were pre-trained."""

    def __init__(self, classes: Sequence[str], vectors: WordVectors, cues: Sequence[str], inputs: int) -> None:
        super().__init__()
        self._classes, self._vectors, self._cues = classes, vectors, cues
        self._rows = {cue: row for row, cue in enumerate(cues, 1)}
        self.cue_weights = nn.Embedding(len(cues) + 1, HIDDEN[0], padding_idx=0)
        nn.init.zeros_(self.cue_weights.weight)
        self.layers = nn.ModuleList(nn.Linear(low, high) for low, high in pairwise((inputs, *HIDDEN, len(classes))))
        self.dropout = nn.Dropout(DROPOUT)

    def encode(self, gaps: Sequence[Gap]) -> tuple[torch.Tensor, torch.Tensor]:
        rows = [torch.tensor([self._rows.get(cue, 0) for cue in gap.cues]) for gap in gaps]
        return torch.from_numpy(self._vectors.encode(gaps)), nn.utils.rnn.pad_sequence(rows, batch_first=True)

    def forward(self, inputs: torch.Tensor, cues: torch.Tensor) -> torch.Tensor:
        first, *rest = self.layers
        sums: torch.Tensor = first(self.dropout(inputs)) + self.dropout(self.cue_weights(cues)).sum(dim=1)
        for layer in rest:
            sums = layer(self.dropout(torch.relu(sums)))
        return sums

    def export(self) -> GenerationNetwork:
        weights = {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}
        layers = [
            (weights[f"layers.{n}.weight"].T.copy(), weights[f"layers.{n}.bias"]) for n in range(len(self.layers))
        ]
        return GenerationNetwork(
            self._classes, self._vectors, self._cues, weights["cue_weights.weight"][1:], Perceptron(layers)
        )


def fit_network(
    examples: Sequence[tuple[Gap, str]], classes: Sequence[str], vectors: WordVectors, seed: int
) -> Network:
    """Train on gaps and their pronouns. The result is in evaluation mode."""
    gaps = [gap for gap, _ in examples]
    cues = [cue for cue, count in Counter(cue for gap in gaps for cue in gap.cues).items() if count >= 3]
    targets = torch.tensor([classes.index(pronoun) for _, pronoun in examples])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network(classes, vectors, cues, vectors.encode(gaps[:1]).shape[1])
        inputs, rows = network.encode(gaps)
        batches = -(-len(examples) // _BATCH)
        epochs = max(_EPOCHS, _MIN_STEPS // batches)
        optimiser = torch.optim.SGD(network.parameters(), lr=_LEARNING_RATE, momentum=0.9, weight_decay=1e-3)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, epochs)
        for _ in range(epochs):
            for batch in torch.randperm(len(examples)).split(_BATCH):  # type: ignore[no-untyped-call]
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(inputs[batch], rows[batch]), targets[batch]).backward()  # type: ignore[no-untyped-call]
                optimiser.step()
            schedule.step()
    return network.eval()
