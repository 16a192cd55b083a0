"""Tuning the shipped encoder, and so the parser, on a user's trees."""

import copy
import random
from collections.abc import Sequence

import msgspec
import torch
from torch import Tensor

from eerecover.encoder.encoder import MAX_PIECE, Encoder
from eerecover.encoder.inputs import InputTable
from eerecover.encoder.runtime import OnnxNetwork
from eerecover.encoder.schema import Labels
from eerecover.io.corpus import GoldDocument, read_corpus
from eerecover.model.model import Model
from eerecover.resources import data_dir
from eerecover.training.encoding.examples import Example, gold_example, labels_of
from eerecover.training.encoding.graphs import to_onnx, to_torch
from eerecover.training.encoding.loop import DEVICE, Rates, batches_of, fit
from eerecover.training.encoding.student import Student
from eerecover.training.encoding.targets import TreeTargets, loss_of, padded
from eerecover.training.progress import Progress
from eerecover.trees.node import ROOT_LABELS, Node, overt_words

_EPOCHS = 3
_BATCH = 1024  # characters of the user's trees in each step
_REHEARSED = 512  # and of the shipped treebank
_RATES = Rates(matrices=2e-4, embeddings=5e-4, others=2e-3)  # chosen on the dev parts
_DROPOUT = 0.1
_STATE_WEIGHT = 2.0  # of the mean squared change of a character's state, which the pronoun networks read
_NEW_LABEL_ODDS = -2.0  # at which a phrase label starts that the encoder has not met


class EncoderTuner:
    """Tunes copies of a model's encoder. On sentences of the shipped treebank, each is held to its earlier states."""

    def __init__(self, base: Model, seed: int, progress: Progress) -> None:
        encoder = base.require_encoder("be tuned")
        assert isinstance(encoder.network, OnnxNetwork)
        self._base = base
        self._seed = seed
        self._progress = progress
        self._labels = encoder.labels
        self._student = to_torch(encoder.network, encoder.labels)
        self._table = InputTable(encoder.network.vocabulary)
        shipped = (
            overt_words(tree) for document in read_corpus([data_dir("treebank") / "train"]) for tree in document.gold
        )
        self._rehearsed = ["".join(map(encoder.spell, words))[:MAX_PIECE] for words in shipped]

    def tuned(self, corpus: Sequence[GoldDocument]) -> Encoder:
        """Return the encoder after it has learnt the words, tags, brackets and empty elements of these trees."""
        base, generator = self._base, random.Random(self._seed)
        trees = (_under_root(tree) for document in corpus for tree in document.gold if overt_words(tree))
        examples = [gold_example(tree, base.grammar, base.lexicon) for tree in trees]
        examples = [example for example in examples if example.spans and len(example.text) <= 2 * MAX_PIECE]
        labels = _with_new_phrases(self._labels, labels_of(examples))
        before = _with_phrase_rows(self._student, len(labels.phrases)).to(DEVICE)
        student, targets_of = copy.deepcopy(before), TreeTargets(labels)
        for module in student.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = _DROPOUT
        lengths = [len(example.text) for example in examples]
        rehearsed = batches_of(list(map(len, self._rehearsed)), _REHEARSED, generator)
        steps = [
            [(True, batch), (False, generator.choice(rehearsed))]
            for _ in range(_EPOCHS)
            for batch in batches_of(lengths, _BATCH, generator)
        ]

        def loss(batch: tuple[bool, list[int]]) -> Tensor:
            is_gold, numbers = batch
            if not is_gold:
                return self._drift(student, before, [self._rehearsed[number] for number in numbers]) / _BATCH
            chosen: list[Example] = [examples[number] for number in numbers]
            rows, mask = self._inputs([example.text for example in chosen])
            return loss_of(student.heads, student(rows, mask), mask, targets_of(chosen, DEVICE)) / _BATCH

        fit(student, steps, loss, _RATES, None, self._seed, self._progress)
        return Encoder(to_onnx(student), labels, base.grammar, base.lexicon)

    def _inputs(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        return padded([torch.from_numpy(self._table.rows(text)).to(DEVICE) for text in texts])

    def _drift(self, student: Student, before: Student, texts: Sequence[str]) -> Tensor:
        """Return how far the student's states for some sentences are from what they were."""
        rows, mask = self._inputs(texts)
        with torch.no_grad():
            wanted = before(rows, mask)
        distance: Tensor = ((student(rows, mask) - wanted).square().mean(-1) * mask).sum()
        return _STATE_WEIGHT * distance


def _under_root(tree: Node) -> Node:
    return tree if tree.label in ROOT_LABELS else Node("", (tree,))


def _with_new_phrases(old: Labels, own: Labels) -> Labels:
    """Return the labels with the user's phrases. Tags and gaps stay, since the pronoun networks read their scores."""
    children = {
        category: tuple(dict.fromkeys(old.children.get(category, ()) + own.children.get(category, ())))
        for category in old.children | own.children
    }
    return msgspec.structs.replace(old, phrases=tuple(dict.fromkeys(old.phrases + own.phrases)), children=children)


@torch.no_grad()
def _with_phrase_rows(student: Student, count: int) -> Student:
    """Return a copy whose head scores so many phrase labels."""
    student = copy.deepcopy(student)
    output = student.heads.labels.output
    new = count - output.out_features
    output.weight = torch.nn.Parameter(torch.nn.functional.pad(output.weight, (0, 0, 0, new)))
    output.bias = torch.nn.Parameter(torch.nn.functional.pad(output.bias, (0, new), value=_NEW_LABEL_ODDS))
    output.out_features = count
    return student
