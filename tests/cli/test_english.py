"""A grammar whose inventory comes from the data."""

import json
from pathlib import Path

import pytest
from english_trees import english_trees

import eerecover
from eerecover.cli.main import main

MASC = Path(__file__).resolve().parents[3] / "shared" / "data" / "masc"
GOLD = english_trees(2, seed=1)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    (folder / "train.mrg").write_text(english_trees(8, seed=0), encoding="utf-8")
    assert main(["train", str(folder / "train.mrg"), "-o", str(folder / "en.npz"), "--grammar", "english", "-q"]) == 0
    return folder / "en.npz"


def test_every_kind_comes_back_with_its_wrapper_and_index(cli, english):
    bare = cli("strip", "-", "--keep-function-tags", stdin=GOLD).out
    assert cli("-", "--model", english, stdin=bare)[:2] == (0, GOLD)


def test_a_second_run_changes_nothing(cli, english):
    once = cli("-", "--model", english, stdin=cli("strip", "-", "--collapse", stdin=GOLD).out).out
    assert once.count("-NONE-") == GOLD.count("-NONE-")
    assert cli("-", "--model", english, stdin=once).out == once


def test_types_are_the_treebanks(cli, english):
    bare = cli("strip", "-", stdin=GOLD).out
    found = cli("-", "--model", english, "--types", "EXP,U", "--format", "jsonl", stdin=bare).out.splitlines()
    assert {empty["type"] for line in found for empty in json.loads(line)["empties"]} == {"*EXP*", "*U*"}
    assert "(-NONE- 0)" not in cli("-", "--model", english, "--types", "T", stdin=bare).out
    assert f"added {GOLD.count('-NONE-')} " in cli("-", "--model", english, stdin=bare).err
    assert cli("-", "--model", english, "--types", "pro", stdin=bare).status == 2
    assert cli("-", "--types", "EXP", stdin=bare).status == 2


def test_it_has_no_pronouns_and_says_so(cli, english):
    cli("pronouns", "-", "--model", english, stdin="Went home.").assert_refused("no dropped pronouns")
    with pytest.warns(eerecover.EERecoverWarning):
        eerecover.load().recover("(S (NP (PRP we)) (VP (VBD left)))")


def test_the_labels_choose_the_grammar(cli, write):
    write("a.mrg", english_trees(4, seed=0))
    status, out, _ = cli("experiment", "taggers", "--train", "a.mrg", "--test", write("b.mrg", GOLD), "--json")
    assert status == 0
    assert all(row["labelled F"] > 80 for row in json.loads(out)["taggers (tables 4 and 5)"])


@pytest.mark.skipif(not MASC.is_dir(), reason=f"MASC is not distributed; none at {MASC}")
def test_it_learns_from_peoples_trees(cli, write):
    """On files outside the test part, and on few, to be quick."""
    files = sorted(MASC.iterdir())
    cli("train", *files[0::7], *files[2::7], "-o", "en.npz")
    write("gold.mrg", "".join(file.read_text("utf-8") for file in files[1::7]))
    cli("strip", "gold.mrg", "-o", "bare.mrg")
    cli("bare.mrg", "--model", "en.npz", "-o", "out.mrg")
    assert json.loads(cli("score", "gold.mrg", "out.mrg", "--json").out)["labelled"]["f"] > 82
