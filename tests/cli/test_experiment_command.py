"""``experiment``, on small samples."""

import json
from pathlib import Path

import pytest

from eerecover.resources import data_dir

TREEBANK = data_dir("treebank")
TRAIN, TEST = (sorted((TREEBANK / part).glob("*.mrg"))[::step] for part, step in (("train", 40), ("dev", 6)))
PARTS = ["--train", *TRAIN, "--test", *TEST]
LABELS = TREEBANK / "pronouns" / "written-subtitles.zh"


@pytest.fixture
def tables(cli):
    """An experiment's tables, each under the first word of its title."""

    def run(*arguments):
        status, out, err = cli("experiment", *arguments, "--json")
        assert status == 0, err
        return {title.split()[0].rstrip(":,"): rows for title, rows in reversed(json.loads(out).items())}

    return run


def test_statistics(cli, tables, write):
    write("a.mrg", "(IP (NP-SBJ (-NONE- *pro*:我)) (VP (VV 想) (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 睡)))))\n" * 2)
    found = tables("statistics", "--test", "a.mrg")
    assert [(row["type"], row["count"], row["%"]) for row in found["types"]] == [("*pro*", 2, 50), ("*PRO*", 2, 50)]
    assert found["pronouns"] == [{"pronoun": "我", "count": 2, "%": 100}]
    assert "Kong & Zhou, table 1" in cli("experiment", "statistics", "--test", "a.mrg").out


def test_accuracy(tables):
    found = tables("accuracy", "--test", *TEST)
    scores = {row["input"]: row["typed"] for row in found["F"]}
    assert scores["plain"] > scores["parsed"] > 70
    assert found["pronouns"][0]["accuracy"] > 30


def test_taggers(tables):
    found = tables("taggers", *PARTS)
    assert [row["system"] for row in found["taggers"]] == ["linear", "structured", "hybrid", "hybrid with filter"] * 2
    assert all(row["F"] > 60 for row in found["taggers"] if row["trees"] == "gold")
    assert found["learning"][0]["training trees"] < found["learning"][-1]["training trees"]


def test_taggers_with_the_papers_svm(tables):
    found = tables("taggers", "--svm", "--train", *TRAIN[:4], "--test", *TEST[:2])
    assert all(row["F"] > 30 for row in found["taggers"] if row["trees"] == "gold")


def test_pronouns(tables):
    found = tables("pronouns", "--train", LABELS, "--quick")
    assert [row["part"] for row in found["gaps"]] == ["train", "dev", "test"]
    for rows in (found["positions"], found["pronouns"]):
        assert [row["p"] is None for row in rows] == [False] * 5 + [True]
    assert found["positions"][-1]["accuracy"] > 60
    assert 0 < found["positions"][-1]["F"] < found["positions"][-1]["accuracy"]


def test_sweeps(tables):
    found = tables("sweeps", "--train", LABELS, "--quick", "--preset", "ontonotes", "-o", "plot.svg")
    assert [len(found[name]) for name in ("dimensions", "window", "layers", "dropout", "epochs")] == [2] * 5
    assert "<svg" in Path("plot.svg").read_text("utf-8")


def test_restoration(tables, write):
    found = tables("restoration", "--test", write("chat.zh", "<你>_S吃饭了吗？\n[doc]\n<她们>_S吃饭了吗？\n"))
    assert [found["overt"][0][key] for key in ("pronouns", "given", "F", "position F")] == [2, 50, 50, 100]
    assert {row["gold"]: row["你"] for row in found["confusion"] if row["你"]} == {"你": 1, "她们": 1}


def test_resolution(tables):
    found = tables("resolution", *PARTS)
    assert found["given"][-1]["genre"] == found["detected"][-1]["genre"] == "all"
    assert found["given"][-1]["ZPSNN+NRM"] > found["given"][-1]["current speaker"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pronouns --train a.mrg", "no pronoun labels"),
        ("pronouns --train a.zh", "too few pronoun labels"),
        ("resolution --train a.mrg", ".links"),
        ("sweeps -o absent/plot.png", "absent"),
    ],
)
def test_unusable_data(cli, write, arguments, message):
    write("a.mrg", "(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 睡)))")
    write("a.zh", "<我>_S睡了")
    cli("experiment", *arguments.split()).assert_refused(message)


@pytest.mark.parametrize(
    ("name", "listed", "unlisted"),
    [
        ("accuracy", "--test --corpus --model", "--train --seed --svm --work"),
        ("taggers", "--train --svm --grammar --seed", "--preset --epochs --vectors"),
        ("sweeps", "--output --preset --vectors", "--corpus --svm"),
        ("parsing-export", "--work", "--seeds --epochs --punctuation"),
        ("reproduce", "--work --seeds --epochs --punctuation", "--output"),
    ],
)
def test_an_experiments_help_has_only_its_own_options(cli, name, listed, unlisted):
    status, out, _ = cli("experiment", name, "--help")
    assert status == 0
    assert out.startswith(f"usage: eerecover experiment {name} ")
    assert set(listed.split()) <= set(out.split())
    assert not set(unlisted.split()) & set(out.split())
    assert name in cli("experiment", "--help").out.split()


def test_options_may_stand_anywhere_and_be_another_experiments(cli):
    usual = cli("experiment", "statistics", "--test", TEST[0], "--json")
    assert usual.status == 0
    assert cli("experiment", "--test", TEST[0], "--json", "statistics") == usual
    assert cli("experiment", "--json", "statistics", "--epochs", "3", "--test", TEST[0]) == usual


@pytest.mark.parametrize("arguments", ["", "--json", "tagger", "taggers --sv", "restoration --corpus ."])
def test_bad_usage(cli, arguments):
    status, _, err = cli("experiment", *arguments.split())
    assert status == 2
    assert "eerecover experiment: error: " in err
