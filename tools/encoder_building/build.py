"""The steps from open text and trees to the two encoders. Each keeps its result in a work folder, and is done once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import torch

from eerecover.encoder.bert import FrozenBert
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.schema import Labels
from eerecover.encoder.teacher import Teacher
from eerecover.io.corpus import GoldDocument
from eerecover.model.archive import write_archive
from eerecover.model.model import Model
from eerecover.training.encoding.examples import Example, gold_example, labels_of, parsed_example, with_fragments
from eerecover.training.encoding.graphs import to_onnx
from eerecover.training.encoding.loop import DEVICE
from eerecover.training.encoding.student import Shape, Student
from eerecover.trees.node import Node
from encoder_building.fit_student import Distiller
from encoder_building.fit_teacher import fit_teacher
from encoder_building.states import FastModule, StoredStates, frozen_states

FOLDS = 2
_TEACHER_DROPOUT = 0.1


@dataclass(frozen=True)
class Recipe:
    """How long each step runs. The defaults are those of the models that ship."""

    seed: int = 0
    shape: Shape = Shape()  # noqa: RUF009 (it is a tuple)
    teacher_epochs: int = 4
    passes: float = 1.3  # of the student over the open text
    tuning_epochs: int = 2


@dataclass
class EncoderBuild:
    """One build. ``parses`` are CoreNLP's trees of the first of ``sentences``; ``base`` gives the spelling."""

    work: Path
    base: Model
    bert: FrozenBert
    corpus: Sequence[GoldDocument]
    sentences: Sequence[str]
    parses: Sequence[Node]
    recipe: Recipe

    @cached_property
    def _gold(self) -> list[Example]:
        return self._examples(self.corpus)

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self._gold)

    @cached_property
    def teacher(self) -> Teacher:
        """The trained teacher."""
        gold, recipe = self._gold, self.recipe
        parsed = [parsed_example(tree, self.base.lexicon) for tree in self.parses]
        if [example.text for example in parsed] != self.sentences[: len(parsed)]:
            raise SystemExit("the parses are of other sentences; parse the sample again with the same seed")
        of_gold = frozen_states(self.work / "frozen-gold", [example.text for example in gold], self.bert)
        of_text = self._frozen_text

        def frozen(number: int) -> torch.Tensor:
            return of_gold[number] if number < len(gold) else of_text[number - len(gold)]

        torch.manual_seed(recipe.seed)
        teacher = Teacher(self.bert, recipe.shape.width, self.labels, _TEACHER_DROPOUT).to(DEVICE)
        checkpoint = self.work / "teacher.pt"
        fit_teacher(teacher, gold + parsed, frozen, self.labels, recipe.teacher_epochs, checkpoint, recipe.seed)
        return teacher

    def write_teacher(self, path: Path) -> None:
        """Write what the model ``bert`` adds to BERT: the labels, and the trained weights in half precision."""
        weights = self.teacher.trained_parameters()
        arrays = {name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in weights.items()}
        write_archive(path, msgspec.json.encode(self.labels), arrays)

    def student(self, without_fold: int | None = None) -> Encoder:
        """Return the student as it ships, or one that is tuned without one fold of the documents."""
        return Encoder(to_onnx(self.tuned_student(without_fold)), self.labels, self.base.grammar, self.base.lexicon)

    def tuned_student(self, without_fold: int | None = None) -> Student:
        """Return the same in torch."""
        corpus = [document for number, document in enumerate(self.corpus) if number % FOLDS != without_fold]
        checkpoint = self.work / ("tuned.pt" if without_fold is None else f"fold-{without_fold}.pt")
        epochs, seed = self.recipe.tuning_epochs, self.recipe.seed
        return self._distiller.tune(self._distilled, self._examples(corpus), epochs, checkpoint, seed)

    def _examples(self, corpus: Sequence[GoldDocument]) -> list[Example]:
        trees = with_fragments((tree for document in corpus for tree in document.gold), self.recipe.seed)
        return [gold_example(tree, self.base.grammar, self.base.lexicon) for tree in trees]

    @cached_property
    def _frozen_text(self) -> StoredStates:
        return frozen_states(self.work / "frozen", self.sentences, self.bert)

    @cached_property
    def _distiller(self) -> Distiller:
        teacher = FastModule(self.teacher, self.bert.width)
        states = StoredStates(self.work / "taught", self.sentences, lambda number: teacher(self._frozen_text[number]))
        return Distiller(self.sentences, states, self.teacher.heads, self.labels)

    @cached_property
    def _distilled(self) -> Student:
        recipe = self.recipe
        return self._distiller.distil(recipe.shape, recipe.passes, self.work / "distilled.pt", recipe.seed)
