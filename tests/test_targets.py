"""Floors under the default model's scores, on trees that it is never trained on."""

from pathlib import Path

import pytest

import eerecover
from eerecover.doc import docs_of
from eerecover.evaluation.scores import Scores
from eerecover.io.corpus import read_corpus
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.resources import data_dir
from eerecover.trees.empties import strip

GUIDELINES = Path(__file__).resolve().parents[2] / "shared" / "data" / "guidelines" / "dev.mrg"


@pytest.mark.skipif(not GUIDELINES.is_file(), reason=f"the guidelines' trees are not distributed; none at {GUIDELINES}")
def test_typed_f_on_the_guidelines(model):
    scores = Scores()
    for document in read_corpus([GUIDELINES]):
        docs = eerecover.Recoverer(model).annotate(docs_of(map(strip, document.gold)))
        for gold, doc in zip(document.gold, docs, strict=True):
            scores.add(gold, doc.tree)
    assert scores.metrics["typed"].f >= 82


@pytest.mark.parametrize(("form", "least"), [("gold", 90.0), ("parsed", 61.3)])
def test_typed_f_on_our_test_part(form, least):
    scores = Scores()
    for document in read_corpus([data_dir("treebank") / "test"]):
        trees = document.parsed if form == "parsed" else map(strip, document.gold)
        recovered = eerecover.recover_document(map(write_tree, trees))
        for gold, tree in zip(document.gold, recovered, strict=True):
            scores.add(gold, read_tree(tree))
    assert scores.trees > 400
    assert scores.metrics["typed"].f >= least
