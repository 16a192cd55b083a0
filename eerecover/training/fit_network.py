"""Training the pronoun networks in torch, with cross-entropy. AdamW replaces the paper's SGD."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from eerecover.learn.arithmetic import Tensor
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import Gap, Line, word_cues
from eerecover.pronouns.nrm.inputs import GapOrigin, TokenBatch, Vocabulary, decision_weights
from eerecover.pronouns.nrm.network import ForwardPass, PronounNetwork, shapes
from eerecover.pronouns.places import PRONOUN_ROLES
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.persons import Persons
from eerecover.training.optimisation import TorchArithmetic, freeze_padding_row, minimise, random_weights, trainable
from eerecover.training.progress import Progress, no_progress
from eerecover.training.pronoun_data import LabelledDocument, PronounLabel, total_words

_CHARACTERS = 3000  # that have an embedding
_MIN_CUE_USES = 4
# All the epochs of tuning together should read about so many words.
_MIN_TUNING_WORDS = 100_000
_MAX_TUNING_WORDS = 6_000_000
_MAX_TUNING_EPOCHS = 40
_MAX_REPEATS = 20  # of a few documents, in one epoch of adapting
_MAX_DOCUMENT_WORDS = 1500  # a longer document is learnt in parts
_SHORT_LINE_WORDS = 10  # longer lines are taken as excerpts less often
_EXCERPT_LINES = (1, 1, 2)  # one of these is drawn
_NAMED_SPEAKERS_SHARE = 0.4  # of the documents; most users name no speakers, so the rest have theirs hidden
# The standard deviations of the first weights.
_DEVIATIONS = {"embeddings": 0.05, "cues": 0.0, "distances": 0.1, "turns": 0.1, "projection": 0.3}


@dataclass(frozen=True)
class Schedule:
    """The hyperparameters of one run of training."""

    epochs: int = 6
    learning_rate: float = 0.003
    dropout: float = 0.15
    weight_decay: float = 0.1
    batch_words: int = 2000
    position_weight: float = 1.0  # in the loss
    excerpt_share: float = 0.3  # of the lines, which each epoch also shows out of context


_ADAPTING = Schedule(epochs=3, learning_rate=0.0005, batch_words=1000, excerpt_share=0.15)


class TrainingBatch(NamedTuple):
    """The lines of some documents, and their labelled gaps."""

    lines: list[Line]
    teaches_positions: list[bool]  # by line
    gaps: list[Gap]
    origins: list[GapOrigin]  # by gap
    labels: list[PronounLabel]  # by gap


class BatchScores(NamedTuple):
    """The networks' output for a ``TrainingBatch``."""

    tokens: TokenBatch
    position_odds: Tensor  # by token and role
    first: Tensor  # by gap and class
    final: Tensor  # likewise, with a last column for the possessive


def make_batch(documents: Sequence[LabelledDocument], persons: Persons) -> TrainingBatch:
    """Return the documents as one batch."""
    batch = TrainingBatch([], [], [], [], [])
    for number, document in enumerate(documents):
        line = None
        for words, speaker, labels, encoded in document.lines:
            line = Line(words, speaker, line, persons, encoded=encoded)
            for label in labels:
                batch.gaps.append(Gap(len(batch.lines), label.position, label.cues))
                batch.origins.append(GapOrigin(number, line.number, speaker))
                batch.labels.append(label)
            batch.lines.append(line)
            batch.teaches_positions.append(document.teaches_positions)
    return batch


def new_network(vectors: WordVectors, grammar: Grammar, seed: int) -> PronounNetwork:
    """Return a network with random weights, and no cues yet."""
    uses: Counter[str] = Counter()
    for rank, word in enumerate(vectors.words, 1):
        frequency = 1_000_000 // rank  # by Zipf's law, since vectors come with no counts
        uses.update(dict.fromkeys(word[:1] + word[-1:], frequency))
    characters = "".join([" ", *(character for character, _ in uses.most_common(_CHARACTERS))])
    vocabulary = Vocabulary(vectors, characters, [], grammar.persons)
    weights = random_weights(shapes(vocabulary, len(grammar.pronouns)), _DEVIATIONS, seed)
    return PronounNetwork(grammar.pronouns, vocabulary, weights)


