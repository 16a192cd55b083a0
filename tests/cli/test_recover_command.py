"""What ``recover`` writes. No test depends on which pronoun the default model chooses."""

import json
import re
from pathlib import Path

import pytest

from eerecover.io.reader import read_tree
from eerecover.trees.inventory import list_empties

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
DEV = Path(__file__).parents[2] / "treebank" / "dev"
PARSED = "(ROOT (IP (VP (VV 喜欢) (NP (CP (IP (NP (PN 她)) (VP (VV 养))) (DEC 的)) (NP (NN 猫))))))\n"
RECOVERED = "(ROOT (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 喜欢) (NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP (PN 她)) (VP (VV 养) (NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 猫))))))\n"
TYPED = "(ROOT (IP (NP-SBJ (-NONE- *pro*:{})) (VP (VV 来) (AS 了))))\n"
PLAIN = ("--pronoun-style", "none")


def empties(text):
    return [(found.gap, found.leaf.type) for found in list_empties(read_tree(text))]


@pytest.mark.parametrize("command", [(), ("recover",)])
def test_the_main_job(cli, command):
    status, out, err = cli(*command, "-", *PLAIN, stdin=PARSED)
    assert (status, out) == (0, RECOVERED)
    assert "1 tree in 1 file (utf-8): added 3 empty elements" in err


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("sgml_header.fid", "utf-8"), ("gbk.fid", "gb18030"), ("mixed_wrappers.df", "utf-8"), ("no_surface_words.parse", "utf-8"), ("failed_parse.mrg", "utf-8"),
     ("gapping_labels.mrg", "utf-8"), ("odd_roots.mrg", "utf-8"), ("stanza_gsd_tags.mrg", "utf-8"), ("bom_crlf.mrg", "utf-8-sig")],
)  # fmt: skip
def test_complete_trees_and_markup_come_out_as_they_went_in(cli, name, encoding):
    status, out, err = cli(INPUTS / name, *PLAIN)
    assert (status, out) == (0, (INPUTS / name).read_text(encoding))
    assert f"({encoding})" in err
    assert (f"warning: {INPUTS / name}:2:" in err) == (name == "failed_parse.mrg")


def test_raw_brackets_are_escaped(cli):
    assert cli(INPUTS / "parens.mrg").out == (INPUTS / "parens.expected").read_text("utf-8")


def test_trees_with_no_tags_get_no_third_cp(cli):
    out = cli(INPUTS / "hanlp_no_tags.mrg").out
    assert empties(out) == [(0, "*pro*"), (1, "*OP*"), (3, "*T*")]
    assert (out.count("(CP "), out.count("(_ ")) == (2, 6)


def test_an_indented_tree_stays_indented_inside_its_markup(cli):
    out = cli("-", *PLAIN, stdin="<S ID=1>\n" + PARSED.replace(" (VP", "\n  (VP") + "</S>\n").out
    first, *tree, last = out.splitlines()
    assert (first, last) == ("<S ID=1>", "</S>")
    assert len(tree) > 1
    assert read_tree("\n".join(tree)) == read_tree(RECOVERED)


def test_a_new_index_is_not_one_of_the_input(cli):
    out = cli("-", stdin=PARSED.replace("(NP (PN", "(NP-1 (PN").replace("(NP (NN", "(NP=2 (NN")).out
    assert re.findall(r"(?:WHNP|\*T\*)-(\d+)", out) == ["3", "3"]


@pytest.mark.parametrize(
    ("pronoun", "style", "subject", "text"),
    [
        ("我", "tag", "(-NONE- *pro*:我)", "[我]"),
        ("我", "word", "(PN 我)", "[我]"),
        ("我", "none", "(-NONE- *pro*)", "*pro*"),
        ("event", "tag", "(-NONE- *pro*:event)", "*pro*:event"),
        ("event", "word", "(-NONE- *pro*:event)", "*pro*:event"),
        ("event", "none", "(-NONE- *pro*)", "*pro*"),
    ],
)
def test_pronoun_styles(cli, pronoun, style, subject, text):
    arguments, tree = ("-", "--pronoun-style", style), TYPED.format(pronoun)
    assert cli(*arguments, stdin=tree).out == f"(ROOT (IP (NP-SBJ {subject}) (VP (VV 来) (AS 了))))\n"
    assert cli(*arguments, "--format", "text", stdin=tree).out == f"{text} 来 了\n"


def test_jsonl(cli):
    first, failed = map(json.loads, cli("-", "--format", "jsonl", stdin=f"<P>\n{PARSED}(())\n").out.splitlines())
    assert first["words"] == ["喜欢", "她", "养", "的", "猫"]
    assert [(e["gap"], e["type"], e["label"]) for e in first["empties"]] == [
        (0, "*pro*", "NP-SBJ"),
        (1, "*OP*", "WHNP"),
        (3, "*T*", "NP-OBJ"),
    ]
    assert all(0 < e["score"] <= 1 and "antecedent" in e for e in first["empties"])
    assert [e["pronoun"] is None for e in first["empties"]] == [False, True, True]
    assert first["tree"].replace(f":{first['empties'][0]['pronoun']}", "") == RECOVERED.strip()
    assert failed == {"file": "<stdin>", "document": 0, "sentence": 1, "words": [], "tree": "(())", "empties": []}


