"""The student: a small character encoder under the heads. It ships as ONNX graphs, which need no torch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from eerecover.encoder.heads import Heads
from eerecover.encoder.inputs import PLACES, RESERVED, UNKNOWN
from eerecover.encoder.layers import Transformer
from eerecover.encoder.schema import Labels, StudentVocabulary

_WORD_DROPOUT = 0.1  # so that it also learns to read words that it has no vector for


class Shape(NamedTuple):
    """The student's size. Its width is also that of the teacher's heads."""

    width: int = 256
    word_width: int = 64
    layers: int = 4


class Student(nn.Module):
    """Gives each character the state that the teacher would, from the rows of an ``InputTable``."""

    def __init__(self, vocabulary: StudentVocabulary, labels: Labels, shape: Shape, dropout: float = 0.0) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.character_embedding = nn.Embedding(RESERVED + len(vocabulary.characters), shape.width)
        self.word_embedding = nn.Embedding(RESERVED + len(vocabulary.words), shape.word_width)
        self.place_embedding = nn.Embedding((RESERVED + len(vocabulary.word_classes)) * PLACES, shape.width)
        self.word_projection = nn.Linear(shape.word_width, shape.width, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.transformer = Transformer(shape.width, shape.layers, dropout)
        self.heads = Heads(shape.width, labels, dropout)
        nn.init.normal_(self.place_embedding.weight, std=0.2)

    def forward(self, rows: Tensor, mask: Tensor | None = None) -> Tensor:
        characters, words, places = rows.unbind(-1)
        if self.training:
            words = words.masked_fill(torch.rand(words.shape, device=words.device) < _WORD_DROPOUT, UNKNOWN)
        embedded = self.character_embedding(characters) + self.place_embedding(places)
        embedded = embedded + self.word_projection(self.word_embedding(words))
        states: Tensor = self.transformer(self.dropout(embedded), mask)
        return states
