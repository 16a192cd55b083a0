"""``score`` across other words and sentence breaks, on restored text, and in each form of table."""

import csv
import io
import json
import random

import pytest
from trees_in_common import GOLD

from eerecover.io.writer import write_tree
from eerecover.trees.node import Node

LABELLED = "[doc]\n<你>_S 吃饭 了 吗 ？\n<我>_S忘了<我的>_Pa伞\n[doc]\n下雨了。\n"


def test_other_sentence_breaks_cost_nothing_by_themselves(cli, write, dev):
    trees, chance = [tree for document in dev[:6] for tree in document.gold], random.Random(0)

    def regrouped():
        rest, lines = list(trees), []
        while rest:
            size = chance.randint(1, 3)
            # Trees that are joined must not share an index, so only those with none are.
            size = 1 if any(f"-{n}" in write_tree(tree) for tree in rest[:size] for n in range(1, 9)) else size
            lines.append(write_tree(Node("ROOT", tuple(rest[:size]))) + "\n")
            del rest[:size]
        return "".join(lines)

    one_line = write("all.mrg", regrouped())
    found = json.loads(cli("score", one_line, write("b.mrg", regrouped()), "--against", "b.mrg", "--json").out)
    assert {found[name]["f"] for name in ("typed", "linked", "brackets", "words", "tags")} == {100}
    assert found["trees"] == len(one_line.read_text("utf-8").splitlines()) < len(trees)


def test_joined_trees_keep_their_own_links(cli, write):
    joined = f"(ROOT {GOLD.strip()} {GOLD.strip().replace('-1', '-2')})"
    found = json.loads(cli("score", write("gold.mrg", GOLD * 2), "-", "--json", stdin=joined).out)
    assert (found["linked"]["right"], found["linked"]["f"], found["trees"]) == (2, 100, 2)


def test_words_and_tags(cli, write):
    write("gold.mrg", "(IP (NP (NR New York)) (VP (VV 下雨) (AS 了)) (PU -LRB-))")
    test = "(IP (NP (NR NewYork)) (VP (VV 下) (NN 雨)))\n(IP (SP 了) (PU ())"
    found = json.loads(cli("score", "gold.mrg", "-", "--json", stdin=test).out)
    assert [[found[name][key] for key in ("gold", "test", "right")] for name in ("words", "tags")] == [
        [4, 5, 3],
        [4, 5, 2],
    ]


def test_pronouns_are_tested_for_significance(cli, write):
    write("gold.mrg", GOLD * 40), write("b.mrg", GOLD * 10 + GOLD.replace(":我", ":你") * 30)
    found = json.loads(cli("score", "gold.mrg", "gold.mrg", "--against", "b.mrg", "--json").out)["comparison"]
    assert (found["pronouns"]["other"], found["typed"]["other"]) == (25, 100)
    assert "<0.001  " in cli("score", "gold.mrg", "gold.mrg", "--against", "b.mrg").out.partition("b.mrg")[2]


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("markdown", r"=a\|\_\<b\>%\&.mrg"),
        ("latex", r"=a\textbar{}\_\textless{}b\textgreater{}\%\&.mrg"),
        ("csv", "'=a|_<b>%&.mrg"),
    ],
)
def test_a_name_stays_text_in_each_table(cli, write, form, shown):
    write("gold.mrg", GOLD * 3), write("=a|_<b>%&.mrg", GOLD * 2 + GOLD.replace("*pro*:我", "*PRO*"))
    out = cli("score", "gold.mrg", "=a|_<b>%&.mrg", "--against", "gold.mrg", "--errors", "--table", form).out
    assert out.count(shown) > 2
    assert {"markdown": r"\*pro\*", "latex": "{*}pro{*}", "csv": "\n*pro*,"}[form] in out


def test_csv_has_a_column_for_each_number(cli, write):
    write("gold.mrg", GOLD * 3), write("b.mrg", GOLD * 2 + GOLD.replace("*pro*:我", "*PRO*"))
    out = cli("score", "gold.mrg", "b.mrg", "--against", "gold.mrg", "--table", "csv").out
    rows = csv.DictReader(io.StringIO(out.split("\n\n")[-2]))
    [typed] = (row for row in rows if (row["metric"], row["system"]) == ("typed", "gold.mrg"))
    assert float(typed["difference low"]) < float(typed["difference"]) == -11.1


def test_an_experiment_takes_the_form_too(cli, write):
    out = cli("experiment", "statistics", "--train", write("a.mrg", GOLD), "--test", "a.mrg", "--table", "latex").out
    assert r"Kong \& Zhou" in out
    assert out.count(r"\begin{tabular}") == out.count(r"\end{tabular}") > 1


def test_restored_text_against_its_labels(cli, write):
    write("gold.zh", LABELLED)
    restored = "[你=小王] 吃饭 了 吗 ？\n[他]忘了伞\n\n[它]下雨了。\n"
    found = json.loads(cli("score", "gold.zh", "-", "--json", stdin=restored).out)
    assert [found["pronouns"][key] for key in ("gold", "test", "right", "accuracy")] == [3, 3, 1, 50]
    assert found["position"]["right"] == 2
    listed = cli("score", "gold.zh", "-", "--errors", stdin=restored).out
    assert "wrong pronoun: gold has [我]忘了伞, test has [他]\n  missing: gold has 忘了[我]伞" in listed
    cli("score", "gold.zh", "-", stdin=restored.replace("伞", "书")).assert_refused("<stdin>:2", "gold.zh:3")
    cli("score", "gold.zh", "-", stdin=restored + "多\n").assert_refused("<stdin>:5", "no partner")


def test_from_labels_to_scores_in_both_formats(cli, write):
    assert cli("strip", write("gold.zh", LABELLED), "--labels", "-o", "plain.txt").status == 0
    for name in ("out.txt", "out.jsonl"):
        cli("pronouns", "plain.txt", "-o", name)
    found = json.loads(cli("score", "gold.zh", "out.txt", "--against", "out.jsonl", "--json").out)
    assert found["pronouns"]["f"] == found["comparison"]["pronouns"]["other"] > 0
