"""What the heads should answer for a batch, from trees or from the teacher, and the loss against that."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from eerecover.encoder.heads import Heads
from eerecover.encoder.schema import CHAIN, Labels
from eerecover.parser.spans import categories_of
from eerecover.training.encoding.examples import Example

_GAP_WEIGHT = 2.0  # empty elements are few, and they are what the encoder is for
_MIN_SPAN_PROBABILITY = 0.1  # the student learns the teacher's labels for the spans that are this probable


class Words(NamedTuple):
    """The words of a batch, as ``WordHead`` takes them."""

    first: Tensor
    last: Tensor
    mask: Tensor


class Targets(NamedTuple):
    """Probabilities, in the shapes of the heads' scores."""

    words: Words
    boundaries: Tensor
    tags: Tensor
    gaps: Tensor
    has_gaps: Tensor  # for each sentence, whether ``gaps`` says anything
    spans: Tensor
    labelled: Tensor  # a row of sentence, start and end for each span that has a row in ``labels``
    labels: Tensor  # a row that adds up to more than 1 marks labels of which any is right


def words_of(ends: Sequence[Sequence[int]], device: torch.device) -> Words:
    """Return the words of sentences whose words end after these numbers of characters."""
    first = pad_sequence([torch.tensor([0, 1, *(end + 1 for end in row)]) for row in ends], batch_first=True)
    last = pad_sequence([torch.tensor([0, *row, row[-1] + 1]) for row in ends], batch_first=True)
    return Words(first.to(device), last.to(device), length_mask([len(row) + 2 for row in ends], device))


def length_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    """Return a row for each length, which is true in that many places."""
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


def padded(sequences: list[Tensor]) -> tuple[Tensor, Tensor]:
    """Return the sequences as one batch, and its mask."""
    return pad_sequence(sequences, batch_first=True), length_mask([len(row) for row in sequences], sequences[0].device)


class TreeTargets:
    """Turns examples into targets."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._exact = dict(zip(labels.phrases, torch.eye(len(labels.phrases)), strict=True))
        self._none = torch.zeros(len(labels.phrases))
        self._any_functions: dict[tuple[str, ...], Tensor] = {}
        for phrase, row in self._exact.items():
            categories = categories_of(phrase.split(CHAIN))
            self._any_functions[categories] = self._any_functions.get(categories, self._none) + row

    def __call__(self, examples: Sequence[Example], device: torch.device) -> Targets:
        labels, count = self._labels, len(examples)
        ends = [list(accumulate(map(len, example.words))) for example in examples]
        most_words = max(map(len, ends))
        boundaries = torch.zeros(count, max(row[-1] for row in ends) + 1)
        tags = torch.zeros(count, most_words, len(labels.tags))
        gaps = torch.zeros(count, most_words + 1, len(labels.gaps))
        spans = torch.zeros(count, most_words + 1, most_words + 1)
        labelled, rows = [], []
        for number, example in enumerate(examples):
            boundaries[number, [0, *ends[number]]] = 1
            for word, tag in enumerate(example.tags):
                if tag in labels.tags:
                    tags[number, word, labels.tags.index(tag)] = 1
            for gap, kind in example.gaps or ():
                if kind in labels.gaps:
                    gaps[number, gap, labels.gaps.index(kind)] = 1
            for start, end, chain in example.spans:
                spans[number, start, end] = 1
                labelled.append((number, start, end))
                exact = None if example.gaps is None else self._exact.get(CHAIN.join(chain))
                rows.append(self._any_functions.get(categories_of(chain), self._none) if exact is None else exact)
        has_gaps = torch.tensor([example.gaps is not None for example in examples])
        tensors = boundaries, tags, gaps, has_gaps, spans, torch.tensor(labelled), torch.stack(rows)
        return Targets(words_of(ends, device), *(tensor.to(device) for tensor in tensors))


@torch.no_grad()
def teacher_targets(heads: Heads, states: Tensor, mask: Tensor) -> Targets:
    """Return the teacher's own answers, on the words that it finds."""
    boundaries = heads.boundaries(states).sigmoid()
    ends = [
        [*(fence for fence in range(1, length) if row[fence] > 0.5), length]
        for row, length in zip(boundaries.tolist(), (mask.sum(1) - 2).tolist(), strict=True)
    ]
    words = words_of(ends, states.device)
    tags, gaps, spans, fences = heads.words(states, *words)
    spans = spans.sigmoid() * _span_mask(words)
    labelled = (spans > _MIN_SPAN_PROBABILITY).nonzero()
    labels = _label_scores(heads, fences, labelled).softmax(-1) * spans[labelled.unbind(1)][:, None]
    has_gaps = torch.ones(len(ends), dtype=torch.bool, device=states.device)
    return Targets(words, boundaries, tags.softmax(-1), gaps.sigmoid(), has_gaps, spans, labelled, labels)


def loss_of(heads: Heads, states: Tensor, mask: Tensor, targets: Targets) -> Tensor:
    """Return the cross-entropy of all the heads' answers, summed over the batch."""
    word_mask = targets.words.mask
    tags, gaps, spans, fences = heads.words(states, *targets.words)
    labels = _label_scores(heads, fences, targets.labelled)
    has_choice = targets.labels.sum(-1, keepdim=True) > 1.5
    preferred = labels.detach().masked_fill(targets.labels == 0, -1e9).softmax(-1)
    loss: Tensor = (
        _binary_loss(heads.boundaries(states), targets.boundaries, mask[:, 1:])
        - (tags.log_softmax(-1) * targets.tags * word_mask[:, 2:, None]).sum()
        + _binary_loss(gaps, targets.gaps, (word_mask[:, 1:] & targets.has_gaps[:, None])[..., None]) * _GAP_WEIGHT
        + _binary_loss(spans, targets.spans, _span_mask(targets.words))
        - (labels.log_softmax(-1) * torch.where(has_choice, preferred, targets.labels)).sum()
    )
    return loss


def _binary_loss(scores: Tensor, probabilities: Tensor, mask: Tensor) -> Tensor:
    return (functional.binary_cross_entropy_with_logits(scores, probabilities, reduction="none") * mask).sum()


def _span_mask(words: Words) -> Tensor:
    """Return which pairs of fences are the start and the end of a span."""
    is_fence = words.mask[:, 1:]
    return (is_fence[:, :, None] & is_fence[:, None, :]).triu(1)


def _label_scores(heads: Heads, fences: Tensor, labelled: Tensor) -> Tensor:
    """Return the scores of the labels of spans from any of the batch's sentences."""
    sentences, starts, ends = labelled.unbind(1)
    offsets = sentences * fences.shape[1]
    scores: Tensor = heads.labels(fences.flatten(0, 1), offsets + starts, offsets + ends)
    return scores
