"""``train``."""

import json
from pathlib import Path

import pytest
from trees_in_common import BARE, GOLD

TRAIN = Path(__file__).parents[2] / "treebank" / "train"


@pytest.mark.parametrize("tagger", ["hybrid", "linear", "structured"])
def test_a_trained_model_recovers_its_training_trees(cli, write, tagger):
    gold = write("gold.mrg", "".join(path.read_text("utf-8") for path in sorted(TRAIN.glob("news-*.mrg"))[:4]))
    assert cli("train", gold, "-o", "my.npz", "--tagger", tagger).status == 0
    recovered = cli("-", "--model", "my.npz", stdin=cli("strip", gold).out).out
    assert json.loads(cli("score", gold, "-", "--json", stdin=recovered).out)["position"]["f"] > 60


def test_one_tree_is_enough_to_train(cli):
    assert cli("train", "-", "-o", "my.npz", stdin=GOLD).status == 0
    assert cli("-", "--model", "my.npz", stdin=BARE).status == 0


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
