"""The pronoun networks: reading in batches, and what the default model makes of context."""

import random
from itertools import pairwise

import numpy as np
import pytest
import torch

import eerecover
from eerecover.pronouns.discourse import Encoded, Gap
from eerecover.pronouns.nrm import reader as reader_module
from eerecover.pronouns.nrm.reader import NetworkReader, context_lines
from eerecover.training.fit_network import make_batch, score_batch
from eerecover.training.pronoun_data import LabelledDocument, LabelledLine, PronounLabel, from_trees


@pytest.fixture(scope="module")
def documents(dev, model):
    return [from_trees(document, model.grammar, model.lexicon, encoder=model.encoder) for document in dev[::5]]


def read(network, batch, cuts=()):
    """The scores of all positions and the probabilities at all gaps, from batches that are cut before these lines."""
    reader, positions, classes = NetworkReader(network), [], []
    for start, end in pairwise([0, *cuts, len(batch.lines)]):
        reader.read(batch.lines[start:end])
        positions += reader.positions()
        gaps = [Gap(gap.line - start, *gap[1:]) for gap in batch.gaps if start <= gap.line < end]
        classes.append(reader.pronouns(gaps).classes)
    return np.concatenate(positions), np.vstack(classes)


def test_numpy_agrees_with_torch(model, documents):
    network = model.pronouns.network
    batch = make_batch(documents, network.vocabulary.persons)
    weights = {name: torch.from_numpy(array) for name, array in network.weights.items()}
    tokens, odds, _, scores = score_batch(network, weights, batch, dropout=0.0)
    positions, classes = read(network, batch)
    assert classes.shape == (len(batch.gaps), 14)
    np.testing.assert_allclose(positions, np.delete(odds.numpy(), tokens.starts, axis=0), atol=1e-3)
    np.testing.assert_allclose(classes, scores[:, :-1].softmax(dim=1).numpy(), atol=1e-4)


@pytest.mark.parametrize("size", [1, 7])
def test_where_batches_are_cut_changes_nothing(model, documents, size):
    batch = make_batch(documents, model.pronouns.network.vocabulary.persons)
    parts = read(model.pronouns.network, batch, range(size, len(batch.lines), size))
    for whole, cut in zip(read(model.pronouns.network, batch), parts, strict=True):
        np.testing.assert_allclose(cut, whole, atol=1e-3)


@pytest.mark.parametrize("lengths", [(400, 5, 5), (3, 400, 5), (20, 7, 145, 2, 300, 300, 5), (144, 143, 5)])
def test_long_lines_are_carried_short_with_the_same_answers(model, lengths):
    network, rng = model.pronouns.network, random.Random(0)
    words = [*network.vocabulary.vectors.words[:300], *"“”" * 10]
    lines = [LabelledLine(rng.choices(words, k=length), None, [PronounLabel(0, "我")]) for length in lengths]
    lines = [line._replace(encoded=Encoded(model.encoder.read(line.words).states)) for line in lines]
    batch = make_batch([LabelledDocument(lines)], network.vocabulary.persons)
    assert max(len(line.words) for line in context_lines(batch.lines)) < 150
    for whole, cut in zip(read(network, batch), read(network, batch, range(1, len(lines))), strict=True):
        np.testing.assert_allclose(cut, whole, atol=2e-5)


def test_scoring_gaps_in_parts_changes_nothing(model, documents, monkeypatch):
    network = model.pronouns.network
    batch = make_batch(documents, network.vocabulary.persons)
    _, whole = read(network, batch)
    monkeypatch.setattr(reader_module, "_GAPS_SCORED_AT_ONCE", 5)
    np.testing.assert_allclose(read(network, batch)[1], whole, atol=1e-5)


@pytest.mark.parametrize(
    ("tree", "pronoun"),
    [
        ("(IP (VP (ADVP (AD 别)) (VP (VV 碰) (NP (NN 烙铁)))) (PU ！))", "你"),
        ("(IP (VP (VE 有) (IP (NP (NN 人)) (VP (VV 吹) (NP (NN 口琴))))) (PU 。))", "existential"),
    ],
)
def test_pronoun_beyond_doubt(tree, pronoun):
    assert [empty.pronoun for empty in eerecover.analyze(tree).empties] == [pronoun]


@pytest.mark.parametrize(
    ("opening", "pronoun"),
    [
        ("周桂兰是一位女画家，她生于苏州。", "她"),
        ("周建国是一位画家，他生于苏州。", "他"),
        ("我叫周建国，我是一个画家，我生于苏州。", "我"),
    ],
)
def test_an_earlier_sentence_decides_person_and_gender(opening, pronoun):
    _, restored = eerecover.load().restore_pronouns([opening, "*pro*1987年毕业于美术学院。"], given=True)
    assert [found.pronoun for found in restored.pronouns] == [pronoun]
