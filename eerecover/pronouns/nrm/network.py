"""The Neural Recovery Machine's two networks (Zhang et al. 3.1 to 3.3), given the document's context.

As in the paper, each is a perceptron over the concatenated vectors beside a gap. Here convolutions first mix each
word with its neighbours, and the generation network also attends to earlier lines, and reads cues and its own earlier
decisions. In a model with an encoder, the vectors beside a gap include the encoder's states, and the position network
scores each role apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eerecover.errors import ModelError
from eerecover.learn.arithmetic import MASKED, Arithmetic, Rows, Shapes, Tensor, with_biases
from eerecover.learn.linear import Array
from eerecover.pronouns.nrm.inputs import (
    AHEAD,
    DECISION_GROUPS,
    DISTANCE_CLASSES,
    OPENING,
    RECENT,
    TURN_CLASSES,
    TokenBatch,
    Vocabulary,
)
from eerecover.pronouns.places import PRONOUN_ROLES

_WIDTH = 96
_CUE_WIDTH = 48
_HIDDEN_WIDTH = 192
_HEADS = 4
_DILATIONS = (1, 2, 4, 1)
CONVOLUTION_REACH = sum(_DILATIONS)  # a token's state depends on this many tokens on each side, within its line
# Three rows, which mark the recent tokens, those ahead and the opening among the tokens that a gap attends to.
_REGIONS = np.repeat(np.eye(3, dtype=np.float32), [RECENT, AHEAD, OPENING], axis=1)


def shapes(vocabulary: Vocabulary, classes: int, state_width: int = 0) -> Shapes:
    """Return the shape of each weight of a network with so many classes, and so wide a row from the encoder, if any."""
    tables = {
        "embeddings": (vocabulary.size, _WIDTH),
        "cues": (len(vocabulary.cues) + 1, _CUE_WIDTH),
        "distances": (DISTANCE_CLASSES, 1, _WIDTH),
        "turns": (TURN_CLASSES, _WIDTH),
    }
    layers: Shapes = {
        "projection": (vocabulary.vectors.matrix.shape[1], _WIDTH),
        **{f"convolution.{number}": (3 * _WIDTH, _WIDTH) for number in range(len(_DILATIONS))},
        "register": (len(_REGIONS) * _WIDTH, _WIDTH),
        "position.hidden": (2 * _WIDTH, _WIDTH),
        "position.output": (_WIDTH, len(PRONOUN_ROLES) if state_width else 1),
        "gap": (2 * _WIDTH + _CUE_WIDTH, _HIDDEN_WIDTH),
        "query": (_HIDDEN_WIDTH, _HEADS * _WIDTH),
        "hidden": (_HIDDEN_WIDTH + _HEADS * _WIDTH, _HIDDEN_WIDTH),
        "first": (_HIDDEN_WIDTH, classes),
        "decisions": (DECISION_GROUPS * classes, _HIDDEN_WIDTH),
        "output": (_HIDDEN_WIDTH, classes + 1),
    }
    if state_width:
        layers["states"] = (state_width, _WIDTH)
        layers["states.beside"] = (state_width, _HIDDEN_WIDTH)
        layers["position.states"] = (2 * _HIDDEN_WIDTH, _WIDTH)
        layers["gap.states"] = (2 * _HIDDEN_WIDTH, _HIDDEN_WIDTH)
    return tables | with_biases(layers)


@dataclass(frozen=True)
class PronounNetwork:
    """The trained weights, and what their rows stand for."""

    classes: Sequence[str]
    vocabulary: Vocabulary
    weights: dict[str, Array]

    def __post_init__(self) -> None:
        wanted = shapes(self.vocabulary, len(self.classes), self.state_width)
        if {name: array.shape for name, array in self.weights.items()} != wanted:
            raise ModelError("the pronoun network does not fit its words and classes")

    @property
    def state_width(self) -> int:
        """The width of the encoder's rows that it reads, or 0 if it reads none."""
        return self.weights["states"].size // _WIDTH if "states" in self.weights else 0


