"""Training the student: first on the teacher's states and answers over open text, then on the gold trees."""

import copy
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from eerecover.encoder.heads import Heads
from eerecover.encoder.inputs import RESERVED, InputTable, dictionary_words
from eerecover.encoder.schema import Labels, StudentVocabulary
from eerecover.training.encoding.examples import Example
from eerecover.training.encoding.loop import DEVICE, Rates, batches_of, fit
from eerecover.training.encoding.student import Shape, Student
from eerecover.training.encoding.targets import TreeTargets, loss_of, padded, teacher_targets
from encoder_building.states import StoredStates

_MIN_COUNT = 3  # of a character or a word, for it to have a vector
_MAX_WORDS = 40_000
_DISTILLING_RATES = Rates(matrices=2e-3, embeddings=1e-2, others=1e-3)
_TUNING_RATES = Rates(matrices=4e-4, embeddings=1e-3, others=2e-4)
_BATCH = 1024  # characters
_BATCHES_A_STEP = 3
_STATE_WEIGHT = 2.0  # of the mean squared difference from the teacher's state, for each character
_TUNING_DROPOUT = 0.1


def vocabulary_of(sentences: Sequence[str]) -> StudentVocabulary:
    """Return the characters, the longer words and the word classes that the sentences have often enough."""
    tagged = Counter(pair for sentence in sentences for pair in dictionary_words(sentence))
    words: Counter[str] = Counter()
    for (word, _), count in tagged.items():
        if len(word) > 1:
            words[word] += count
    characters = Counter("".join(sentences))
    return StudentVocabulary(
        "".join(character for character, count in characters.most_common() if count >= _MIN_COUNT),
        tuple(word for word, count in words.most_common(_MAX_WORDS) if count >= _MIN_COUNT),
        tuple(sorted({word_class for _, word_class in tagged})),
    )


class Distiller:
    """Holds the open text with the teacher's states, and trains students on it."""

    def __init__(self, sentences: Sequence[str], states: StoredStates, heads: Heads, labels: Labels) -> None:
        self._lengths = [len(sentence) for sentence in sentences]
        self._states = states
        self._heads = heads
        self._labels = labels
        self._vocabulary = vocabulary_of(sentences)
        self._table = InputTable(self._vocabulary)
        self._rows = [self._table.rows(sentence).astype(np.int32) for sentence in sentences]

    def distil(self, shape: Shape, passes: float, checkpoint: Path, seed: int) -> Student:
        """Return a student that has read the open text so many times. Its heads start as the teacher's."""
        torch.manual_seed(seed)
        student, generator = Student(self._vocabulary, self._labels, shape).to(DEVICE), random.Random(seed)
        student.heads.load_state_dict(self._heads.state_dict())
        if not checkpoint.exists():
            self._start_embeddings(student)
        batches = batches_of(self._lengths, _BATCH, generator)
        wanted = round(passes * len(batches))
        while len(batches) < wanted:
            batches += batches_of(self._lengths, _BATCH, generator)
        steps = [batches[start : start + _BATCHES_A_STEP] for start in range(0, wanted, _BATCHES_A_STEP)]
        fit(student, steps, lambda batch: self._loss(student, batch), _DISTILLING_RATES, checkpoint, seed)
        return student

    def tune(
        self, distilled: Student, examples: Sequence[Example], epochs: int, checkpoint: Path, seed: int
    ) -> Student:
        """Return a copy that is tuned on gold trees. Each step has some open text too, so that it is not forgotten."""
        student, generator, targets_of = copy.deepcopy(distilled), random.Random(seed), TreeTargets(self._labels)
        for module in student.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = _TUNING_DROPOUT
        lengths = [len(example.text) for example in examples]
        gold = [batch for _ in range(epochs) for batch in batches_of(lengths, _BATCH, generator)]
        open_text = batches_of(self._lengths, _BATCH // 2, generator)
        steps = [[(True, batch), (False, generator.choice(open_text))] for batch in gold]

        def loss(batch: tuple[bool, list[int]]) -> Tensor:
            is_gold, numbers = batch
            if not is_gold:
                return self._loss(student, numbers)
            chosen = [examples[number] for number in numbers]
            rows, mask = padded([torch.from_numpy(self._table.rows(example.text)).to(DEVICE) for example in chosen])
            return loss_of(student.heads, student(rows, mask), mask, targets_of(chosen, DEVICE)) / _BATCH

        fit(student, steps, loss, _TUNING_RATES, checkpoint, seed)
        return student

    def _inputs(self, number: int) -> Tensor:
        return torch.from_numpy(self._rows[number]).long().to(DEVICE)

    def _loss(self, student: Student, batch: list[int]) -> Tensor:
        """Return how far the student is from the teacher's states and answers, on some of the open text."""
        rows, mask = padded([self._inputs(number) for number in batch])
        wanted, _ = padded([self._states[number] for number in batch])
        states = student(rows, mask)
        distance = ((states - wanted).square().mean(-1) * mask).sum()
        answers = loss_of(student.heads, states, mask, teacher_targets(self._heads, wanted, mask))
        loss: Tensor = (answers + _STATE_WEIGHT * distance) / _BATCH
        return loss

    @torch.no_grad()
    def _start_embeddings(self, student: Student) -> None:
        """Start a character's vector at its mean state in the teacher, and a word's at what it adds to that."""
        characters, words = student.character_embedding.weight, student.word_embedding.weight
        character_means = self._mean_states(0, len(characters), torch.zeros_like(characters))
        word_means = self._mean_states(1, len(words), character_means)
        word_means[:RESERVED] = 0
        axes = torch.linalg.svd(word_means, full_matrices=False).Vh[: words.shape[1]]
        characters.copy_(character_means)
        words.copy_(word_means @ axes.T)
        student.word_projection.weight.copy_(axes.T)

    def _mean_states(self, column: int, size: int, by_character: Tensor) -> Tensor:
        """Return the mean of the teacher's states for each row of one table, less their characters' vectors."""
        sums, counts = torch.zeros(size, by_character.shape[1], device=DEVICE), torch.ones(size, device=DEVICE)
        for number in range(len(self._rows)):
            rows = self._inputs(number)
            sums.index_add_(0, rows[:, column], self._states[number] - by_character[rows[:, 0]])
            counts.index_add_(0, rows[:, column], torch.ones(len(rows), device=DEVICE))
        return sums / counts[:, None]
