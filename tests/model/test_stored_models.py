"""A model of every format version still opens, and gives the answers that were recorded for it."""

import pytest
from stored_models import FOLDER, MODELS, answers, read_file, recorded_answers, same, write_file

import eerecover
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.model.schema import FORMAT_VERSION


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
    return eerecover.load(write_file(path, header, arrays))


def test_every_format_has_a_stored_model():
    assert {read_file(name)[0]["format"] for name in MODELS} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_gives_its_recorded_answers(name):
    found = answers(eerecover.load(FOLDER / f"{name}.npz"), MODELS[name])
    for row, recorded in zip(found, recorded_answers(name), strict=True):
        assert same(row, recorded), f"{row}\n{recorded}"


@pytest.mark.parametrize("name", ["format-1", "format-2-linear", "format-2-masc"])
def test_an_old_model_saved_anew_gives_the_same_answers(name, tmp_path):
    save_model(load_model(FOLDER / f"{name}.npz"), tmp_path / "new.npz")
    assert same(list(answers(eerecover.load(tmp_path / "new.npz"), MODELS[name])), recorded_answers(name))


@pytest.mark.parametrize("lost", sorted(set().union(*FAMILIES.values())), ids=" ".join)
def test_the_answers_change_when_a_family_of_features_is_lost(lost, tmp_path):
    def changes(name):
        found = answers(without_family(name, lost, tmp_path / "model.npz"), MODELS[name])
        return not all(map(same, found, recorded_answers(name)))

    assert any(changes(name) for name, known in FAMILIES.items() if lost in known)
