"""``score``."""

import json

import pytest
from trees_in_common import BARE, GOLD

METRICS = ("position", "typed", "labelled", "linked")


@pytest.mark.parametrize(
    ("old", "new", "scores"),
    [
        (":我", ":你", [100, 100, 100, 100]),
        ("*pro*:我", "*PRO*", [100, 66.7, 66.7, 100]),
        ("WHNP", "WHPP", [100, 100, 66.7, 100]),
        ("*T*-1", "*T*", [100, 100, 100, 0]),
        ("(NP-SBJ (-NONE- *pro*:我)) ", "", [80, 80, 80, 100]),
    ],
)
def test_score(cli, write, old, new, scores):
    found = json.loads(cli("score", write("gold.mrg", GOLD), "-", "--json", stdin=GOLD.replace(old, new)).out)
    assert [found[metric]["f"] for metric in METRICS] == pytest.approx(scores, abs=0.1)


def test_score_prints_a_table_by_type(cli, write):
    out = cli("score", write("gold.mrg", GOLD), "gold.mrg").out
    assert {*METRICS, "*pro*", "*OP*", "*T*"} <= {line.split()[0] for line in out.splitlines() if line}


def test_score_counts_a_failed_parse_as_missed(cli, write):
    _, out, err = cli("score", write("gold.mrg", GOLD * 2), "-", "--json", stdin=GOLD + "(())\n")
    assert [json.loads(out)["typed"][key] for key in ("precision", "recall")] == [100, 50]
    assert "<stdin>:2: a failed parse" in err


def test_score_warns_of_swapped_sides(cli, write):
    assert "GOLD comes first" in cli("score", "-", write("gold.mrg", GOLD), stdin=BARE).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "gold.mrg:1: this tree has no partner"),
        (GOLD * 2, "<stdin>:2: this tree has no partner"),
        (GOLD.replace("茶", "酒"), "word 5 is 酒"),
    ],
    ids=["fewer", "more", "words"],
)
def test_score_needs_the_same_sentences(cli, write, text, message):
    cli("score", write("gold.mrg", GOLD), "-", stdin=text).assert_refused(message)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("*pro*:我", "*PRO*", "wrong type"),
        ("*T*-1", "*T*", "wrong link"),
        (":我", ":你", "wrong pronoun"),
        ("WHNP", "WHPP", "wrong wrapper"),
        ("(NP-SBJ (-NONE- *pro*:我)) ", "", "missing"),
        ("(VV 喝)", "(VV 喝) (NP (-NONE- *pro*))", "extra"),
        ("(VV 泡) (NP-OBJ (-NONE- *T*-1))", "(NP-OBJ (-NONE- *T*-1)) (VV 泡)", "wrong gap"),
        ("(IP (NP-SBJ (-NONE- *pro*:我)) ", "(FRAG ", "parse error"),
    ],
)
def test_errors_by_cause(cli, write, old, new, cause):
    arguments, text = ("score", write("gold.mrg", GOLD * 2), "-", "--errors"), GOLD + GOLD.replace(old, new)
    found = json.loads(cli(*arguments, "--json", stdin=text).out)
    assert {name: count for name, count in found["causes"].items() if count} == {cause: 1}
    assert [(entry["tree"], [item["cause"] for item in entry["items"]]) for entry in found["errors"]] == [(2, [cause])]
    assert cli(*arguments, stdin=text).out.startswith(f"<stdin>:2: 喝 他 泡 的 茶\n  {cause}: ")


@pytest.mark.parametrize(("custom", "f"), [("collins", 66.67), ("deleted", 100)])
def test_punctuation_goes_by_the_gold_tags_and_is_signed(cli, write, custom, f):
    gold = write("gold.mrg", "( (IP (NP-SBJ (PN 我)) (VP (VV 睡)) (PU 。)))")
    test = "(ROOT (IP (NP (PRP 我)) (VP (VV 睡) (. 。))))"
    found = json.loads(cli("score", gold, "-", "--json", "--punctuation", custom, stdin=test).out)["brackets"]
    assert found["f"] == f
    assert f"match:brackets|punctuation:{custom}|trees:1|" in found["signature"]


def test_two_systems(cli, write):
    worse = GOLD.replace("*pro*:我", "*PRO*")
    write("gold.mrg", GOLD * 40), write("a.mrg", GOLD * 38 + worse * 2), write("b.mrg", GOLD * 20 + worse * 20)
    arguments = ("score", "gold.mrg", "a.mrg", "--against", "b.mrg")
    found = json.loads(cli(*arguments, "--json").out)["comparison"]
    typed, (low, high) = found["typed"], found["typed"]["difference_interval"]
    assert (typed["f"], typed["other"], typed["difference"]) == (98.33, 83.33, 15)
    assert 0 < low < 15 < high
    assert max(typed["t_test_p"], typed["bootstrap_p"]) < 0.001
    assert [found["position"][key] for key in ("difference", "t_test_p", "bootstrap_p")] == [0, 1, 1]
    assert "15.0 (" in cli(*arguments).out == cli(*arguments).out


def test_the_second_system_needs_the_same_sentences(cli, write):
    cli("score", write("gold.mrg", GOLD * 2), "gold.mrg", "--against", "-", stdin=GOLD).assert_refused("after 1 tree")
    cli("score", "-", "-", stdin=GOLD).assert_refused("only once")


def test_any_number_of_systems(cli, write):
    worse = GOLD.replace("*pro*:我", "*PRO*")
    write("gold.mrg", GOLD * 4), write("b.mrg", GOLD * 2 + worse * 2), write("c.mrg", worse * 4)
    start, both = ("score", "gold.mrg", "gold.mrg"), ("--against", "b.mrg", "--against", "c.mrg")
    alone = {name: json.loads(cli(*start, "--against", name, "--json").out)["comparison"] for name in both[1::2]}
    together = json.loads(cli(*start, *both, "--json").out)["comparisons"]
    assert {entry["against"]: entry["metrics"] for entry in together} == alone
    assert [metrics["typed"]["other"] for metrics in alone.values()] == [83.33, 66.67]
    rows = [line.split() for line in cli(*start, *both).out.split("\n\n")[-2].splitlines()]
    assert [(row[1], row[4]) for row in rows if row[0] == "typed"] == [
        ("gold.mrg", "100.0"),
        ("b.mrg", "83.3"),
        ("c.mrg", "66.7"),
    ]