@pytest.mark.parametrize(
    ("name", "options", "start"),
    [
        ("o.jsonl", (), "{"),
        ("o.TXT", (), "*pro* 喜欢 *OP* 她 养 *T*-1"),
        ("o.out", (), "(ROOT"),
        ("o.txt", ("--format", "mrg"), "(ROOT"),
    ],
)
def test_the_format_follows_the_extension(cli, name, options, start):
    assert cli("-", "-o", name, "--quiet", *PLAIN, *options, stdin=PARSED) == (0, "", "")
    assert Path(name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    ("types", "found"), [("pro", ["*pro*"]), ("pro,PRO", ["*pro*"]), ("T", ["*OP*", "*T*"]), ("star,RNR", [])]
)
def test_types(cli, types, found):
    out = cli("-", "--types", types, stdin=PARSED).out
    assert [kind for _, kind in empties(out)] == found
    assert out.count("(CP ") == 1 + ("*OP*" in found)


def test_min_score_only_drops_and_leaves_no_index_dangling(cli):
    text = "".join(path.read_text("utf-8") for path in sorted(DEV.glob("news-*.parsed"))[:3])
    totals = []
    for least in (0, 0.8, 1):
        rows = [
            json.loads(line)
            for line in cli("-", "--format", "jsonl", "--min-score", least, stdin=text).out.splitlines()
        ]
        scores = [element["score"] for row in rows for element in row["empties"]]
        assert all(score >= least for score in scores)
        for row in rows:
            assert set(re.findall(r"\*-(\d+)", row["tree"])) == set(re.findall(r"[A-Z]-(\d+) ", row["tree"]))
        totals.append(len(scores))
    assert totals[0] >= totals[1] > totals[2]


def test_given_elements_are_kept_unless_redone(cli):
    wrong = RECOVERED.replace("*pro*", "*PRO*")
    assert cli("-", stdin=wrong).out == wrong
    assert cli("-", "--redo", *PLAIN, stdin=wrong).out == RECOVERED


def test_redo_finds_a_long_passive_again(cli):
    tree = "(ROOT (IP (NP (PN 他)) (VP (LB 被) (IP (NP (NN 老师)) (VP (VV 批评) (AS 了)))) (PU 。)))\n"
    once = cli("-", stdin=tree).out
    assert empties(once) == [(2, "*OP*"), (5, "*T*")]
    assert cli("-", "--redo", stdin=once).out == once


def test_a_given_pro_is_typed(cli):
    assert re.sub(r"\*pro\*:\w+", "typed", cli("-", stdin=RECOVERED).out) == RECOVERED.replace("*pro*", "typed")


@pytest.mark.parametrize(
    "options",
    [(), PLAIN, ("--types", "pro"), ("--min-score", "0.8")],
    ids=" ".join,
)
def test_a_second_run_changes_nothing(cli, options):
    text = "".join("<DOC>\n" + path.read_text("utf-8") for path in sorted(DEV.glob("*.parsed")))
    once = cli("-", *options, stdin=text).out
    assert once != text
    assert cli("-", *options, stdin=once).out.splitlines() == once.splitlines()


def test_redo_changes_nothing_once_the_layers_are_in_place(cli):
    text = "".join("<DOC>\n" + path.read_text("utf-8") for path in sorted(DEV.glob("*.parsed")))
    runs = [cli("-", "--model", "fast", stdin=text).out]
    while len(runs) < 2 or cli("strip", "-", stdin=runs[-1]).out != cli("strip", "-", stdin=runs[-2]).out:
        assert len(runs) < 5, "each run still adds a layer"
        runs.append(cli("-", "--model", "fast", "--redo", stdin=runs[-1]).out)
    assert cli("-", "--model", "fast", "--redo", stdin=runs[-1]).out.splitlines() == runs[-1].splitlines()


@pytest.mark.parametrize("boundary", ["<DOC>\n", "<DOC id=2>\n", "#begin document (b)\n", None])
def test_context_never_crosses_documents(cli, write, boundary):
    documents = [f"(ROOT (IP (NP (PN {pronoun})) (VP (VV 回) (NP (NN 家)))))\n" for pronoun in ("她们", "他", "你")]
    documents = [
        text
        for first in documents
        for text in (first, "(ROOT (IP (VP (ADVP (AD 然后)) (VP (VV 睡) (AS 了))) (PU 。)))\n")
    ]
    files = [write(f"{number}.mrg", text) for number, text in enumerate(documents)]
    together = [write("all.mrg", boundary.join(documents))] if boundary else files

    def empties(*inputs):
        return [json.loads(row)["empties"] for row in cli(*inputs, "--format", "jsonl").out.splitlines()]

    assert empties(*together) == [found for file in files for found in empties(file)]


def test_english_trees_get_a_warning(cli):
    status, _, err = cli("-", stdin="(ROOT (S (NP (PRP She)) (VP (VBZ keeps) (NP (NNS cats)))))\n")
    assert status == 0
    assert "warning: <stdin>: the words are not in the model's language" in err
    assert "warning" not in cli("-", stdin=PARSED).err


def test_pronouns_written_as_words_are_not_doubled(cli):
    once = cli("-", "--pronoun-style", "word", stdin="(ROOT (IP (VP (VV 想念) (NP (NN 家乡))) (PU 。)))\n").out
    assert "(NP-SBJ (PN " in once
    assert cli("-", "--pronoun-style", "word", stdin=once).out == once


def test_corenlps_failed_parse_keeps_its_slot(cli):
    text = "(ROOT (NP (NN 猫)))\nSENTENCE_SKIPPED_OR_UNPARSABLE\n(ROOT (NP (NN 狗)))\n"
    assert cli("-", stdin=text).out == text
    assert cli("-", "--format", "text", stdin=text).out == "猫\n\n狗\n"


def test_a_format_without_trees_never_replaces_its_input(cli, tmp_path):
    path = tmp_path / "trees.txt"
    path.write_text("(ROOT (NP (NN 猫)))\n", "utf-8")
    assert cli(str(path), "-o", str(path)).status == 1
    assert path.read_text("utf-8") == "(ROOT (NP (NN 猫)))\n"