def with_encoder_states(network: PronounNetwork, width: int, seed: int) -> PronounNetwork:
    """Return the network with inputs for the encoder's rows. They change no answer until they are trained."""
    wanted = shapes(network.vocabulary, len(network.classes), width)
    weights = random_weights(wanted, dict.fromkeys(("states", "position.states", "gap.states"), 0.0), seed)
    for name, old in network.weights.items():
        weights[name] = np.broadcast_to(old, wanted[name]).copy()  # each role starts with the one position score
    return PronounNetwork(network.classes, network.vocabulary, weights)


def with_cues(network: PronounNetwork, documents: Sequence[LabelledDocument]) -> PronounNetwork:
    """Return the network with a row of zeros for each new cue that the documents use often enough."""
    old = network.vocabulary
    uses: Counter[str] = Counter()
    for document in documents:
        batch = make_batch([document], old.persons)
        for gap in batch.gaps:
            uses.update([*word_cues(batch.lines[gap.line], gap.position, old.persons), *gap.cues])
    new_cues = [cue for cue, count in uses.items() if count >= _MIN_CUE_USES and cue not in old.cue_rows]
    table = np.pad(network.weights["cues"], ((0, len(new_cues)), (0, 0)))
    vocabulary = Vocabulary(old.vectors, old.characters, [*old.cues, *new_cues], old.persons)
    return PronounNetwork(network.classes, vocabulary, network.weights | {"cues": table})


