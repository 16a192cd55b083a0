"""Training the heads and the low-rank adapters of ``pronouns.bert``. The lower layers run once, and are kept."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from eerecover.learn.linear import Array
from eerecover.pronouns.bert import Encoder, Window, context_for, groups, position_inputs, position_odds
from eerecover.training.optimisation import descend
from eerecover.training.pronoun_data import Label, LabelledDocument
from eerecover.training.train import Progress

_RATE, _DECAY = 0.001, 0.05
_RANK = 16
_HIDDEN = 256
_EPOCHS = 2
_POSITION_EPOCHS = 4
_POSITION_SHARE = 0.7  # of the documents, to bound the time on a processor
# A group of windows with the lower layers' states and mask, and the label at each site.
Stored = tuple[list[Window], torch.Tensor, torch.Tensor, list[Label]]


def _precision(encoder: Encoder) -> Any:
    """Many processors only emulate bfloat16, which is slower."""
    return torch.autocast(encoder.device.type, torch.bfloat16, enabled=encoder.device.type == "cuda")


def fit_positions(
    encoder: Encoder, lessons: Sequence[LabelledDocument], seed: int, progress: Progress
) -> dict[str, Array]:
    """A perceptron over the lower layers' states on each side of a gap."""
    chance, windows, answers = random.Random(seed), [], []
    for lesson in lessons:
        if lesson.teaches_positions and chance.random() < _POSITION_SHARE:
            stream = encoder.stream(encoder.spell([line.words for line in lesson.lines]), None, [])
            dropped = (
                any(label.position == position for label in line.labels)
                for line in lesson.lines
                for position in range(len(line.words) + 1)
            )
            for window in encoder.windows(stream, context_for(typing=False)):
                windows.append(window)
                answers.append([next(dropped) for _ in window.sites])
    order, parts = list(groups(windows)), []
    with torch.no_grad(), _precision(encoder):
        for group in progress(order, "reading for positions"):
            some = [windows[number] for number in group]
            parts.append(position_inputs(encoder.lower(some)[0], some).bfloat16())
    inputs = torch.cat(parts)
    targets = (
        torch.tensor([a for group in order for number in group for a in answers[number]]).float().to(inputs.device)
    )
    torch.manual_seed(seed)
    layers = {
        "position.hidden": torch.nn.Linear(inputs.shape[1], _HIDDEN),
        "position.output": torch.nn.Linear(_HIDDEN, 1),
    }
    heads: dict[str, torch.Tensor] = {}
    for name, layer in layers.items():
        layer.to(inputs.device)
        heads |= {name: layer.weight, f"{name}.bias": layer.bias}
    batches = [rows for _ in range(_POSITION_EPOCHS) for rows in torch.randperm(len(inputs)).split(512)]  # type: ignore[no-untyped-call]

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for step, rows in enumerate(progress(batches, "positions")):
            odds = position_odds(functional.dropout(inputs[rows].float(), 0.2), heads)
            yield (step + 0.5) / len(batches), functional.binary_cross_entropy_with_logits(odds, targets[rows])

    return descend(heads, losses(), _RATE, _DECAY, seed)


def read_gaps(encoder: Encoder, lessons: Sequence[LabelledDocument], progress: Progress) -> list[Stored]:
    """Run the lower layers over the lessons, with a mask in each gap."""
    windows, labels = [], []
    for lesson in lessons:
        ordered = [sorted(line.labels, key=lambda label: label.position) for line in lesson.lines]
        gaps = [[label.position for label in line] for line in ordered]
        stream = encoder.stream(encoder.spell([line.words for line in lesson.lines]), gaps, [])
        remaining = (label for line in ordered for label in line)
        for window in encoder.windows(stream, context_for(typing=True)):
            windows.append(window)
            labels.append([next(remaining) for _ in window.sites])
    stored = []
    with torch.no_grad(), _precision(encoder):
        for group in progress(list(groups(windows)), "reading for pronouns"):
            some = [windows[number] for number in group]
            states, mask = encoder.lower(some)
            stored.append((some, states.bfloat16(), mask, [label for number in group for label in labels[number]]))
    return stored


def fit_pronouns(
    encoder: Encoder, stored: list[Stored], classes: Sequence[str], seed: int, progress: Progress
) -> dict[str, Array]:
    """The upper layers' adapters, and a head that starts as BERT's own prediction of each class's first character."""
    torch.manual_seed(seed)
    words = encoder.model.cls.predictions.decoder.weight
    firsts = [encoder.tokenizer.convert_tokens_to_ids(name[0]) for name in classes]
    head = torch.stack([*words[firsts], torch.zeros_like(words[0])])
    spoken = torch.tensor([not name.isascii() for name in classes] + [False], device=head.device)
    weights = {
        "pronoun": (head - head[spoken].mean(dim=0)) * spoken[:, None],
        "pronoun.bias": head.new_zeros(len(head)),
    }

    def adapt(name: str, _: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        return output + functional.linear(functional.linear(inputs[0], weights[f"{name}.down"]), weights[f"{name}.up"])

    hooks = []
    for name, layer in encoder.adapted_layers().items():
        weights[f"{name}.down"] = torch.randn(_RANK, layer.in_features, device=head.device) / layer.in_features**0.5
        weights[f"{name}.up"] = head.new_zeros(layer.out_features, _RANK)
        hooks.append(layer.register_forward_hook(partial(adapt, name)))
    chance = random.Random(seed)
    batches = [batch for _ in range(_EPOCHS) for batch in chance.sample(stored, len(stored))]

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for step, (windows, states, mask, labels) in enumerate(progress(batches, "pronouns")):
            with _precision(encoder):
                found = encoder.upper(states.float(), mask, windows)
            scores = functional.linear(
                functional.dropout(found.float(), 0.1), weights["pronoun"], weights["pronoun.bias"]
            )
            wanted = torch.tensor([classes.index(label.pronoun) for label in labels], device=head.device)
            possessive = scores.new_tensor([label.possessive for label in labels])
            yield (
                (step + 0.5) / len(batches),
                (
                    functional.cross_entropy(scores[:, :-1], wanted)
                    + functional.binary_cross_entropy_with_logits(scores[:, -1], possessive) / 2
                ),
            )

    trained = descend(
        {name: tensor.requires_grad_() for name, tensor in weights.items()}, losses(), _RATE, _DECAY, seed
    )
    for hook in hooks:
        hook.remove()
    return trained
