"""The heads that the teacher and the student share: from a state for each character to scores.

A sequence of states has one more at each end, for the start and the end of the text. A *fence* is the place between
two neighbours, so n characters or words have n + 1 fences. All scores are log odds.
"""

import torch
from torch import Tensor, nn

from eerecover.encoder.layers import Transformer
from eerecover.encoder.schema import Labels

_WORD_LAYERS = 2
SPAN_SCALE = 0.25
RARE = -4.0  # the log odds at which spans and empty elements start, since most places have none


class BoundaryHead(nn.Module):
    """Scores each fence between characters as the boundary of a word."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * width, width // 4)
        self.output = nn.Linear(width // 4, 1)

    def forward(self, states: Tensor) -> Tensor:
        scores: Tensor = self.output(self.hidden(_fences(states)).relu())
        return scores[..., 0]


class WordHead(nn.Module):
    """Reads the sentence again as words, and scores their tags, the gaps between them, and their spans."""

    def __init__(self, width: int, labels: Labels, dropout: float) -> None:
        super().__init__()
        self.pool = nn.Linear(2 * width, width)
        self.transformer = Transformer(width, _WORD_LAYERS, dropout)
        self.dropout = nn.Dropout(dropout)
        self.tag_output = nn.Linear(width, len(labels.tags))
        self.fence = nn.Linear(2 * width, 3 * width // 2)
        self.gap_output = nn.Linear(3 * width // 2, len(labels.gaps))
        self.span_edges = nn.Linear(3 * width // 2, width)
        nn.init.constant_(self.gap_output.bias, RARE)

    def forward(
        self, states: Tensor, first: Tensor, last: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Return the scores of tags, of gaps and of spans, and the fences from which a span's label is read.

        ``first`` and ``last`` index the states of each word's outer characters. The two end states count as words.
        """
        words = self.pool(torch.cat([_select(states, first), _select(states, last)], dim=-1))
        words = self.dropout(self.transformer(words, mask))
        fences = nn.functional.gelu(self.fence(_fences(words)))
        opening, closing = self.span_edges(fences).chunk(2, dim=-1)
        spans = opening @ closing.transpose(1, 2) * SPAN_SCALE + RARE
        return self.tag_output(words[:, 1:-1]), self.gap_output(fences), spans, fences


class LabelHead(nn.Module):
    """Scores the labels of spans, each from the fences at its two ends."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.opening = nn.Linear(3 * width // 2, width)
        self.closing = nn.Linear(3 * width // 2, width)
        self.output = nn.Linear(width, len(labels.phrases))

    def forward(self, fences: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """Return a row for each span. ``fences`` has a row for each fence, and ``starts`` and ``ends`` index it."""
        scores: Tensor = self.output(nn.functional.gelu(self.opening(fences)[starts] + self.closing(fences)[ends]))
        return scores


class Heads(nn.Module):
    """All the heads of one encoder."""

    def __init__(self, width: int, labels: Labels, dropout: float = 0.0) -> None:
        super().__init__()
        self.boundaries = BoundaryHead(width)
        self.words = WordHead(width, labels, dropout)
        self.labels = LabelHead(width, labels)


def _fences(states: Tensor) -> Tensor:
    """Return for each fence the states on its two sides."""
    return torch.cat([states[:, :-1], states[:, 1:]], dim=-1)


def _select(states: Tensor, positions: Tensor) -> Tensor:
    """Return for each sequence of the batch its states at these positions."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))
