"""A model of every format version still opens, and gives the answers that were recorded for it."""

import json

import numpy as np
import pytest
from stored_models import FOLDER, MODELS, answers, recorded_answers, same

import eerecover
from eerecover.learn.archive import FORMAT_VERSION


def read_file(name):
    with np.load(FOLDER / f"{name}.npz") as members:
        arrays = dict(members)
    return json.loads(arrays.pop("header").tobytes()), arrays


def feature_lists(header):
    """Yield each list of feature names in a header of format 2, with the part of the model that it belongs to."""
    for name, classifier in header["classifiers"].items():
        yield "tagger" if name.startswith(("detector.", "kinds.")) else name, classifier["features"]
    if "pronouns" in header:
        yield "pronouns", header["pronouns"]["cues"]
        yield "resolver", header["resolver"]["features"]


def family(part, feature):
    """The template that made a feature. A ranker of antecedents shows no scores, so all its templates are one family."""
    return part, "" if part in ("resolver", "links") else feature.partition("=")[0]


def families(name):
    return {family(part, feature) for part, features in feature_lists(read_file(name)[0]) for feature in features}


# The smaller models have no family that these lack.
FAMILIES = {name: families(name) for name in ("format-2-masc", "format-2-structured", "format-2", "format-2-linear")}


def without_family(name, lost, path):
    """Load the model with one family's features renamed, which is what it sees if the code stops making them."""
    header, arrays = read_file(name)
    for part, features in feature_lists(header):
        features[:] = [f"lost {feature}" if family(part, feature) == lost else feature for feature in features]
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return eerecover.load(path)


def test_every_format_has_a_stored_model():
    assert {read_file(name)[0]["format"] for name in MODELS} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_gives_its_recorded_answers(name):
    found = answers(eerecover.load(FOLDER / f"{name}.npz"), MODELS[name])
    for row, recorded in zip(found, recorded_answers(name), strict=True):
        assert same(row, recorded), f"{row}\n{recorded}"


@pytest.mark.parametrize("lost", sorted(set().union(*FAMILIES.values())), ids=" ".join)
def test_the_answers_change_when_a_family_of_features_is_lost(lost, tmp_path):
    def changes(name):
        found = answers(without_family(name, lost, tmp_path / "model.npz"), MODELS[name])
        return not all(map(same, found, recorded_answers(name)))

    assert any(changes(name) for name, known in FAMILIES.items() if lost in known)