def tune_network(
    start: PronounNetwork, documents: Sequence[LabelledDocument], seed: int, progress: Progress = no_progress
) -> PronounNetwork:
    """Train a network on labelled documents: in fewer epochs if they are very many, and in more if they are few."""
    words = total_words(documents)
    usual_or_fewer = min(Schedule().epochs, _MAX_TUNING_WORDS // words)
    needed = min(_MIN_TUNING_WORDS // words, _MAX_TUNING_EPOCHS)
    schedule = Schedule(epochs=max(usual_or_fewer, needed, 1))
    return fit_network(with_cues(start, documents), lambda _: documents, schedule, seed, progress)


def adapt_network(
    start: PronounNetwork,
    own: Sequence[LabelledDocument],
    rehearsed: Sequence[LabelledDocument],
    seed: int,
    progress: Progress = no_progress,
) -> PronounNetwork:
    """Train a good network gently on a user's documents, among some like those that it has learnt from."""
    repeats = -(-total_words(rehearsed) // max(total_words(own), 1))  # so that the user's weigh at least as much
    documents = [*rehearsed, *list(own) * min(repeats, _MAX_REPEATS)]
    return fit_network(with_cues(start, own), lambda _: documents, _ADAPTING, seed, progress)


def fit_network(
    start: PronounNetwork,
    epoch_documents: Callable[[random.Random], Sequence[LabelledDocument]],
    schedule: Schedule,
    seed: int,
    progress: Progress = no_progress,
) -> PronounNetwork:
    """Return ``start`` after more training, on what ``epoch_documents`` returns for each epoch.

    The pre-trained vectors stay as they are.
    """
    rng = random.Random(seed)
    weights = trainable(start.weights)
    freeze_padding_row(weights["cues"])

    def losses() -> Iterator[tuple[float, Tensor]]:
        for epoch in progress(range(schedule.epochs), "pronouns"):
            groups = list(_shuffled_groups(epoch_documents(rng), schedule, rng))
            for step, group in enumerate(groups):
                batch = make_batch(group, start.vocabulary.persons)
                if batch.gaps:
                    done = (epoch + (step + 0.5) / len(groups)) / schedule.epochs
                    yield done, _loss(start, weights, batch, schedule)

    trained = minimise(weights, losses(), schedule.learning_rate, schedule.weight_decay, seed)
    return PronounNetwork(start.classes, start.vocabulary, trained)


def score_batch(
    network: PronounNetwork, weights: dict[str, Tensor], batch: TrainingBatch, dropout: float
) -> BatchScores:
    """Run the networks in torch, with these weights in place of their own."""
    tokens = TokenBatch(batch.lines, network.vocabulary)
    forward = ForwardPass(tokens, network.vocabulary.vectors.matrix, TorchArithmetic(weights, dropout))
    hidden, first = forward.first_scores(tokens.tokens_after(batch.gaps), tokens.cue_rows(batch.gaps))
    earlier, averaging = decision_weights(batch.origins)
    guesses = first.detach().softmax(dim=1)
    final = forward.final_scores(hidden, torch.from_numpy(averaging) @ guesses[earlier])
    return BatchScores(tokens, forward.position_odds(), first, final)


def _loss(network: PronounNetwork, weights: dict[str, Tensor], batch: TrainingBatch, schedule: Schedule) -> Tensor:
    """Return the loss per token, of the positions, of both guesses at the class, and of the possessives."""
    tokens, position_odds, first, final = score_batch(network, weights, batch, schedule.dropout)
    classes = torch.from_numpy(np.array([_wanted_classes(label, network.classes) for label in batch.labels]))
    possessive = torch.tensor([float(label.possessive) for label in batch.labels])
    dropped = torch.zeros(position_odds.shape)
    for token, label in zip(tokens.tokens_after(batch.gaps).tolist(), batch.labels, strict=True):
        if label.pronoun:
            dropped[token, PRONOUN_ROLES.index(label.role) if network.state_width else 0] = 1
    counted = torch.tensor(batch.teaches_positions, dtype=torch.float32)[tokens.line]
    counted[tokens.starts] = 0
    position_loss = functional.binary_cross_entropy_with_logits(
        position_odds, dropped, counted[:, None], reduction="sum"
    )
    total = (
        position_loss * schedule.position_weight
        + functional.cross_entropy(first, classes, reduction="sum") / 2
        + functional.cross_entropy(final[:, :-1], classes, reduction="sum") / 2
        + functional.binary_cross_entropy_with_logits(final[:, -1], possessive, reduction="sum") / 2
    )
    return total / len(position_odds)


def _wanted_classes(label: PronounLabel, classes: Sequence[str]) -> Array:
    """Return the probability of each class that a label teaches. They are all 0 if it has no pronoun."""
    if label.probabilities is not None:
        return label.probabilities
    return np.array([name == label.pronoun for name in classes], np.float32)


def _shuffled_groups(
    documents: Sequence[LabelledDocument], schedule: Schedule, rng: random.Random
) -> Iterator[list[LabelledDocument]]:
    """Yield one epoch's documents and excerpts in random order, a batch at a time."""
    parts: list[LabelledDocument] = []
    for document in chain(documents, _excerpts(documents, schedule.excerpt_share, rng)):
        parts += _split_document(document, keep_speakers=rng.random() < _NAMED_SPEAKERS_SHARE)
    rng.shuffle(parts)
    group = []
    words = 0
    for part in parts:
        group.append(part)
        words += total_words([part])
        if words >= schedule.batch_words:
            yield group
            group = []
            words = 0
    if group:
        yield group


def _excerpts(documents: Iterable[LabelledDocument], share: float, rng: random.Random) -> Iterator[LabelledDocument]:
    """Yield a line or two as a document. Without these, any lone sentence is read as the opening of a forum post."""
    if not share:
        return
    for document in documents:
        for number, line in enumerate(document.lines):
            if rng.random() < share * min(1, _SHORT_LINE_WORDS / max(len(line.words), 1)):
                yield document._replace(lines=document.lines[number : number + rng.choice(_EXCERPT_LINES)])


def _split_document(document: LabelledDocument, keep_speakers: bool) -> list[LabelledDocument]:
    """Return a document in parts of a bounded length."""
    parts = []
    words_left = 0
    for line in document.lines:
        if words_left <= 0:
            parts.append(LabelledDocument([], document.teaches_positions))
            words_left = _MAX_DOCUMENT_WORDS
        parts[-1].lines.append(line if keep_speakers else line._replace(speaker=None))
        words_left -= len(line.words)
    return parts
