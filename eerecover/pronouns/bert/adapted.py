"""BERT with our adapters and heads, and the ``Reader`` that pools its answers with the default network's."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np
import torch
from torch.nn import functional

from eerecover.encoder.bert import ENCODER
from eerecover.errors import ModelError
from eerecover.learn.linear import Array, softmax
from eerecover.pronouns.bert.encoder import (
    TokenizedLine,
    TokenSpan,
    WordBert,
    context_tokens,
    group_by_length,
)
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import Guesses, Reader

_BERT_WEIGHT = 0.55  # in the pool


def pronoun_head(states: torch.Tensor, heads: Mapping[str, torch.Tensor]) -> torch.Tensor:
    """Return for each mask's state a score for each class, then the log odds of a possessive."""
    return functional.linear(states, heads["pronoun"], heads["pronoun.bias"])


class AdaptedBert:
    """The encoder with the adapters merged into it, and the heads."""

    def __init__(self, source: str, weights: Mapping[str, Array]) -> None:
        self.encoder = WordBert(source)
        self.heads = {name: torch.from_numpy(array).to(self.encoder.device) for name, array in weights.items()}
        layers = self.encoder.adapted_layers()
        adapters = [name for name in weights if name.endswith(".up")]
        if len(layers) != len(adapters) or self.encoder.model.config.hidden_size != weights["pronoun"].shape[1]:
            raise ModelError(f"{source}: this is another BERT; name a copy of {ENCODER}")
        for name, layer in layers.items():
            layer.weight += self.heads[f"{name}.up"] @ self.heads[f"{name}.down"]

    def reader(self, default: Reader) -> Reader:
        """Return a fresh pass over a stream of documents, whose answers are pooled with those of ``default``."""
        return _BertReader(self, default)

    @torch.inference_mode()
    def pronoun_scores(self, spans: Sequence[TokenSpan]) -> Array:
        """Return for each target a score for each class, then the log odds of a possessive."""
        windows = [window for span in spans for window in self.encoder.windows(span)]
        by_window: dict[int, torch.Tensor] = {}
        for numbers in group_by_length(windows):
            group = [windows[number] for number in numbers]
            states, mask = self.encoder.run_lower_layers(group)
            scores = pronoun_head(self.encoder.run_upper_layers(states, mask, group), self.heads)
            by_window.update(zip(numbers, torch.split(scores, [len(window.targets) for window in group]), strict=True))
        return torch.cat([by_window[number] for number in range(len(windows))]).float().cpu().numpy()


class _BertReader:
    """The ``Reader`` of an ``AdaptedBert``."""

    def __init__(self, bert: AdaptedBert, default: Reader) -> None:
        self._bert = bert
        self._encoder = bert.encoder
        self._default = default
        self._lines: list[TokenizedLine] = []
        self._documents: list[tuple[slice, list[int]]] = []  # each one's lines, and its tokens from earlier batches
        self._last_tokens: list[int] = []

    def read(self, lines: Sequence[Line]) -> None:
        self._default.read(lines)
        self._lines = self._encoder.tokenize([line.words for line in lines])
        starts = [position for position, line in enumerate(lines) if line.number == 0 or position == 0]
        self._documents = [
            (slice(start, end), self._last_tokens if lines[start].number > 0 else [])
            for start, end in pairwise([*starts, len(lines)])
        ]
        last, before = self._documents[-1]
        self._last_tokens = context_tokens(before + [token for line in self._lines[last] for token in chain(*line)])

    def positions(self) -> list[Array]:
        return self._default.positions()

    def pronouns(self, gaps: Sequence[Gap]) -> Guesses:
        default = self._default.pronouns(gaps)
        if not gaps:
            return default
        by_line: list[list[int]] = [[] for _ in self._lines]
        for gap in gaps:
            by_line[gap.line].append(gap.position)
        spans = [
            self._encoder.masked_span(self._lines[part], by_line[part], before) for part, before in self._documents
        ]
        scores = self._bert.pronoun_scores(spans)
        classes = softmax(_pool(scores[:, :-1], np.log(default.classes.clip(1e-30))))
        return Guesses(classes, _pool(scores[:, -1], default.possessive))


def _pool(bert: Array, default: Array) -> Array:
    """Return the weighted mean of the two models' scores."""
    return (_BERT_WEIGHT * bert + (1 - _BERT_WEIGHT) * default).astype(np.float32)
