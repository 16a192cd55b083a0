"""Training the teacher on gold trees, with CoreNLP's parses of open text as a second signal."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from eerecover.encoder.schema import Labels
from eerecover.encoder.teacher import Teacher
from eerecover.training.encoding.examples import Example
from eerecover.training.encoding.loop import DEVICE, Rates, batches_of, fit
from eerecover.training.encoding.targets import TreeTargets, loss_of, padded

_RATES = Rates(matrices=2e-3, embeddings=0.0, others=1e-3)
_BATCH = 320  # characters
_BATCHES_A_STEP = 2
_PARSED_WEIGHT = 0.5


class _WithDialect(nn.Module):
    """The teacher, with a vector that is added to the states of a parser's sentence.

    The heads can then learn CoreNLP's errors and conventions as exceptions, and keep what the two sources share.
    """

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher
        self.dialect = nn.Parameter(0.3 * torch.randn(teacher.projection.out_features, device=DEVICE))


def fit_teacher(
    teacher: Teacher,
    examples: Sequence[Example],
    frozen: Callable[[int], Tensor],
    labels: Labels,
    epochs: int,
    checkpoint: Path,
    seed: int,
) -> None:
    """Train on each gold example in every epoch, and on each parse once, in any epoch but the last.

    ``frozen`` gives the states of the example with this number, after BERT's frozen layers.
    """
    generator, network, targets_of = random.Random(seed), _WithDialect(teacher), TreeTargets(labels)
    gold = [number for number, example in enumerate(examples) if example.gaps is not None]
    parsed = [number for number, example in enumerate(examples) if example.gaps is None]

    def batches(numbers: list[int]) -> list[list[int]]:
        lengths = [len(examples[number].text) for number in numbers]
        return [[numbers[place] for place in batch] for batch in batches_of(lengths, _BATCH, generator)]

    schedule = []
    for epoch in range(epochs):
        mixed = batches(gold) + (batches(parsed[epoch :: epochs - 1]) if epoch < epochs - 1 else [])
        schedule += generator.sample(mixed, len(mixed))

    def loss(batch: list[int]) -> Tensor:
        states, mask = padded([frozen(number) for number in batch])
        states, targets = teacher(states, mask), targets_of([examples[number] for number in batch], DEVICE)
        if examples[batch[0]].gaps is None:
            return loss_of(teacher.heads, states + network.dialect, mask, targets) * _PARSED_WEIGHT / _BATCH
        return loss_of(teacher.heads, states, mask, targets) / _BATCH

    steps = [schedule[start : start + _BATCHES_A_STEP] for start in range(0, len(schedule), _BATCHES_A_STEP)]
    fit(network, steps, loss, _RATES, checkpoint, seed)