class ForwardPass:
    """The networks' computation on one batch. It begins with a state for each token, which both networks read."""

    def __init__(self, batch: TokenBatch, vectors: Array, ops: Arithmetic) -> None:
        self.batch = batch
        self._ops = ops
        states = ops.linear("projection", ops.from_numpy(vectors[batch.vector_rows]))
        states = states + ops.sum_rows(ops.weights["embeddings"], batch.embedding_rows)
        self._encoded: Tensor = None  # the encoder's states
        if "states" in ops.weights:
            self._encoded = ops.dropout(ops.from_numpy(batch.encoder_states()))
            states = states + ops.linear("states", self._encoded)
        states = ops.dropout(states)
        for number, step in enumerate(_DILATIONS):
            window = ops.concatenate(
                ops.take(states, batch.neighbours(-step)), states, ops.take(states, batch.neighbours(step))
            )
            states = states + ops.relu(ops.linear(f"convolution.{number}", window))
        self._states = ops.dropout(states)

    def position_odds(self) -> Tensor:
        """Return for each token the log odds of a dropped pronoun before it: in one column, or one for each role."""
        ops = self._ops
        register = ops.take(self._registers(), self.batch.line)
        previous = ops.take(self._states, self.batch.neighbours(-1))
        hidden = ops.linear("position.hidden", ops.concatenate(previous, self._states))
        if self._encoded is not None:
            encoded = self._as_read_beside(self._encoded)
            beside = ops.concatenate(ops.take(encoded, self.batch.neighbours(-1)), encoded)
            hidden = hidden + ops.linear("position.states", beside)
        return ops.linear("position.output", ops.relu(hidden + register))

    def first_scores(self, tokens: Rows, cue_rows: Rows) -> tuple[Tensor, Tensor]:
        """Return a hidden layer, and a first score for each class, for the gap before each of these tokens."""
        ops = self._ops
        before = ops.take(self._states, tokens - 1)
        after = ops.take(self._states, tokens)
        cues = ops.dropout(ops.sum_rows(ops.weights["cues"], cue_rows))
        gaps = ops.linear("gap", ops.concatenate(before, after, cues))
        if self._encoded is not None:
            pairs = np.stack([tokens - 1, tokens], 1).ravel()  # the tokens before and after each gap
            beside = self._as_read_beside(ops.take(self._encoded, pairs)).reshape(len(tokens), -1)
            gaps = gaps + ops.linear("gap.states", beside)
        gaps = ops.relu(gaps)
        context = self._attend(gaps, tokens)
        hidden = ops.relu(ops.linear("hidden", ops.dropout(ops.concatenate(gaps, context))))
        return hidden, ops.linear("first", ops.dropout(hidden))

    def final_scores(self, hidden: Tensor, decisions: Tensor) -> Tensor:
        """Return for each gap a score for each class, then the log odds of a possessive.

        ``decisions`` are the first guesses at earlier gaps, averaged with ``decision_weights``.
        """
        ops = self._ops
        earlier = ops.linear("decisions", ops.dropout(decisions.reshape(len(hidden), -1)))
        return ops.linear("output", ops.dropout(ops.relu(hidden + earlier)))

    def _as_read_beside(self, encoded: Tensor) -> Tensor:
        """Return some of the encoder's states as the two perceptrons read them."""
        return self._ops.dropout(self._ops.relu(self._ops.linear("states.beside", encoded)))

    def _registers(self) -> Tensor:
        """Return for each line a summary of the style of the text around it, from the mean state of each region."""
        ops = self._ops
        attended = self.batch.attended(self.batch.starts + 1)
        regions = np.where(attended.exists[:, None], _REGIONS, np.float32(0))
        means = ops.from_numpy(regions / regions.sum(axis=2, keepdims=True)) @ ops.take(self._states, attended.tokens)
        return ops.linear("register", means.reshape(len(regions), -1))

    def _attend(self, gaps: Tensor, tokens: Rows) -> Tensor:
        """Return what each gap finds by multi-head attention to the tokens around it and in the document's opening."""
        ops = self._ops
        attended = self.batch.attended(tokens)
        memory = ops.take(self._states, attended.tokens)
        relations = (ops.weights["distances"] + ops.weights["turns"]).reshape(-1, _WIDTH)
        memory += ops.take(relations, attended.relations)
        queries = ops.linear("query", gaps).reshape(len(tokens), _HEADS, _WIDTH) / _WIDTH**0.5
        mask = ops.from_numpy(np.where(attended.exists, np.float32(0), np.float32(MASKED))[:, None])
        attention = ops.softmax(queries @ memory.swapaxes(1, 2) + mask)
        return (attention @ memory).reshape(len(tokens), -1)
