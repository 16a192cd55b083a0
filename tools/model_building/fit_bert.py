"""Training the heads and the low-rank adapters of ``pronouns.bert``. The lower layers run once, and are kept."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from eerecover.learn.linear import Array
from eerecover.pronouns.bert.adapted import position_head, position_inputs, pronoun_head
from eerecover.pronouns.bert.encoder import POSITION_CONTEXT, PRONOUN_CONTEXT, TokenSpan, WordBert, group_by_length
from eerecover.training.optimisation import minimise
from eerecover.training.pronoun_data import LabelledDocument, PronounLabel
from eerecover.training.train import Progress

_LEARNING_RATE = 0.001
_WEIGHT_DECAY = 0.05

_POSITION_WIDTH = 256
_POSITION_EPOCHS = 4
_POSITION_BATCH_SIZE = 512
_POSITION_DROPOUT = 0.2
_POSITION_SHARE = 0.7  # of the documents, to bound the time on a processor

_ADAPTER_RANK = 16
_PRONOUN_EPOCHS = 2
_PRONOUN_DROPOUT = 0.1


class EncodedGaps(NamedTuple):
    """A group of windows, with the lower layers' states and attention mask, and the label of each target."""

    windows: list[TokenSpan]
    states: torch.Tensor
    mask: torch.Tensor
    labels: list[PronounLabel]


def fit_positions(
    encoder: WordBert, documents: Sequence[LabelledDocument], seed: int, progress: Progress
) -> dict[str, Array]:
    """Train the position head: a perceptron over the lower layers' states on each side of a gap."""
    rng = random.Random(seed)
    sample = [document for document in documents if document.teaches_positions and rng.random() < _POSITION_SHARE]
    inputs, answers = _read_positions(encoder, sample, progress)
    torch.manual_seed(seed)
    layers = {
        "position.hidden": torch.nn.Linear(inputs.shape[1], _POSITION_WIDTH),
        "position.output": torch.nn.Linear(_POSITION_WIDTH, 1),
    }
    heads: dict[str, torch.Tensor] = {}
    for name, layer in layers.items():
        layer.to(inputs.device)
        heads |= {name: layer.weight, f"{name}.bias": layer.bias}
    batches: list[torch.Tensor] = []
    for _ in range(_POSITION_EPOCHS):
        batches += torch.split(torch.randperm(len(inputs)), _POSITION_BATCH_SIZE)

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for step, rows in enumerate(progress(batches, "positions")):
            odds = position_head(functional.dropout(inputs[rows].float(), _POSITION_DROPOUT), heads)
            yield (step + 0.5) / len(batches), functional.binary_cross_entropy_with_logits(odds, answers[rows])

    return minimise(heads, losses(), _LEARNING_RATE, _WEIGHT_DECAY, seed)


