"""The teacher: BERT with adapters, under the heads. It is the encoder of the ``bert`` model."""

from collections.abc import Mapping
from functools import cached_property

import torch
from torch import Tensor, nn

from eerecover.encoder.bert import ENCODER, FrozenBert, add_adapters
from eerecover.encoder.heads import Heads
from eerecover.encoder.schema import Labels
from eerecover.errors import ModelError
from eerecover.learn.linear import Array


class Teacher(nn.Module):
    """Everything above BERT's frozen layers. Only the parameters that need a gradient are stored."""

    def __init__(self, bert: FrozenBert, width: int, labels: Labels, dropout: float = 0.0) -> None:
        super().__init__()
        self.upper = add_adapters(bert.upper)
        self.dropout = nn.Dropout(dropout)
        self.projection = nn.Linear(2 * bert.width, width)
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.heads = Heads(width, labels, dropout)

    def forward(self, frozen: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return the states that the heads read, from those after BERT's frozen layers."""
        self.upper.eval()  # BERT's own dropout costs much time on a CPU
        both = self.dropout(torch.cat([frozen, self.upper(frozen, mask)], dim=-1))
        states: Tensor = self.norm(self.projection(both))
        return states

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        """Return the adapters, the projection and the heads, by name."""
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}


class TeacherNetwork:
    """A ``Network`` that runs BERT and a trained ``Teacher`` in torch, on a GPU if there is one."""

    def __init__(self, source: str, labels: Labels, weights: Mapping[str, Array]) -> None:
        self._source = source
        self._labels = labels
        self._weights = weights
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    @cached_property
    def _bert(self) -> FrozenBert:
        """BERT, which is loaded on use: restoring pronouns in plain text does not need it."""
        return FrozenBert(self._source).to(self._device)

    @cached_property
    def _teacher(self) -> Teacher:
        teacher = Teacher(self._bert, len(self._weights["projection.bias"]), self._labels)
        try:
            teacher.load_state_dict({name: torch.tensor(array) for name, array in self._weights.items()}, strict=False)
        except RuntimeError as error:
            raise ModelError(f"{self._source}: this is another BERT; name a copy of {ENCODER}") from error
        return teacher.to(self._device).eval()

    @torch.no_grad()
    def read_characters(self, text: str) -> tuple[Array, Array]:
        states = self._teacher(self._bert.lower(self._bert.embed(text)))
        return _array(states), _array(self._teacher.heads.boundaries(states)[0])

    @torch.no_grad()
    def read_words(self, states: Array, first: list[int], last: list[int]) -> tuple[Array, Array, Array, Array]:
        tags, gaps, spans, fences = self._teacher.heads.words(*self._tensors(states, [first], [last]))
        return _array(tags[0]), _array(gaps[0]), _array(spans[0]), _array(fences[0])

    @torch.no_grad()
    def label_spans(self, fences: Array, starts: list[int], ends: list[int]) -> Array:
        return _array(self._teacher.heads.labels(*self._tensors(fences, starts, ends)))

    def _tensors(self, *values: object) -> list[Tensor]:
        return [torch.as_tensor(value, device=self._device) for value in values]


def _array(tensor: Tensor) -> Array:
    return tensor.cpu().numpy()
