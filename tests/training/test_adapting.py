"""The parts of adapting the default model: its linear classifiers, and its encoder on the way to torch and back."""

import copy
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from eerecover.cli.console import Console
from eerecover.encoder.graph_check import checked_graph
from eerecover.encoder.inputs import InputTable
from eerecover.io.corpus import GoldDocument
from eerecover.io.writer import write_tree
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.recoverer import Recoverer
from eerecover.training import user_encoder
from eerecover.training.adapt_linear import adapt_binary, adapt_multiclass
from eerecover.training.encoding import tuning
from eerecover.training.encoding.graphs import to_onnx, to_torch
from eerecover.training.fit_linear import Dataset
from eerecover.training.progress import no_progress
from eerecover.trees.node import map_nodes


def dataset(answer, size=400):
    data, chance = Dataset(), random.Random(0)
    for _ in range(size):
        features = [chance.choice("ab"), f"word={chance.randrange(100)}"]
        data.add(features, answer(features[0], chance))
    return data


def test_a_convention_moves_a_classifier_and_noise_does_not():
    model = BinaryModel(["a", "b", "unseen"], np.array([3, -3, 2], np.float32), 0.0)
    noisy = adapt_binary(model, dataset(lambda feature, chance: (feature == "a") == (chance.random() < 0.95)))
    assert noisy.weights == model.weights
    turned = adapt_binary(model, dataset(lambda feature, chance: feature == "b"))
    assert turned.probability(["a"]) < 0.2 < 0.8 < turned.probability(["b"])
    assert turned.weights["unseen"] == 2


def test_a_classifier_gains_the_users_label():
    model = LinearModel(["x", "y"], ["a", "b"], np.array([[3, 0], [0, 3]], np.float32), np.zeros(2, np.float32))
    adapted = adapt_multiclass(model, dataset(lambda feature, chance: "x" if feature == "a" else "z"))
    assert min(adapted.distribution(["a"])["x"], adapted.distribution(["b"])["z"]) > 0.8


@torch.no_grad()
def test_the_graphs_compute_what_torch_does_and_lose_nothing(model):
    network, text = model.encoder.network, "我常去邻居的院子。"
    student = to_torch(network, model.encoder.labels)
    first, last = [0, 1, 2, 4, 10], [0, 1, 3, 9, 10]
    states = student(torch.from_numpy(InputTable(network.vocabulary).rows(text))[None])
    *scores, fences = student.heads.words(states, torch.tensor([first]), torch.tensor([last]))
    wanted = [
        student.heads.boundaries(states)[0],
        *(score[0] for score in scores),
        student.heads.labels(fences[0], [0], [2]),
    ]

    again = to_onnx(student)
    own_states, boundaries = again.read_characters(text)
    *own_scores, own_fences = again.read_words(own_states, first, last)
    for found, tensor in zip([boundaries, *own_scores, again.label_spans(own_fences, [0], [2])], wanted, strict=True):
        assert np.abs(found - tensor.numpy()).mean() < 0.3
    assert boundaries == pytest.approx(network.read_characters(text)[1], abs=1e-3)
    assert all(map(checked_graph, again.graphs.values()))


def test_the_parser_learns_a_users_label(model, dev, monkeypatch):
    def relabelled(tree):
        return map_nodes(tree, lambda node: node._replace(label=node.label.replace("DNP", "DEP")))

    monkeypatch.setattr(tuning, "_BATCH", 256)
    monkeypatch.setattr(tuning, "_REHEARSED", 64)
    trees = [relabelled(tree) for document in dev for tree in document.gold if "(DNP" in write_tree(tree)]
    encoder = tuning.EncoderTuner(model, 0, no_progress).tuned([GoldDocument("mine", trees[:50], [])])
    [sentence] = Recoverer(replace(model, encoder=encoder)).parse("我常去邻居的院子。")
    assert "(DEP (NP (NN 邻居)) (DEG 的))" in sentence.tree


@pytest.mark.parametrize(("tuned_score", "is_kept"), [(80.2, False), (85.0, True)])
def test_a_tuned_encoder_is_kept_only_if_it_parses_unseen_trees_better(model, dev, monkeypatch, tuned_score, is_kept):
    def tuned(self, corpus):
        encoder = copy.copy(model.encoder)
        encoder.seen = {document.name for document in corpus}
        return encoder

    def score(candidate, fold):
        if candidate.encoder is model.encoder:
            return 80.0
        assert candidate.encoder.seen.isdisjoint(document.name for document in fold)
        return tuned_score

    monkeypatch.setattr(tuning.EncoderTuner, "tuned", tuned)
    monkeypatch.setattr(user_encoder, "parsing_score", score)
    new, unseen = user_encoder.with_tuned_encoder(model, dev[:6], 0, Console(quiet=True))
    assert (new.encoder is not model.encoder, len(unseen)) == (is_kept, 1 + is_kept)
