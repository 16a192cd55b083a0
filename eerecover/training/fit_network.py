"""Training the pronoun networks in torch, with cross-entropy. AdamW replaces the paper's SGD."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from eerecover.learn.arithmetic import Tensor
from eerecover.pronouns.discourse import Gap, Line, word_cues
from eerecover.pronouns.nrm.inputs import Page, Vocabulary, decision_weights
from eerecover.pronouns.nrm.network import PronounNetwork, Reading, shapes
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.persons import Persons
from eerecover.training.optimisation import TorchArithmetic, descend, random_weights, trainable
from eerecover.training.pronoun_data import Label, LabelledDocument, LabelledLine
from eerecover.training.train import Progress, no_progress

_CHARACTERS = 3000
_CUE_USES = 4
_LEAST_WORDS, _MOST_WORDS = 100_000, 6_000_000  # that all the epochs of tuning read
_LONGEST = 1500  # words; a longer document is learnt in parts
_SHORT = 10  # words; longer lines are taken as excerpts less often
# Of the first weights. The row for no cue starts at zero and stays there.
_SPREADS = {"embeddings": 0.05, "cues": 0.0, "distances": 0.1, "turns": 0.1, "projection": 0.3}


@dataclass(frozen=True)
class Schedule:
    epochs: int = 6
    rate: float = 0.003
    dropout: float = 0.15
    decay: float = 0.1
    words: int = 2000  # in a batch
    positions: float = 1.0  # their weight in the loss
    excerpts: float = 0.3  # the share of lines that each epoch also shows out of context


PRETRAINING = Schedule(epochs=6, rate=0.003, dropout=0.05, decay=0.05, words=3000, positions=0.5, excerpts=0.0)


class Batch(NamedTuple):
    lines: list[Line]
    gaps: list[Gap]
    labels: list[Label]
    teaches_positions: list[bool]  # by line


def make_batch(lessons: Sequence[LabelledDocument], persons: Persons) -> Batch:
    batch = Batch([], [], [], [])
    for lesson in lessons:
        line = None
        for words, speaker, labels in lesson.lines:
            line = Line(words, speaker, line, persons)
            batch.gaps.extend(Gap(len(batch.lines), label.position, label.cues) for label in labels)
            batch.labels.extend(labels)
            batch.lines.append(line)
            batch.teaches_positions.append(lesson.teaches_positions)
    return batch


def new_network(vectors: WordVectors, grammar: Grammar, seed: int) -> PronounNetwork:
    """Random weights, and no cues yet."""
    uses: Counter[str] = Counter()
    for rank, word in enumerate(vectors.words, 1):
        uses.update(dict.fromkeys(word[:1] + word[-1:], 1_000_000 // rank))
    characters = "".join([" ", *(character for character, _ in uses.most_common(_CHARACTERS))])
    vocabulary = Vocabulary(vectors, characters, [], grammar.persons)
    weights = random_weights(shapes(vocabulary, len(grammar.pronouns)), _SPREADS, seed)
    return PronounNetwork(grammar.pronouns, vocabulary, weights)


def with_cues(network: PronounNetwork, lessons: Sequence[LabelledDocument]) -> PronounNetwork:
    """The network with a row of zeros for each new cue that the lessons use often enough."""
    old = network.vocabulary
    uses: Counter[str] = Counter()
    for lesson in lessons:
        lines, gaps, _, _ = make_batch([lesson], old.persons)
        for line, position, cues in gaps:
            uses.update([*word_cues(lines[line], position, old.persons), *cues])
    new = [cue for cue, count in uses.items() if count >= _CUE_USES and cue not in old.cue_rows]
    table = np.pad(network.weights["cues"], ((0, len(new)), (0, 0)))
    vocabulary = Vocabulary(old.vectors, old.characters, [*old.cues, *new], old.persons)
    return PronounNetwork(network.classes, vocabulary, network.weights | {"cues": table})


def score_batch(
    network: PronounNetwork, weights: dict[str, Tensor], batch: Batch, dropout: float
) -> tuple[Page, Tensor, Tensor, Tensor]:
    """The page, the scores of its positions, and the first and the final scores of its gaps."""
    page = Page(batch.lines, network.vocabulary)
    reading = Reading(page, network.vocabulary.vectors.matrix, TorchArithmetic(weights, dropout))
    hidden, first = reading.gaps(page.tokens_after(batch.gaps), page.cues(batch.gaps))
    documents = list(accumulate(int(line.number == 0) for line in batch.lines))
    earlier, shares = decision_weights(
        [batch.lines[g.line] for g in batch.gaps], [documents[g.line] for g in batch.gaps]
    )
    final = reading.pronouns(hidden, torch.from_numpy(shares) @ first.detach().softmax(dim=1)[earlier])
    return page, reading.positions(), first, final


def _loss(network: PronounNetwork, weights: dict[str, Tensor], batch: Batch, schedule: Schedule) -> Tensor:
    page, positions, first, final = score_batch(network, weights, batch, schedule.dropout)
    classes = torch.tensor([network.classes.index(label.pronoun) for label in batch.labels])
    possessive = torch.tensor([float(label.possessive) for label in batch.labels])
    dropped = torch.zeros(len(positions))
    dropped[page.tokens_after(batch.gaps)] = 1
    taught = torch.tensor(batch.teaches_positions, dtype=torch.float32)[page.line]
    taught[page.starts] = 0
    total = (
        functional.binary_cross_entropy_with_logits(positions, dropped, taught, reduction="sum") * schedule.positions
        + functional.cross_entropy(first, classes, reduction="sum") / 2
        + functional.cross_entropy(final[:, :-1], classes, reduction="sum") / 2
        + functional.binary_cross_entropy_with_logits(final[:, -1], possessive, reduction="sum") / 2
    )
    return total / len(positions)


def _excerpts(lessons: Sequence[LabelledDocument], share: float, chance: random.Random) -> Iterator[LabelledDocument]:
    """A line or two as a document. Without these, any lone sentence is read as the opening of a forum post."""
    for lines, teaches_positions in lessons if share else ():
        for number, line in enumerate(lines):
            if chance.random() < share * min(1, _SHORT / max(len(line.words), 1)):
                yield LabelledDocument(lines[number : number + chance.choice((1, 1, 2))], teaches_positions)


def _groups(
    lessons: Sequence[LabelledDocument], schedule: Schedule, chance: random.Random
) -> Iterator[list[LabelledDocument]]:
    """Shuffled documents, a batch at a time. Most users name no speakers, so most are hidden."""
    parts = []
    for lesson in chain(lessons, _excerpts(lessons, schedule.excerpts, chance)):
        named, room = chance.random() < 0.4, 0
        for line in lesson.lines:
            if room <= 0:
                parts.append(LabelledDocument([], lesson.teaches_positions))
                room = _LONGEST
            parts[-1].lines.append(line if named else LabelledLine(line.words, None, line.labels))
            room -= len(line.words)
    chance.shuffle(parts)
    group, words = [], 0
    for part in parts:
        group.append(part)
        words += sum(len(line.words) for line in part.lines)
        if words >= schedule.words or part is parts[-1]:
            yield group
            group, words = [], 0


def fit_network(
    start: PronounNetwork,
    lessons: Callable[[random.Random], Sequence[LabelledDocument]],
    schedule: Schedule,
    seed: int,
    progress: Progress = no_progress,
) -> PronounNetwork:
    """Go on from ``start``. ``lessons`` is called for each epoch. The pre-trained vectors stay as they are."""
    chance, weights = random.Random(seed), trainable(start.weights)
    weights["cues"].register_hook(lambda gradient: gradient.index_fill(0, torch.tensor([0]), 0))

    def losses() -> Iterator[tuple[float, Tensor]]:
        for epoch in progress(range(schedule.epochs), "pronouns"):
            groups = list(_groups(lessons(chance), schedule, chance))
            for step, group in enumerate(groups):
                if (batch := make_batch(group, start.vocabulary.persons)).gaps:
                    done = (epoch + (step + 0.5) / len(groups)) / schedule.epochs
                    yield done, _loss(start, weights, batch, schedule)

    return PronounNetwork(
        start.classes, start.vocabulary, descend(weights, losses(), schedule.rate, schedule.decay, seed)
    )


def tune_network(
    start: PronounNetwork, lessons: Sequence[LabelledDocument], seed: int, progress: Progress = no_progress
) -> PronounNetwork:
    """Learn labelled documents: in fewer epochs if they are very many, and in more if they are few."""
    words = sum(len(line.words) for lesson in lessons for line in lesson.lines)
    usual = Schedule()
    epochs = max(min(usual.epochs, _MOST_WORDS // words), 1, min(_LEAST_WORDS // words, 40))
    return fit_network(with_cues(start, lessons), lambda _: lessons, replace(usual, epochs=epochs), seed, progress)
