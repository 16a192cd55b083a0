"""The training loop of both encoders. It is seeded, and it goes on from its checkpoint if it was stopped."""

import logging
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from eerecover.io.output import open_atomically
from eerecover.training.progress import Progress, no_progress

Batch = TypeVar("Batch")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_LOG = logging.getLogger(__name__)
_SECONDS_BETWEEN_CHECKPOINTS = 90
_WARM_UP = 0.03  # the share of the steps over which the rate rises
_COOL_DOWN = 0.6  # and the share over which it falls to nothing
_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.05
_SORTED_TOGETHER = 4096  # sentences among which a batch takes those of like length


class Rates(NamedTuple):
    """The highest learning rates."""

    matrices: float
    embeddings: float
    others: float


class Muon(torch.optim.Optimizer):
    """Momentum whose step is made orthogonal, which learns more than Adam from each example.

    torch's own Muon computes in bfloat16, and that is over a hundred times slower on a CPU that lacks it.
    """

    def __init__(self, parameters: list[nn.Parameter], rate: float) -> None:
        super().__init__(parameters, {"lr": rate})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)  # as long as Adam's step


def _orthogonal(matrix: Tensor) -> Tensor:
    """Return the matrix with its singular values brought near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


def batches_of(lengths: Sequence[int], size: int, generator: random.Random) -> list[list[int]]:
    """Return the numbers of all the sentences, in shuffled batches of like length and about ``size`` characters."""
    order = generator.sample(range(len(lengths)), len(lengths))
    batches: list[list[int]] = []
    for start in range(0, len(order), _SORTED_TOGETHER):
        batches += like_lengths(order[start : start + _SORTED_TOGETHER], lengths, size)
    generator.shuffle(batches)
    return batches


def like_lengths(numbers: Sequence[int], lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Yield the numbers from the shortest sentence up, in groups that hold ``size`` states once they are padded."""
    group: list[int] = []
    for number in sorted(numbers, key=lengths.__getitem__):
        if group and (len(group) + 1) * (lengths[number] + 2) > size:
            yield group
            group = []
        group.append(number)
    if group:
        yield group


def save_atomically(content: object, path: Path) -> None:
    """Write tensors so that a run that is stopped leaves the earlier file."""
    with open_atomically(path, "wb") as stream:
        torch.save(content, stream)


def fit(
    network: nn.Module,
    steps: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    rates: Rates,
    checkpoint: Path | None,
    seed: int,
    progress: Progress = no_progress,
) -> None:
    """Train the network, one update on each of ``steps``. A finished checkpoint is only loaded."""
    parameters = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimisers = _optimisers(parameters, rates)
    highest_rates = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        network.load_state_dict(saved["weights"], strict=False)
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        groups = [group for optimiser in optimisers for group in optimiser.param_groups]
        highest_rates = [(group, rate) for group, (_, rate) in zip(groups, highest_rates, strict=True)]
        done = saved["done"]
    network.train()
    saved_at, losses = time.monotonic(), []
    for number in progress(range(done, len(steps)), "encoder"):
        torch.manual_seed(seed * len(steps) + number)  # so dropout does not depend on where a run was stopped
        share = (number + 0.5) / len(steps)
        for group, rate in highest_rates:
            group["lr"] = rate * min(share / _WARM_UP, 1, (1 - share) / _COOL_DOWN)
        network.zero_grad()
        for batch in steps[number]:
            loss = loss_of(batch)
            loss.backward()  # type: ignore[no-untyped-call]
            losses.append(loss.item())
        nn.utils.clip_grad_norm_(parameters.values(), 5.0)
        for optimiser in optimisers:
            optimiser.step()
        if checkpoint and (number + 1 == len(steps) or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS):
            states = [optimiser.state_dict() for optimiser in optimisers]
            save_atomically({"weights": parameters, "optimisers": states, "done": number + 1}, checkpoint)
            mean = sum(losses) / len(losses)
            _LOG.info("%s: step %d of %d, loss %.3f", checkpoint.stem, number + 1, len(steps), mean)
            saved_at, losses = time.monotonic(), []
    network.eval()


def _optimisers(parameters: dict[str, nn.Parameter], rates: Rates) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden layers' matrices, and Adam for embeddings, adapters, outputs and vectors."""
    matrices, embeddings, others = [], [], []
    for name, parameter in parameters.items():
        if "embedding" in name:
            embeddings.append(parameter)
        elif parameter.ndim == 2 and name.endswith("weight") and "lora" not in name and not _is_output(name):
            matrices.append(parameter)
        else:
            others.append(parameter)
    groups = [{"params": embeddings, "lr": rates.embeddings}, {"params": others, "lr": rates.others}]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    return [Muon(matrices, rates.matrices), adam] if matrices else [adam]


def _is_output(name: str) -> bool:
    """Return whether the parameter is the last layer of a head."""
    return name.endswith("output.weight") and "attention" not in name