def _read_positions(
    encoder: WordBert, documents: Sequence[LabelledDocument], progress: Progress
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the position head's inputs for every gap between words, and 1 for each that drops a pronoun, else 0."""
    windows: list[TokenSpan] = []
    answers_by_window: list[list[bool]] = []
    for document in documents:
        span = encoder.word_span(encoder.tokenize([line.words for line in document.lines]))
        is_dropped = (
            any(label.position == position for label in line.labels)
            for line in document.lines
            for position in range(len(line.words) + 1)
        )
        for window in encoder.windows(span, POSITION_CONTEXT):
            windows.append(window)
            answers_by_window.append([next(is_dropped) for _ in window.targets])
    inputs = []
    answers = []
    with torch.no_grad(), _mixed_precision(encoder):
        for numbers in progress(list(group_by_length(windows)), "reading for positions"):
            group = [windows[number] for number in numbers]
            states, _ = encoder.run_lower_layers(group)
            inputs.append(position_inputs(states, group).bfloat16())
            answers += [answer for number in numbers for answer in answers_by_window[number]]
    return torch.cat(inputs), torch.tensor(answers).float().to(encoder.device)


def read_gaps(encoder: WordBert, documents: Sequence[LabelledDocument], progress: Progress) -> list[EncodedGaps]:
    """Run the lower layers over the documents, with a mask in each labelled gap."""
    windows: list[TokenSpan] = []
    labels_by_window: list[list[PronounLabel]] = []
    for document in documents:
        labels_by_line = [sorted(line.labels, key=lambda label: label.position) for line in document.lines]
        gaps = [[label.position for label in labels] for labels in labels_by_line]
        span = encoder.masked_span(encoder.tokenize([line.words for line in document.lines]), gaps)
        remaining = (label for labels in labels_by_line for label in labels)
        for window in encoder.windows(span, PRONOUN_CONTEXT):
            windows.append(window)
            labels_by_window.append([next(remaining) for _ in window.targets])
    encoded = []
    with torch.no_grad(), _mixed_precision(encoder):
        for numbers in progress(list(group_by_length(windows)), "reading for pronouns"):
            group = [windows[number] for number in numbers]
            labels = [label for number in numbers for label in labels_by_window[number]]
            states, mask = encoder.run_lower_layers(group)
            encoded.append(EncodedGaps(group, states.bfloat16(), mask, labels))
    return encoded


def fit_pronouns(
    encoder: WordBert, encoded: list[EncodedGaps], classes: Sequence[str], seed: int, progress: Progress
) -> dict[str, Array]:
    """Train the upper layers' adapters and the pronoun head, on what ``read_gaps`` returned."""
    torch.manual_seed(seed)
    head = _initial_pronoun_head(encoder, classes)
    weights = {"pronoun": head, "pronoun.bias": head.new_zeros(len(head))}

    def adapt(name: str, _: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        return output + functional.linear(functional.linear(inputs[0], weights[f"{name}.down"]), weights[f"{name}.up"])

    hooks = []
    for name, layer in encoder.adapted_layers().items():
        down = torch.randn(_ADAPTER_RANK, layer.in_features, device=head.device)
        weights[f"{name}.down"] = down / layer.in_features**0.5
        weights[f"{name}.up"] = head.new_zeros(layer.out_features, _ADAPTER_RANK)
        hooks.append(layer.register_forward_hook(partial(adapt, name)))
    for tensor in weights.values():
        tensor.requires_grad_()
    rng = random.Random(seed)
    batches = [batch for _ in range(_PRONOUN_EPOCHS) for batch in rng.sample(encoded, len(encoded))]

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        for step, batch in enumerate(progress(batches, "pronouns")):
            with _mixed_precision(encoder):
                states = encoder.run_upper_layers(batch.states.float(), batch.mask, batch.windows)
            scores = pronoun_head(functional.dropout(states.float(), _PRONOUN_DROPOUT), weights)
            answers = torch.tensor([classes.index(label.pronoun) for label in batch.labels], device=head.device)
            possessive = scores.new_tensor([label.possessive for label in batch.labels])
            class_loss = functional.cross_entropy(scores[:, :-1], answers)
            possessive_loss = functional.binary_cross_entropy_with_logits(scores[:, -1], possessive)
            yield (step + 0.5) / len(batches), class_loss + possessive_loss / 2

    trained = minimise(weights, losses(), _LEARNING_RATE, _WEIGHT_DECAY, seed)
    for hook in hooks:
        hook.remove()
    return trained


def _initial_pronoun_head(encoder: WordBert, classes: Sequence[str]) -> torch.Tensor:
    """Return a head that scores each overt class as BERT predicts its first character.

    The rows of the abstract classes, whose names are English, and the last row, for the possessive, are zero.
    """
    token_rows = encoder.model.cls.predictions.decoder.weight
    overt = [number for number, name in enumerate(classes) if not name.isascii()]
    rows = token_rows[[encoder.tokenizer.convert_tokens_to_ids(classes[number][0]) for number in overt]]
    head: torch.Tensor = rows.new_zeros(len(classes) + 1, rows.shape[1])
    head[overt] = rows - rows.mean(dim=0)
    return head


def _mixed_precision(encoder: WordBert) -> Any:
    """Return a context that computes in bfloat16 on a GPU. Many processors only emulate it, which is slower."""
    return torch.autocast(encoder.device.type, torch.bfloat16, enabled=encoder.device.type == "cuda")
