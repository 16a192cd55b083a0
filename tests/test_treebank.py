"""The sizes that the data sheets promise. ``tools/validate_treebank.py`` checks the form."""

import json
from collections import Counter
from pathlib import Path

import pytest

from eerecover.experiments.statistics import treebank_statistics
from eerecover.io.corpus import read_corpus
from eerecover.io.lines import TextFile
from eerecover.resources import data_dir
from eerecover.text.standoff import read_standoff

TREEBANK = data_dir("treebank")
STANDOFF = sorted((TREEBANK / "pronouns").glob("*.jsonl"))
TEXT = Path(__file__).resolve().parents[2] / "shared" / "data" / "text"


def test_trees(model):
    size, types, rare, _, pronouns = treebank_statistics(read_corpus([TREEBANK]), model).values()
    assert len(size) == 6 + 1
    for name, least in {
        "with a subject": 2500,
        "words": 40_000,
        "over 30 words": 400,
        "% own tag sequence": 85,
    }.items():
        assert size[-1][name] >= least, name
    assert min(row["count"] for row in types + rare) >= 60
    assert [row["count"] >= 15 for row in pronouns] == [True] * 14
    assert sum(len(document.gold) for document in read_corpus([TREEBANK / "test"])) >= 400


def test_pronoun_labels(grammar):
    records = [json.loads(line) for path in STANDOFF for line in path.read_text("utf-8").splitlines()]
    labels = [label for record in records for label in record["pronouns"]]
    assert len(labels) >= 8000
    assert {pronoun for _, _, pronoun, _ in labels} == set(grammar.pronouns)
    assert {role for *_, role in labels} == {"subject", "object", "possessive"}
    assert max(Counter((record["source"], record["id"]) for record in records).values()) == 1


@pytest.mark.skipif(not TEXT.is_dir(), reason=f"the labelled text is not distributed; none at {TEXT}")
@pytest.mark.parametrize("path", STANDOFF, ids=lambda path: path.stem)
def test_pronoun_labels_fit_their_text(path):
    assert len(read_standoff(TextFile(path), path.stem, TEXT)) == len(path.read_text("utf-8").splitlines())
