"""``train``."""

import json
import re
from pathlib import Path

import pytest
from trees_in_common import BARE, GOLD

from eerecover.io.writer import write_tree

TRAIN = Path(__file__).parents[2] / "treebank" / "train"


@pytest.mark.parametrize("tagger", ["hybrid", "linear", "structured"])
def test_a_trained_model_recovers_its_training_trees(cli, write, tagger):
    gold = write("gold.mrg", "".join(path.read_text("utf-8") for path in sorted(TRAIN.glob("news-*.mrg"))[:4]))
    assert cli("train", gold, "-o", "my.npz", "--tagger", tagger, "--base", "none").status == 0
    recovered = cli("-", "--model", "my.npz", stdin=cli("strip", gold).out).out
    assert json.loads(cli("score", gold, "-", "--json", stdin=recovered).out)["position"]["f"] > 60


@pytest.mark.parametrize("base", [[], ["--base", "none"]])
def test_one_tree_is_enough_to_train(cli, base):
    assert "name some with --dev" in cli("train", "-", "-o", "my.npz", *base, stdin=GOLD).err
    assert cli("-", "--model", "my.npz", stdin=BARE).status == 0
    assert cli("parse", "-", "--model", "my.npz", stdin="喝茶").status == (1 if base else 0)


def scores(outcome):
    """Return the new model's and the default's typed F from gold brackets."""
    return map(float, re.search(r"from their brackets: new model ([\d.]+), default ([\d.]+)", outcome.err).groups())


def in_other_conventions(trees):
    """Return gold trees with *pro* for *PRO*, AP for ADVP, and no pronouns."""
    text = "".join(write_tree(tree) + "\n" for tree in trees).replace("(ADVP", "(AP")
    return re.sub(r"\*PRO\*(-\d+)?|\*pro\*[^)]*", "*pro*", text)


def test_a_users_conventions_win_over_the_defaults(cli, write, dev, monkeypatch):
    monkeypatch.setattr("eerecover.training.encoding.tuning._BATCH", 256)
    monkeypatch.setattr("eerecover.training.encoding.tuning._REHEARSED", 64)
    monkeypatch.setattr("eerecover.training.encoding.tuning._EPOCHS", 2)
    trees = [tree for document in dev for tree in document.gold]
    write("mine.mrg", in_other_conventions(trees[0::3])), write("dev.mrg", in_other_conventions(trees[1::6]))
    new, default = scores(cli("train", "mine.mrg", "--dev", "dev.mrg", "-o", "my.npz"))
    assert new > 88 > default
    assert "(AP (AD 常))" in cli("parse", "-", "--model", "my.npz", stdin="我常去邻居的院子。").out


def test_a_few_trees_do_no_harm_and_alone_they_get_a_warning(cli, write, dev):
    trees = [write_tree(tree) + "\n" for document in dev for tree in document.gold]
    (
        write("few.mrg", "".join(trees[:60])),
        write("dev.mrg", "".join(trees[-80:])),
        write("more.mrg", "".join(trees[:110])),
    )
    new, default = scores(cli("train", "few.mrg", "--dev", "dev.mrg", "-o", "my.npz"))
    assert new >= default - 0.5
    alone = cli("train", "more.mrg", "--base", "none", "-o", "my.npz")
    assert "held-out trees" in alone.err
    assert "the default model scores higher" in alone.err


def test_dev_trees_are_checked_before_the_work(cli, write):
    write("a.mrg", GOLD), write("bare.mrg", BARE)
    cli("train", "a.mrg", "--dev", "bare.mrg", "-o", "my.npz").assert_refused("bare.mrg", "no empty elements")
    cli("train", "a.mrg", "--dev", "bare.mrg", "-o", "bare.mrg").assert_refused("would replace")
    assert "trained on too" in cli("train", "a.mrg", "--dev", "a.mrg", "-o", "my.npz", "--base", "none").err
    assert cli("train", "a.mrg", "--base", "default", "--tagger", "linear", "-o", "my.npz").status == 2


def test_trees_in_json_lines_are_no_stand_off_labels(cli, write):
    assert (
        "1 tree in" in cli("train", write("a.jsonl", json.dumps({"tree": GOLD})), "--base", "none", "-o", "my.npz").err
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.mrg": BARE}, "no empty elements"),
        ({"a.mrg": ""}, "a.mrg"),
        ({"a.mrg": GOLD + GOLD[:-2]}, "a.mrg:2:"),
        ({"a.mrg": GOLD, "a.parsed": BARE * 2}, "a.parsed: 2 trees"),
        ({"a.mrg": GOLD, "a.parsed": BARE.replace("茶", "酒")}, "a.parsed:1:"),
    ],
)
def test_train_writes_no_model_from_unusable_trees(cli, write, files, message):
    for name, text in files.items():
        write(name, text)
    cli("train", "a.mrg", "-o", "my.npz").assert_refused(message)
    assert {path.name for path in Path().iterdir()} == set(files)
