"""The transformer layer that the student's encoder and the heads are built from."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_HEAD_WIDTH = 32
_ROTARY_BASE = 1000.0


class Block(nn.Module):
    """Self-attention, a narrow convolution and a feed-forward layer, each added to its input."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attention_output = nn.Linear(width, width)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.neighbours = nn.Parameter(0.3 * torch.randn(2, width))  # a weight a channel, for the left and the right
        self.expand = nn.Linear(width, 2 * width)
        self.contract = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(dropout)
        self.heads = width // _HEAD_WIDTH
        for output in (self.attention_output, self.contract):  # a new block changes nothing
            nn.init.zeros_(output.weight)
            nn.init.zeros_(output.bias)

    def forward(self, states: Tensor, rotation: tuple[Tensor, Tensor], mask: Tensor | None) -> Tensor:
        parts = self.query_key_value(self.attention_norm(states)).unflatten(-1, (3, self.heads, _HEAD_WIDTH))
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind(0)
        attended = functional.scaled_dot_product_attention(
            _rotate(query, *rotation), _rotate(key, *rotation), value, None if mask is None else mask[:, None, None]
        )
        states = states + self.dropout(self.attention_output(attended.transpose(1, 2).flatten(2)))
        normed = self.feed_forward_norm(states)
        padded = functional.pad(normed if mask is None else normed * mask[..., None], (0, 0, 1, 1))
        mixed = normed + padded[:, :-2] * self.neighbours[0] + padded[:, 2:] * self.neighbours[1]
        result: Tensor = states + self.dropout(self.contract(functional.gelu(self.expand(mixed))))
        return result


class Transformer(nn.Module):
    """A stack of blocks. Positions are rotary, so only distances count, and a window may hold several sentences."""

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        frequencies = _ROTARY_BASE ** -(torch.arange(0, _HEAD_WIDTH, 2) / _HEAD_WIDTH)
        self.frequencies = nn.Buffer(torch.cat([-frequencies, frequencies]), persistent=False)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return new states for a batch of sequences. ``mask`` is false at padding."""
        angles = torch.arange(states.shape[1], device=states.device)[:, None] * self.frequencies
        rotation = angles.cos(), angles.sin()
        for block in self.blocks:
            states = block(states, rotation, mask)
        result: Tensor = self.norm(states)
        return result


def _rotate(vectors: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    """Turn each pair of coordinates, one from each half of the vector, by its position's angle."""
    half = _HEAD_WIDTH // 2
    return vectors * cosines + torch.cat([vectors[..., half:], vectors[..., :half]], dim=-1) * sines
