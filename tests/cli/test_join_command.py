"""Stand-off trees: ``eerecover join``, and ``--text`` for ``train`` and ``experiment``."""

import gzip
import json
import random
from pathlib import Path

import pytest

from eerecover.io.corpus import read_corpus
from eerecover.io.writer import write_tree
from eerecover.model.load import load_model
from eerecover.text.standoff_trees import with_words
from eerecover.text.turns import checksum
from eerecover.trees.node import is_empty, map_nodes, overt_words

LINES = ["说明", "小马装了 Vim (新版)。很喜欢。"]
FIRST = "( (IP (NP-SBJ (NR 2)) (VP (VV 1) (AS 1) (NP-OBJ (NR 3) (PRN (PU 1) (NN 2) (PU 1)))) (PU 1)))"
SECOND = "( (IP (NP-SBJ (-NONE- *pro*:他)) (VP (ADVP (AD 1)) (VP (VV 2))) (PU 1)))"
PARSE = "(ROOT (IP (VP (AD 1) (VV 2)) (PU 1)))"


@pytest.fixture
def labels(write):
    """A function that writes the text, and its trees with these changes to their record."""
    document = {"id": "n/1", "lines": LINES, "speakers": [None, "甲"]}
    write("text/notes.jsonl.gz", gzip.compress(json.dumps(document).encode()))
    trees = [
        {"line": 1, "start": 0, "tree": FIRST, "beam": FIRST},
        {"line": 1, "start": 14, "tree": SECOND, "beam": PARSE},
    ]
    record = {"source": "notes", "id": "n/1", "sha256": checksum(LINES), "trees": trees, "links": [[2, 0, 1, 0, 1]]}
    return lambda **changes: write("real/dev/forum.jsonl", json.dumps(record | changes) + "\n")


def test_joined_trees_have_their_words_and_read_back(cli, labels, write):
    labels()
    write("real/README.md", "Notes.\n")
    done = cli("join", "real", "--text", "text", "-o", "out")
    assert (done.status, done.err.splitlines()[-1]) == (0, "2 trees in 1 document: wrote out")
    (document,) = read_corpus(["out"])
    assert [" ".join(overt_words(tree)) for tree in document.gold] == [
        "小马 装 了 Vim -LRB- 新版 -RRB- 。",
        "很 喜欢 。",
    ]
    assert (document.genre, list(document.speakers), list(document.links)) == ("forum", ["甲", "甲"], [(1, 0, 0, 0, 1)])
    assert write_tree(document.beam[1]) == "(ROOT (IP (VP (AD 很) (VV 喜欢)) (PU 。)))"
    assert Path("out/dev/forum-001.links").read_text("utf-8").splitlines()[1] == "2\t0\t他\t1\t0\t1\t小马"


def test_a_passage_can_be_put_into_traditional_characters(cli, labels):
    cli("join", labels(traditional=True), "--text", "text", "-o", "out")
    assert "(NR 小馬)) (VP (VV 裝)" in Path("out/forum-001.mrg").read_text("utf-8")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sha256": "0" * 16}, "the text has changed"),
        ({"id": "n/2"}, "no document 'n/2'"),
        ({"source": "other"}, "other.jsonl.gz"),
        ({"source": "../notes"}, "source"),
        ({"links": [[3, 0, 1, 0, 1]]}, "past its last tree"),
        ({"trees": [{"line": 2, "start": 0, "tree": SECOND}]}, "no line 2"),
        ({"trees": [{"line": -1, "start": 0, "tree": SECOND}]}, "line"),
        ({"trees": [{"line": 0, "start": 0, "tree": SECOND}]}, "longer than its line"),
        ({"trees": [{"line": 0, "start": 0, "tree": "( (NP (NN 说明)))"}]}, "not given by a length"),
        ({"trees": [{"line": 1, "start": 0, "tree": FIRST, "parsed": PARSE}], "links": []}, "words of a parse differ"),
        ({"trees": [{"line": 1, "start": 0, "tree": FIRST, "beam": PARSE}], "links": []}, "words of a parse differ"),
    ],
)
def test_labels_that_do_not_fit_are_refused_and_nothing_is_written(cli, labels, changes, cause):
    labels(**changes)
    cli("join", "real", "--text", "text", "-o", "out").assert_refused("forum.jsonl:1", cause)
    assert not Path("out").exists()


def test_join_replaces_no_file_among_its_inputs(cli, labels, write):
    labels()
    kept = write("real/dev/forum-001.mrg", "(NP (NN 猫))\n")
    assert cli("join", "real", "--text", "text", "-o", "real").status == 1
    assert kept.read_text("utf-8") == "(NP (NN 猫))\n"


def test_train_and_experiment_read_stand_off_trees(cli, labels):
    labels()
    done = cli("train", "real", "--text", "text", "-o", "my.npz")
    assert (done.status, load_model("my.npz").about["trees"], "left out" in done.err) == (0, 2, False)
    done = cli("experiment", "accuracy", "--test", "real", "--text", "text", "--json")
    assert '"input": "beam"' in done.out


@pytest.mark.parametrize("command", [["train", "real", "-o", "my.npz"], ["experiment", "accuracy", "--test", "real"]])
def test_stand_off_trees_with_no_text_name_the_option(cli, labels, command):
    labels()
    cli(*command).assert_refused("forum.jsonl", "--text")


def test_any_tree_comes_back_from_its_lengths(dev):
    def as_length(node):
        return node if node.word is None or is_empty(node) else node._replace(word=str(len(node.word)))

    for tree in random.Random(0).sample([tree for document in dev for tree in document.gold], 100):
        assert with_words(map_nodes(tree, as_length), "".join(overt_words(tree)) + "下一句") == tree


def test_train_does_not_call_the_trees_that_it_learnt_from_left_out(cli, labels):
    cli("join", labels(), "--text", "text", "-o", "out")
    assert "left out" not in cli("train", "out", "-o", "my.npz").err
