"""The Neural Recovery Machine's two networks (Zhang et al. 3.1 to 3.3), given the document's context.

As in the paper, each is a perceptron over the concatenated vectors beside a gap. Here convolutions first mix each
word with its neighbours, and the generation network also attends to earlier lines, and reads cues and its own earlier
decisions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eerecover.errors import ModelError
from eerecover.learn.arithmetic import Arithmetic, Rows, Shapes, Tensor, with_biases
from eerecover.learn.linear import Array
from eerecover.pronouns.nrm.inputs import AHEAD, DECISION_GROUPS, DISTANCES, OPENING, RECENT, TURNS, Page, Vocabulary

_WIDTH, _CUE_WIDTH, _HIDDEN, _HEADS = 96, 48, 192, 4
_DILATIONS = (1, 2, 4, 1)
_PARTS = np.repeat(np.eye(3, dtype=np.float32), [RECENT, AHEAD, OPENING], axis=1)


def shapes(vocabulary: Vocabulary, classes: int) -> Shapes:
    tables = {
        "embeddings": (vocabulary.size, _WIDTH),
        "cues": (len(vocabulary.cues) + 1, _CUE_WIDTH),
        "distances": (DISTANCES, 1, _WIDTH),
        "turns": (TURNS, _WIDTH),
    }
    layers: Shapes = {
        "projection": (vocabulary.vectors.matrix.shape[1], _WIDTH),
        **{f"convolution.{number}": (3 * _WIDTH, _WIDTH) for number in range(len(_DILATIONS))},
        "register": (3 * _WIDTH, _WIDTH),
        "position.hidden": (2 * _WIDTH, _WIDTH),
        "position.output": (_WIDTH, 1),
        "gap": (2 * _WIDTH + _CUE_WIDTH, _HIDDEN),
        "query": (_HIDDEN, _HEADS * _WIDTH),
        "hidden": (_HIDDEN + _HEADS * _WIDTH, _HIDDEN),
        "first": (_HIDDEN, classes),
        "decisions": (DECISION_GROUPS * classes, _HIDDEN),
        "output": (_HIDDEN, classes + 1),
    }
    return tables | with_biases(layers)


@dataclass(frozen=True)
class PronounNetwork:
    """The trained weights, and what their rows stand for."""

    classes: Sequence[str]
    vocabulary: Vocabulary
    weights: dict[str, Array]

    def __post_init__(self) -> None:
        if {name: array.shape for name, array in self.weights.items()} != shapes(self.vocabulary, len(self.classes)):
            raise ModelError("the pronoun network does not fit its words and classes")


class Reading:
    """The networks at work on one page."""

    def __init__(self, page: Page, vectors: Array, do: Arithmetic) -> None:
        self._page, self._do = page, do
        states = do.layer("projection", do.array(vectors[page.words]))
        states = do.dropout(states + do.bag(do.weights["embeddings"], page.embeddings))
        for number, step in enumerate(_DILATIONS):
            window = do.join(do.take(states, page.neighbours(-step)), states, do.take(states, page.neighbours(step)))
            states = states + do.relu(do.layer(f"convolution.{number}", window))
        self._states = do.dropout(states)

    def positions(self) -> Tensor:
        """For each token, the log odds of a dropped pronoun before it."""
        page, do, states = self._page, self._do, self._states
        seen, _, exists = page.view(page.starts + 1)
        parts = _PARTS * exists[:, None]
        means = do.array(parts / parts.sum(axis=2, keepdims=True)) @ do.take(states, seen)
        register = do.take(do.layer("register", means.reshape(len(seen), -1)), page.line)
        hidden = do.layer("position.hidden", do.join(do.take(states, page.neighbours(-1)), states))
        return do.layer("position.output", do.relu(hidden + register))[:, 0]

    def gaps(self, tokens: Rows, cues: Rows) -> tuple[Tensor, Tensor]:
        """For the gap before each token, a hidden layer and a first score for each class."""
        do, states, weights = self._do, self._states, self._do.weights
        inputs = do.join(
            do.take(states, tokens - 1), do.take(states, tokens), do.dropout(do.bag(weights["cues"], cues))
        )
        gap = do.relu(do.layer("gap", inputs))
        seen, relations, exists = self._page.view(tokens)
        memory = do.take(states, seen)
        memory += do.take((weights["distances"] + weights["turns"]).reshape(-1, _WIDTH), relations)
        query = do.layer("query", gap).reshape(len(tokens), _HEADS, _WIDTH) / _WIDTH**0.5
        barred = do.array(np.where(exists, np.float32(0), np.float32(-1e4))[:, None])
        found = (do.softmax(query @ memory.swapaxes(1, 2) + barred) @ memory).reshape(len(tokens), -1)
        hidden = do.relu(do.layer("hidden", do.dropout(do.join(gap, found))))
        return hidden, do.layer("first", do.dropout(hidden))

    def pronouns(self, hidden: Tensor, decisions: Tensor) -> Tensor:
        """A score for each class, then the log odds of a possessive. ``decisions`` are guesses at earlier gaps."""
        do = self._do
        earlier = do.layer("decisions", do.dropout(decisions.reshape(len(hidden), -1)))
        return do.layer("output", do.dropout(do.relu(hidden + earlier)))
