"""Training on a few documents, and the file that holds the result."""

import json
import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from eerecover import InputError, ModelError
from eerecover.evaluation.scores import Scores
from eerecover.learn.archive import FORMAT_VERSION
from eerecover.model import load_model, save_model
from eerecover.options import Options
from eerecover.pipeline import Pipeline
from eerecover.syntax.lexicon import Lexicon
from eerecover.tagging.views import VIEWS
from eerecover.training.fit_network import new_network
from eerecover.training.lexicon import learn_words
from eerecover.training.train import Settings, require_empties, train
from eerecover.trees.corpus import Document
from eerecover.trees.empties import strip
from eerecover.trees.reader import read_tree


@pytest.fixture(scope="module")
def trained(dev, grammar, model, few_vectors):
    """A model for a view."""
    corpus, network = dev[::6], new_network(few_vectors, grammar, seed=0)
    resolver, lexicon = replace(model.resolver, vectors=few_vectors), learn_words(Lexicon(), corpus, grammar)
    return cache(lambda view: train(corpus, grammar, lexicon, network, resolver, Settings(view, seed=3)))


@pytest.fixture(scope="module")
def held_out(dev):
    return [tree for document in dev[1::6] for tree in document.gold]


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "good.npz"
    save_model(trained("hybrid"), path)
    return path


def recover(model, gold):
    return [result.tree for result in Pipeline(model, Options()).recover_batch([strip(tree) for tree in gold])]


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_learns_and_survives_saving(view, trained, held_out, tmp_path):
    model, scores = trained(view), Scores()
    found = recover(model, held_out)
    for pair in zip(held_out, found, strict=True):
        scores.add(*pair)
    assert scores.metrics["position"].f > 60
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert (loaded.tagger.scanner, loaded.about, loaded.lexicon) == (model.tagger.scanner, model.about, model.lexicon)
    assert recover(loaded, held_out) == found


def test_training_repeats_with_one_seed(trained, saved, tmp_path):
    save_model(trained.__wrapped__("hybrid"), tmp_path / "again.npz")
    with np.load(saved) as first, np.load(tmp_path / "again.npz") as second:
        np.testing.assert_equal(dict(first), dict(second))


def test_one_tree_is_enough_to_train(model, grammar):
    gold = [read_tree("( (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 睡))))")]
    model = train([Document("one", gold, [])], grammar, Lexicon(), model.pronouns, model.resolver, Settings())
    assert recover(model, gold) == gold


def test_treebank_without_empty_elements_is_refused(dev):
    with pytest.raises(InputError, match=r"^bare\.mrg: no empty elements"):
        require_empties([Document("bare", dev[0].parsed, [])], "bare.mrg")


def test_model_that_cannot_be_written_is_an_error(trained, saved):
    with pytest.raises(ModelError, match="cannot write"):
        save_model(trained("hybrid"), saved / "below-a-file.npz")


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:999] + bytes(99) + data[1098:]],
    ids=["empty", "cut short", "overwritten"],
)
def test_damaged_file(damage, saved, tmp_path):
    (tmp_path / "bad.npz").write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ModelError, match=r"bad\.npz: damaged.*eerecover train"):
        load_model(tmp_path / "bad.npz")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda header, arrays: header.update(format=FORMAT_VERSION + 1), "newer release.*upgrade"),
        (lambda header, arrays: header.pop("tagger"), "damaged.*lacks 'tagger'"),
        (lambda header, arrays: header["tagger"].update(view="round"), "damaged.*round"),
        (lambda header, arrays: header["grammar"].pop("heads"), "damaged.*heads"),
        (lambda header, arrays: header["lexicon"].update(characters={"貓貓": "猫"}), "damaged"),
        (lambda header, arrays: arrays.pop("vectors"), "damaged.*lacks 'vectors'"),
        (lambda header, arrays: arrays.update(commas=arrays["commas"][1:]), "damaged"),
        (lambda header, arrays: arrays.update(commas=arrays["commas"][:, None]), "damaged"),
        (lambda header, arrays: arrays.update({"pronouns.cues": arrays["pronouns.cues"].T}), "damaged"),
        (lambda header, arrays: arrays["commas"].fill(np.nan), "damaged"),
    ],
    ids=["newer", "no tagger", "view", "grammar", "characters", "no array", "short", "two axes", "turned", "nan"],
)
def test_unusable_contents_are_refused_on_load(damage, message, saved, tmp_path):
    with np.load(saved) as members:
        arrays = dict(members)
    header = json.loads(arrays.pop("header").tobytes())
    damage(header, arrays)
    np.savez(tmp_path / "bad.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    with pytest.raises(ModelError, match=message):
        load_model(tmp_path / "bad.npz")


class Marker:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    "write",
    [lambda path, marker: path.write_bytes(pickle.dumps(marker)), lambda path, marker: np.savez(path, header=[marker])],
    ids=["pickle", "object array"],
)
def test_pickled_model_is_refused_unread(write, tmp_path):
    write(tmp_path / "bad.npz", Marker(tmp_path / "unpickled"))
    with pytest.raises(ModelError, match="not an eerecover model"):
        load_model(tmp_path / "bad.npz")
    assert not (tmp_path / "unpickled").exists()
