"""Floors under the default model's scores, on trees that it is never trained on."""

from pathlib import Path

import pytest

from eerecover.experiments.own_brackets import mending_row, raw_text_row
from eerecover.experiments.trials import run_trial
from eerecover.resources import data_dir
from eerecover.training.corpora import read_gold

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
GUIDELINES, TEXT = SHARED / "guidelines" / "dev.mrg", SHARED / "text"


def typed_f(model, documents, form):
    return run_trial(model, documents, form).scores.metrics["typed"].f


@pytest.mark.skipif(not GUIDELINES.is_file(), reason=f"the guidelines' trees are not distributed; none at {GUIDELINES}")
def test_typed_f_on_the_guidelines(model):
    assert typed_f(model, read_gold([GUIDELINES]), "plain") >= 87.9


@pytest.mark.parametrize(("form", "floor"), [("plain", 91.1), ("parsed", 76.0), ("beam", 76.0)])
def test_typed_f_on_the_written_test_part(model, form, floor):
    assert typed_f(model, read_gold([data_dir("treebank") / "test"]), form) >= floor


@pytest.mark.skipif(not TEXT.is_dir(), reason=f"the labelled text is not distributed; none at {TEXT}")
@pytest.mark.parametrize(("form", "floor"), [("plain", 94.0), ("parsed", 74.0)])
def test_typed_f_on_the_real_test_part(model, form, floor):
    assert typed_f(model, read_gold([data_dir("treebank") / "real" / "test"], text=TEXT), form) >= floor


def test_typed_f_with_brackets_of_its_own(model):
    test = read_gold([data_dir("treebank") / "test"])
    assert mending_row(model, test, "parsed")["typed"] >= 81
    assert raw_text_row(model, test)["typed"] >= 81


def test_typed_f_of_the_fast_model(fast):
    test = read_gold([data_dir("treebank") / "test"])
    assert typed_f(fast, test, "plain") >= 90.3
    assert typed_f(fast, test, "parsed") >= 61.3
