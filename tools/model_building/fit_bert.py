"""Training the low-rank adapters and the head of ``pronouns.bert``, which teaches the default model its pronouns."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from encoder_building.states import FastModule
from torch import Tensor, nn
from torch.nn import functional

from eerecover.encoder.bert import Layers
from eerecover.learn.linear import Array
from eerecover.pronouns.bert.adapted import pronoun_head
from eerecover.pronouns.bert.encoder import LOWER_LAYERS, TokenSpan, WordBert, group_by_length
from eerecover.syntax.grammar import Grammar
from eerecover.training.encoding.loop import Rates, fit
from eerecover.training.encoding.targets import padded
from eerecover.training.pronoun_data import LabelledDocument, LabelledLine

_RATES = Rates(matrices=0.0, embeddings=0.0, others=7e-4)
_RANK = 16
_DROPOUT = 0.1
_LABELS_A_STEP = 40
# The side task: this share of the overt pronouns is deleted, and each counts so much beside a label.
_DELETED_SHARE = 0.15
_DELETED_WEIGHT = 0.3


class Answer(NamedTuple):
    """What stands behind a mask."""

    pronoun: str
    possessive: bool
    is_deleted: bool


class Window(NamedTuple):
    """What BERT reads at once, with the answer for each of its masks."""

    span: TokenSpan
    answers: list[Answer]


class Adapters(nn.Module):
    """The trained weights, by the names that they are stored under."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.names = list(weights)
        self.tensors = nn.ParameterList(weights.values())
        # People drop other pronouns than they write, so the side task has a bias of its own.
        self.deleted_bias = nn.Parameter(torch.zeros_like(weights["pronoun.bias"]))

    def by_name(self) -> dict[str, Tensor]:
        return dict(zip(self.names, self.tensors, strict=True))


class LowerLayers:
    """BERT's layers that have no adapters. On a CPU they run with int8 weights."""

    def __init__(self, encoder: WordBert) -> None:
        self._encoder = encoder
        model = encoder.model
        self._layers = FastModule(Layers(model.bert.encoder.layer[:LOWER_LAYERS]), model.config.hidden_size)

    @torch.no_grad()
    def __call__(self, windows: Sequence[TokenSpan]) -> tuple[Tensor, Tensor]:
        embed, device = self._encoder.model.bert.embeddings, self._encoder.device
        rows = [self._layers(embed(torch.tensor([window.tokens], device=device))[0]) for window in windows]
        states, mask = padded(rows)
        return states, mask[:, None, None]


def fit_pronouns(
    encoder: WordBert,
    weights: Mapping[str, Tensor],
    documents: Sequence[LabelledDocument],
    grammar: Grammar,
    epochs: int,
    checkpoint: Path,
    seed: int,
) -> dict[str, Array]:
    """Train these adapters and this head on the documents' labels, and on some of their overt pronouns."""
    generator, adapters, lower = random.Random(seed), Adapters(weights), LowerLayers(encoder)
    weights = adapters.by_name()
    steps: list[list[list[Window]]] = []
    for _ in range(epochs):
        windows = [window for document in documents for window in _windows(encoder, document, grammar, generator)]
        generator.shuffle(windows)
        groups = group_by_length([window.span for window in windows])
        batches = [[windows[number] for number in numbers] for numbers in groups]
        steps += [[batch] for batch in generator.sample(batches, len(batches))]

    def adapt(name: str, _: Any, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + functional.linear(functional.linear(inputs[0], weights[f"{name}.down"]), weights[f"{name}.up"])

    def loss(batch: list[Window]) -> Tensor:
        spans = [window.span for window in batch]
        states = encoder.run_upper_layers(*lower(spans), spans)
        scores = pronoun_head(functional.dropout(states, _DROPOUT), weights)
        pronouns, possessive, is_deleted = zip(*(answer for window in batch for answer in window.answers), strict=True)
        deleted = scores.new_tensor(is_deleted)
        scores = scores + deleted[:, None] * adapters.deleted_bias
        classes = torch.tensor([grammar.pronouns.index(pronoun) for pronoun in pronouns], device=scores.device)
        of_class = functional.cross_entropy(scores[:, :-1], classes, reduction="none")
        of_possessive = functional.binary_cross_entropy_with_logits(
            scores[:, -1], scores.new_tensor(possessive), reduction="none"
        )
        losses = deleted * _DELETED_WEIGHT * of_class + (1 - deleted) * (of_class + of_possessive / 2)
        return losses.sum() / _LABELS_A_STEP

    hooks = [layer.register_forward_hook(partial(adapt, name)) for name, layer in encoder.adapted_layers().items()]
    fit(adapters, steps, loss, _RATES, checkpoint, seed)
    for hook in hooks:
        hook.remove()
    return {name: tensor.detach().cpu().numpy() for name, tensor in weights.items()}


def _windows(
    encoder: WordBert, document: LabelledDocument, grammar: Grammar, generator: random.Random
) -> Iterator[Window]:
    """Yield the windows that hold a label."""
    masked = [_masked(line, grammar, generator) for line in document.lines]
    gaps = [[position for position, _ in answers] for _, answers in masked]
    span = encoder.masked_span(encoder.tokenize([words for words, _ in masked]), gaps)
    remaining = (answer for _, answers in masked for _, answer in answers)
    for part in encoder.windows(span):
        answers = [next(remaining) for _ in part.targets]
        if not all(answer.is_deleted for answer in answers):
            yield Window(part, answers)


def _masked(
    line: LabelledLine, grammar: Grammar, generator: random.Random
) -> tuple[list[str], list[tuple[int, Answer]]]:
    """Return a line's words without some of its pronouns, and each gap's position among them with its answer."""
    words: list[str] = []
    answers = []
    for position, word in enumerate([*line.words, ""]):
        labels = [label for label in line.labels if label.position == position]
        answers += [(len(words), Answer(label.pronoun, label.possessive, is_deleted=False)) for label in labels]
        if word in grammar.overt_pronouns and not labels and generator.random() < _DELETED_SHARE:
            answers.append((len(words), Answer(word, possessive=False, is_deleted=True)))
        elif word:
            words.append(word)
    return words, answers


def untrained_weights(encoder: WordBert, classes: Sequence[str]) -> dict[str, Tensor]:
    """Return adapters that change nothing, and a head that scores a class as BERT predicts its first character.

    The rows of the abstract classes, whose names are English, and the last row, for the possessive, are zero.
    """
    token_rows = encoder.model.cls.predictions.decoder.weight
    overt = [number for number, name in enumerate(classes) if not name.isascii()]
    rows = token_rows[[encoder.tokenizer.convert_tokens_to_ids(classes[number][0]) for number in overt]]
    head = rows.new_zeros(len(classes) + 1, rows.shape[1])
    head[overt] = rows - rows.mean(dim=0)
    weights = {"pronoun": head, "pronoun.bias": head.new_zeros(len(head))}
    for name, layer in encoder.adapted_layers().items():
        weights[f"{name}.down"] = torch.randn(_RANK, layer.in_features, device=head.device) / layer.in_features**0.5
        weights[f"{name}.up"] = head.new_zeros(layer.out_features, _RANK)
    return weights
