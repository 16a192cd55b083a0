"""The teacher's pronouns for whole documents, which the default model learns from."""

from collections.abc import Mapping

import torch
from encoder_building.states import FastModule

from eerecover.encoder.bert import ENCODER, Layers
from eerecover.learn.linear import Array, softmax
from eerecover.pronouns.bert.adapted import AdaptedBert, pronoun_head
from eerecover.pronouns.bert.encoder import TokenSpan
from eerecover.training.pronoun_data import LabelledDocument


class PronounTeacher:
    """BERT with its pronoun adapters. On a CPU, all its layers but the last run with int8 weights."""

    def __init__(self, weights: Mapping[str, Array], classes: list[str], source: str = ENCODER) -> None:
        self._bert = AdaptedBert(source, weights)
        self._classes = classes
        model = self._bert.encoder.model
        self._layers = FastModule(Layers(model.bert.encoder.layer[:-1]), model.config.hidden_size)

    def __call__(self, document: LabelledDocument) -> LabelledDocument:
        """Return the document with the teacher's probabilities at each of its gaps."""
        encoder, lines = self._bert.encoder, document.lines
        gaps = [[label.position for label in line.labels] for line in lines]
        span = encoder.masked_span(encoder.tokenize([line.words for line in lines]), gaps)
        rows = (row for window in encoder.windows(span) for row in self._probabilities(window))
        return document._replace(
            lines=[
                line._replace(
                    labels=[
                        label._replace(pronoun=self._classes[int(row.argmax())], probabilities=row)
                        for label, row in zip(line.labels, rows, strict=False)
                    ]
                )
                for line in lines
            ]
        )

    @torch.no_grad()
    def _probabilities(self, window: TokenSpan) -> Array:
        encoder = self._bert.encoder
        embedded = encoder.model.bert.embeddings(torch.tensor([window.tokens], device=encoder.device))
        states = encoder.run_last_layer(self._layers(embedded[0])[None], None, [window])
        return softmax(pronoun_head(states, self._bert.heads)[:, :-1].cpu().numpy())
