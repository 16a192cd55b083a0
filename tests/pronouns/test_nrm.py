"""The pronoun network."""

import numpy as np
import pytest
import torch

import eerecover
from eerecover.training.fit_nrm import fit_network
from eerecover.training.train import pronoun_examples


@pytest.fixture(scope="module")
def examples(dev, model, grammar):
    return list(pronoun_examples(dev[:4], grammar, model.lexicon))


@pytest.fixture(scope="module")
def network(examples, model, grammar):
    return fit_network(examples, grammar.pronouns, model.pronouns.vectors, seed=1)


def test_numpy_agrees_with_torch(network, dev, model, grammar):
    gaps = [gap for gap, _ in pronoun_examples(dev, grammar, model.lexicon)]
    expected = torch.softmax(network(*network.encode(gaps)), dim=1).detach().numpy()
    assert expected.shape == (len(gaps), 14)
    np.testing.assert_allclose(network.export().probabilities(gaps), expected, atol=1e-5)


def test_training_fits_its_examples_and_repeats(network, examples, model, grammar):
    gaps, pronouns = zip(*examples, strict=True)
    again = fit_network(examples, grammar.pronouns, model.pronouns.vectors, seed=1).export()
    np.testing.assert_array_equal(again.probabilities(gaps), network.export().probabilities(gaps))
    assert np.mean(np.array(again.generate(gaps)) == pronouns) > 0.9


@pytest.mark.parametrize(
    ("tree", "pronoun"),
    [
        ("(IP (VP (ADVP (AD 别)) (VP (VV 碰) (NP (NN 烙铁)))) (PU ！))", "你"),
        ("(IP (VP (VE 有) (IP (NP (NN 人)) (VP (VV 吹) (NP (NN 口琴))))) (PU 。))", "existential"),
    ],
)
def test_pronoun_beyond_doubt(tree, pronoun):
    assert [empty.pronoun for empty in eerecover.analyze(tree).empties] == [pronoun]
