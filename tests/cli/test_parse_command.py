"""``eerecover parse``, and ``recover --mend``."""

import json
import re

import pytest

import eerecover
from eerecover.io.writer import unescape
from eerecover.trees.node import overt_words

TEXT = "我常去邻居的院子。喜欢她养的猫。\n\n 别动(小心)\n"
WRONG = "(ROOT (IP (NP (PN 我)) (VP (VV 喜欢) (IP (NP (PN 她)) (VP (VV 养) (NP (DEC 的) (NN 猫))))) (PU 。)))\n"


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("options", [[], ["--line-buffered"]])
def test_one_tree_a_line_as_in_python(cli, options):
    outcome = cli("parse", "-", *options, stdin=TEXT)
    assert outcome.out == "".join(f"{sentence.tree}\n" for sentence in eerecover.parse(TEXT))
    assert outcome.err.startswith("3 trees in 1 file (utf-8): added ")


def test_jsonl_has_lines_and_offsets(cli):
    found = rows(cli("parse", "-", "--format", "jsonl", stdin=TEXT))
    assert [row["line"] for row in found] == [1, 1, 3]
    for row in found:
        assert [TEXT.split("\n")[row["line"] - 1][start:end] for start, end in row["offsets"]] == row["words"]


def test_lines_and_segmented(cli):
    assert len(cli("parse", "-", "--lines", stdin=TEXT).out.splitlines()) == 2
    [row] = rows(cli("parse", "-", "--segmented", "--format", "jsonl", stdin="我 喜 欢猫 。 走\n"))
    assert row["words"] == ["我", "喜", "欢猫", "。", "走"]


def test_speakers(cli):
    found = rows(cli("parse", "-", "--speakers", "--resolve", "--format", "jsonl", stdin="甲\t我来。\n乙\t别动！\n"))
    assert found[1]["empties"][0]["antecedent"] == {"speaker": "甲"}
    assert found[1]["offsets"][0] == [0, 1]
    cli("parse", "-", "--speakers", stdin="甲\t我来。\n别动！\n").assert_refused("<stdin>:2", "no speaker")


@pytest.mark.parametrize("form", ["text", "pretty", "conllu", "html"])
def test_every_format_has_the_words(cli, form):
    outcome = cli("parse", "-", "--format", form, stdin=TEXT)
    assert outcome.status == 0
    assert "邻居" in outcome.out
    assert "*T*" in outcome.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_text_as_windows_saves_it(cli, write, encoding):
    path = write("a.txt", TEXT.replace("\n", "\r\n").encode(encoding))
    assert cli("parse", path).out == cli("parse", "-", stdin=TEXT).out


def test_a_folder_gives_its_texts(cli, write, tmp_path):
    write("in/a.txt", TEXT)
    write("in/b.mrg", WRONG)
    outcome = cli("parse", "in", "-o", "out")
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["a.mrg"]
    assert "b.mrg" in outcome.err


def test_the_text_is_never_replaced(cli, write):
    path = write("a.txt", TEXT)
    cli("parse", path, "-o", path, "--format", "mrg").assert_refused("would replace this input")
    assert path.read_text(encoding="utf-8") == TEXT


def test_each_command_names_the_other(cli):
    cli("-", stdin=TEXT).assert_refused("eerecover parse")
    cli("parse", "-", stdin=WRONG).assert_refused("<stdin>:1", "eerecover recover")


def test_a_model_with_no_encoder_names_one_that_has(cli):
    cli("parse", "-", "--model", "fast", stdin=TEXT).assert_refused("cannot parse", "'default'")
    cli("-", "--mend", "--model", "fast", stdin=WRONG).assert_refused("cannot mend", "'default'")


def test_jobs_give_the_same_bytes_in_one_long_document(cli, write, dev):
    trees = [tree for document in dev for tree in document.gold][:420]
    path = write("a.txt", "".join(unescape("".join(overt_words(tree))) + "\n" for tree in trees))
    alone, shared = (cli("parse", path, "--resolve", "--format", "jsonl", "--jobs", jobs).out for jobs in (1, 2))
    assert len(alone.splitlines()) >= len(trees)
    assert alone == shared


def test_the_summary_names_mend_where_elements_found_no_place(cli):
    flat = "(ROOT (NP (NN 他) (NN 买) (NN 的) (NN 书) (NN 被) (NN 偷) (NN 了)))\n"
    assert "more found no place in these brackets, which --mend may change" in cli("-", stdin=flat).err


def test_mending_shows_what_changed(cli):
    assert "mended 1 tree (3 brackets removed, 5 added)" in cli("-", "--mend", stdin=WRONG).err
    [row] = rows(cli("-", "--mend", "--format", "jsonl", stdin=WRONG))
    assert {"label": "CP", "start": 2, "end": 5} in row["mended"]["added"]
    page = cli("-", "--mend", "--format", "html", stdin=WRONG).out
    assert "As it came" in page
    assert re.search(r"class='phrase changed'[^>]*>CP<", page)


def test_score_counts_characters_where_the_words_differ(cli, write):
    write("gold.mrg", "(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 看到) (NP-OBJ (-NONE- *pro*))))\n")
    write("test.mrg", "(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 看) (VV 到) (NP-OBJ (-NONE- *pro*))))\n")
    scores = json.loads(cli("score", "gold.mrg", "test.mrg", "--json").out)
    assert (scores["typed"]["f"], scores["brackets"]["f"]) == (100, 100)
