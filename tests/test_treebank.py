"""The sizes that the data sheets promise. ``tools/validate_treebank.py`` checks the form."""

import json
from collections import Counter
from pathlib import Path

import pytest

from eerecover.experiments.statistics import treebank_statistics
from eerecover.io.corpus import read_corpus
from eerecover.io.lines import TextFile
from eerecover.io.reader import read_tree
from eerecover.resources import data_dir
from eerecover.text.standoff import read_standoff
from eerecover.text.standoff_trees import read_standoff_documents
from eerecover.training.corpora import read_gold
from eerecover.trees.node import overt_words

TREEBANK = data_dir("treebank")
STANDOFF = sorted((TREEBANK / "pronouns").glob("*.jsonl"))
TEXT = Path(__file__).resolve().parents[2] / "shared" / "data" / "text"


def test_trees(model):
    size, types, rare, _, pronouns = treebank_statistics(read_corpus([TREEBANK]), model).values()
    assert len(size) == 7 + 1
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


def real_records(part):
    return [
        record
        for path in (TREEBANK / "real" / part).glob("*.jsonl")
        for _, record in read_standoff_documents(TextFile(path))
    ]


def test_real_trees():
    parts = {part: real_records(part) for part in ("train", "dev", "test")}
    records = [record for part in parts.values() for record in part]
    trees = [read_tree(entry.tree) for record in records for entry in record.trees]
    lengths = [word for tree in trees for word in overt_words(tree)]
    assert (len(trees) >= 4000, len(lengths) >= 80_000, all(map(str.isdecimal, lengths))) == (True, True, True)
    assert sum(len(record.trees) for record in parts["test"]) >= 600
    assert sum(len(record.trees) for record in parts["dev"]) >= 300
    assert sum(len(record.trees) for record in records if record.traditional) >= len(trees) / 10
    assert len({(record.source, record.id) for record in records}) == len(records)


def test_no_held_out_real_document_has_pronoun_labels():
    labelled = {
        (row["source"], row["id"]) for path in STANDOFF for row in map(json.loads, path.read_text("utf-8").splitlines())
    }
    assert labelled.isdisjoint((record.source, record.id) for part in ("dev", "test") for record in real_records(part))


@pytest.mark.skipif(not TEXT.is_dir(), reason=f"the labelled text is not distributed; none at {TEXT}")
def test_real_trees_fit_their_text_and_no_sentence_is_in_two_parts():
    def sentences(*parts):
        documents = read_gold([TREEBANK / "real" / part for part in parts], text=TEXT)
        return {text for d in documents for tree in d.gold if len(text := "".join(overt_words(tree))) >= 10}

    training, held_out = sentences("train"), sentences("dev", "test")
    assert (len(training) > 2000, len(held_out) > 600, training & held_out) == (True, True, set())
