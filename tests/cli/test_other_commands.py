"""``strip``, ``clauses`` and ``train``."""

import json
from pathlib import Path

import pytest
from trees_in_common import BARE, GOLD

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
TRAIN = Path(__file__).parents[2] / "treebank" / "train"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "(ROOT (IP (VP (VV 喝) (NP (CP (CP (IP (NP (PN 他)) (VP (VV 泡))) (DEC 的))) (NP (NN 茶))))))\n"),
        ("--collapse", BARE),
        ("--collapse --keep-function-tags", BARE.replace("(NP (CP", "(NP-OBJ (CP").replace("(NP (PN", "(NP-SBJ (PN")),
    ],
    ids=["plain", "collapse", "tags"],
)
def test_strip(cli, options, expected):
    assert cli("strip", "-", *options.split(), stdin=f"<S ID=1>\n{GOLD}</S>\n")[:2] == (
        0,
        f"<S ID=1>\n{expected}</S>\n",
    )


def test_a_tree_with_no_words_keeps_its_slot_when_stripped(cli):
    stripped = cli("strip", INPUTS / "no_surface_words.parse").out
    assert cli("-", "--format", "text", stdin=stripped).out == "她 笑\n\n我 走\n"


def test_clauses(cli):
    trees = (
        BARE
        + "(ROOT (IP (IP (NP (NN 雨)) (VP (VV 停) (AS 了))) (PU ，) (IP (NP (PN 我们)) (VP (VV 出发))) (PU 。)))\n(())\n"
    )
    status, out, _ = cli("clauses", "-", stdin=trees)
    assert status == 0
    for part in (
        "<stdin>:1: 喝 他 泡 的 茶",
        "predicate 泡, arguments: [他]",
        "<C1>",
        "comma after 停了: end of sentence",
    ):
        assert part in out
    drawing = cli("-", "--format", "pretty", stdin=BARE).out.strip("\n")
    assert "*pro*" in drawing
    assert out.startswith(f"<stdin>:1: 喝 他 泡 的 茶\n{drawing}\n  clause C1")
    nested, joined, failed = map(json.loads, cli("clauses", "-", "--json", stdin=trees).out.splitlines())
    assert [clause["predicates"][0]["verb"]["text"] for clause in nested["clauses"]] == ["泡", "喝"]
    assert [(comma["position"], comma["ends_sentence"]) for comma in joined["commas"]] == [(3, True)]
    assert failed == {"words": [], "commas": [], "clauses": []}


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
