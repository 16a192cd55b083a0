"""Training on a few documents."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from eerecover import InputError, ModelError
from eerecover.doc import docs_of
from eerecover.empties.views import VIEWS
from eerecover.evaluation.scores import Scores
from eerecover.io.corpus import GoldDocument
from eerecover.io.reader import read_tree
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.recoverer import Recoverer
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.fit_network import new_network
from eerecover.training.lexicon import learn_words
from eerecover.training.train import Settings, require_empties, train
from eerecover.trees.empties import strip


@pytest.fixture(scope="module")
def trained(dev, grammar, fast, few_vectors):
    """A model for a view."""
    corpus, network = dev[::6], new_network(few_vectors, grammar, seed=0)
    resolver = ResolverStage(replace(fast.resolver.ranker, vectors=few_vectors))
    lexicon = learn_words(Lexicon(), corpus, grammar)
    base = replace(fast, grammar=grammar, lexicon=lexicon, pronouns=PronounStage(network), resolver=resolver)
    return cache(lambda view: train(corpus, base, Settings(view, seed=3)))


@pytest.fixture(scope="module")
def held_out(dev):
    return [tree for document in dev[1::6] for tree in document.gold]


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "good.npz"
    save_model(trained("hybrid"), path)
    return path


def recover(model, gold):
    return [doc.tree for doc in Recoverer(model).annotate(docs_of(map(strip, gold)))]


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_learns_and_survives_saving(view, trained, held_out, tmp_path):
    model, scores = trained(view), Scores()
    found = recover(model, held_out)
    for pair in zip(held_out, found, strict=True):
        scores.add(*pair)
    assert scores.metrics["position"].f > 60
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert (loaded.empties.tagger.scanner.view, loaded.about, loaded.lexicon) == (view, model.about, model.lexicon)
    assert recover(loaded, held_out) == found


def test_training_repeats_with_one_seed(trained, saved, tmp_path):
    save_model(trained.__wrapped__("hybrid"), tmp_path / "again.npz")
    with np.load(saved) as first, np.load(tmp_path / "again.npz") as second:
        np.testing.assert_equal(dict(first), dict(second))


def test_one_tree_is_enough_to_train(model):
    gold = [read_tree("( (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 睡))))")]
    model = train([GoldDocument("one", gold, [])], replace(model, lexicon=Lexicon()), Settings())
    assert recover(model, gold) == gold


def test_treebank_without_empty_elements_is_refused(dev):
    with pytest.raises(InputError, match=r"^bare\.mrg: no empty elements"):
        require_empties([GoldDocument("bare", dev[0].parsed, [])], "bare.mrg")


def test_model_that_cannot_be_written_is_an_error(trained, saved):
    with pytest.raises(ModelError, match="cannot write"):
        save_model(trained("hybrid"), saved / "below-a-file.npz")
