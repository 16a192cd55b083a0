"""``pronouns``, and training on pronoun labels."""

import json
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import eerecover
from eerecover.io.lines import MAX_LINE
from eerecover.trees.node import overt_words

CHAT = "吃饭了吗？\n还没有，不太饿。\n"
INSERTED = re.compile(r"\[[我你您他她它][们們]?的?\]")


def records(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_restores_a_pronoun(cli):
    _, out, err = cli("pronouns", "-", stdin="吃饭了吗？\n")
    assert (out, err) == ("[你]吃饭了吗？\n", "1 line (utf-8): restored 1 pronoun\n")


@pytest.mark.parametrize("line", ["吃飯了嗎？", "吃饭 了 吗 ？", "吃饭了吗?"])
def test_other_spellings_give_the_same_pronoun(cli, line):
    assert cli("pronouns", "-", stdin=line).out == f"[你]{line}\n"


@pytest.mark.parametrize("model_name", ["default", "fast"])
def test_a_polite_form_lasts_to_the_end_of_its_document(cli, model_name):
    command = ("pronouns", "-", "--speakers", "--model", model_name)
    out = cli(*command, stdin="甲：您好。\n甲：吃饭了吗？\n\n甲：吃饭了吗？\n").out
    assert out == "甲：您好。\n甲：[您]吃饭了吗？\n\n甲：[你]吃饭了吗？\n"
    assert cli(*command, stdin=out).out == out


def test_jsonl_has_the_class_and_the_form(cli):
    text = "孩子們回來了。\n都餓了。\n"
    assert cli("pronouns", "-", stdin=text).out == "孩子們回來了。\n[他們]都餓了。\n"
    [found] = json.loads(cli("pronouns", "-", "--format", "jsonl", stdin=text).out.splitlines()[1])["pronouns"]
    assert (found["pronoun"], found["form"]) == ("他们", "他們")


def test_jsonl_by_extension_has_a_record_for_each_line_that_is_not_blank(cli):
    assert cli("pronouns", "-", "-o", "out.jsonl", stdin="\n  吃饭了吗？\n \nok\n").status == 0
    first, second = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert 0 < first["pronouns"][0].pop("score") <= 1
    assert first == {"text": "  吃饭了吗？", "pronouns": [{"offset": 2, "pronoun": "你"}]}
    assert second == {"text": "ok", "pronouns": []}


def test_a_possessive(cli):
    line = "他揉了揉*pro*眼睛。"
    assert cli("pronouns", "-", "--given", stdin=line).out == "他揉了揉[他的]眼睛。\n"
    (found,) = records(cli("pronouns", "-", "--given", "--format", "jsonl", stdin=line))[0]["pronouns"]
    assert (found["pronoun"], found["possessive"]) == ("他", True)


def test_given_types_exactly_the_marks_with_overt_pronouns(cli, grammar):
    lines = "*pro*下雨了，*pro**pro*有人吃*pro*饭*pro*\n*pro*\n吃饭了吗？\n"
    found = records(cli("pronouns", "-", "--given", "--format", "jsonl", stdin=lines))
    assert [record["text"] for record in found] == ["下雨了，有人吃饭", "", "吃饭了吗？"]
    assert [[p["offset"] for p in record["pronouns"]] for record in found] == [[0, 4, 4, 7, 8], [0], []]
    assert {p["pronoun"] for record in found for p in record["pronouns"]} <= set(grammar.overt_pronouns)


def test_speakers(cli):
    assert cli("pronouns", "-", "--speakers", stdin="甲\t吃饭了吗？\n\n").out == "甲\t[你]吃饭了吗？\n\n"
    (record,) = records(cli("pronouns", "-", "--speakers", "--format", "jsonl", stdin="甲\t吃饭了吗？"))
    assert (record["speaker"], record["text"], record["pronouns"][0]["offset"]) == ("甲", "吃饭了吗？", 0)
    cli("pronouns", "-", "--speakers", stdin="甲\t好\n好").assert_refused("<stdin>:2:", "tab")


@pytest.mark.parametrize(
    ("options", "text", "advice"),
    [
        ([], "*pro*走了", "add --given"),
        (["--given"], "走了", "no position is marked"),
        ([], "Had lunch yet", "--model"),
    ],
)
def test_a_likely_slip_gets_a_warning(cli, options, text, advice):
    status, _, err = cli("pronouns", "-", *options, stdin=text)
    assert status == 0
    assert advice in err


def test_min_score(cli):
    assert cli("pronouns", "-", "--min-score", "1", stdin=CHAT).out == CHAT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_files_as_windows_saves_them(cli, write, encoding):
    saved = write("a.txt", CHAT.replace("\n", "\r\n").encode(encoding))
    assert cli("pronouns", saved).out == cli("pronouns", "-", stdin=CHAT).out


def test_a_blank_line_or_a_new_file_ends_the_context(cli, write):
    def run(*files):
        return records(cli("pronouns", *files, "--format", "jsonl"))

    woman, chat = "我姐姐是画家，她很忙。\n", write("b.txt", CHAT)
    for found in (run(write("a.txt", woman), chat), run(write("c.txt", f"{woman}\n{CHAT}"))):
        for record, alone in zip(found[1:], run(chat), strict=True):
            assert record["pronouns"] == [p | {"score": pytest.approx(p["score"], abs=1e-3)} for p in alone["pronouns"]]


def test_removing_the_pronouns_gives_back_the_text(cli):
    chance = random.Random(0)
    parts = [
        *[
            "吃饭",
            "了",
            "吗",
            "？",
            "。",
            "，",
            "不知道",
            "謝謝",
            "😀",
            "👩\u200d🔬",
            "𠮷",
            "abc",
            "3.14",
            "“",
            "”",
            '"',
            "[",
            "]",
            "<b>",
            "\\",
        ],
        *" \t\u3000\u2028\x0c\n\n",
    ]
    text = "".join(chance.choices(parts, k=4000)) + "\n"
    out = cli("pronouns", "-", stdin=text).out
    assert out != text
    assert INSERTED.sub("", out) == text


@pytest.mark.parametrize(
    "line", ["还没有，不太饿。" * 12_500, "啊" * 100_000, "a" * 100_000], ids=["prose", "run", "Latin"]
)
def test_a_line_of_100000_characters(cli, line):
    assert INSERTED.sub("", cli("pronouns", "-", stdin=line).out) == line + "\n"


def test_an_empty_file(cli, write):
    assert cli("pronouns", write("a.txt", ""))[:2] == (0, "")


def test_bad_input_leaves_the_output_as_it_was(cli, write):
    write("out.txt", "before")
    cli("pronouns", "-", "-o", "out.txt", stdin="好\n" + "啊" * (MAX_LINE + 1)).assert_refused(":2:", "1,000,000")
    cli("pronouns", "absent.txt", "-o", "out.txt").assert_refused("absent.txt")
    cli("pronouns", "out.txt", "-o", "out.txt", "--format", "jsonl").assert_refused("replace")
    assert Path("out.txt").read_text() == "before"


def test_the_api_agrees_with_the_command(cli):
    found = eerecover.load().restore_pronouns(CHAT)
    assert [[(p.offset, p.pronoun, p.score) for p in restored.pronouns] for restored in found] == [
        [(p["offset"], p["pronoun"], p["score"]) for p in record["pronouns"]]
        for record in records(cli("pronouns", "-", "--format", "jsonl", stdin=CHAT))
    ]
    with pytest.raises(ValueError, match="2 names"):
        eerecover.load().restore_pronouns(CHAT, speakers=["甲"])


@pytest.mark.parametrize("vectors", [False, True])
def test_training_on_inline_labels(cli, write, vectors, monkeypatch, dev):
    monkeypatch.setattr("eerecover.training.user_pronouns._shipped_trees", lambda: dev[:3])  # for a new resolver
    if not vectors:  # gensim must not be needed
        monkeypatch.setitem(sys.modules, "eerecover.training.vector_files", None)
    write("mine.zh", "[doc]\n<她们>_S吃饭了吗？\n天黑了。\n" * 60)
    rows = zip(["吃饭", "了", "吗", "天黑"], np.random.default_rng(0).random((4, 5)), strict=True)
    write("mine.vec", "4 5\n" + "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows))
    assert cli("train", "mine.zh", "-o", "my.npz", *["--vectors", "mine.vec"] * vectors).status == 0
    assert cli("pronouns", "-", "--model", "my.npz", stdin="吃饭了吗？\n天黑了。").out == "[她们]吃饭了吗？\n天黑了。\n"


def test_vectors_that_cannot_be_read(cli, write):
    labels, vectors = write("mine.zh", "<你>_S吃饭了吗？"), write("mine.vec", "吃饭 0.1 0.2\n")
    cli("train", labels, "-o", "my.npz", "--vectors", vectors).assert_refused("mine.vec", "first line")


def test_resolve_with_speakers_beside_the_trees(cli, write):
    write("a.mrg", "(IP (NP (PN 我)) (VP (VV 来)) (PU 。))\n(IP (VP (ADVP (AD 别)) (VP (VV 动))) (PU ！))\n")
    write("a.speakers", "\ufeff甲\r\n乙\r\n\r\n")
    assert records(cli("a.mrg", "--resolve", "--format", "jsonl"))[1]["empties"][0]["antecedent"] == {"speaker": "甲"}
    write("a.speakers", "甲\n")
    cli("a.mrg").assert_refused("a.speakers", "2 trees")


@pytest.mark.parametrize("line", ["[你]吃饭了吗？", "[妳]吃饭了吗？", "[你們] 吃饭 了 吗 ？", "昨天[他]去了医院。"])
def test_a_marked_pronoun_is_not_doubled(cli, line):
    assert cli("pronouns", "-", stdin=line).out == f"{line}\n"


def test_other_pronouns_join_those_that_are_marked(cli):
    line = "[我]到家了，[笑]*pro*[你]揉了揉*pro*眼睛。"
    assert cli("pronouns", "-", "--given", stdin=line).out.endswith("的]眼睛。\n")
    (record,) = records(cli("pronouns", "-", "--given", "--format", "jsonl", stdin=line))
    assert [record["text"][found["offset"] :] for found in record["pronouns"]] == ["眼睛。"]


@pytest.mark.parametrize("options", [(), ("--min-score", "0.05")])
def test_a_second_run_changes_nothing(cli, dev, options):
    text = "\n\n".join("\n".join("".join(overt_words(tree)) for tree in document.gold) for document in dev)
    once = cli("pronouns", "-", *options, stdin=text).out
    assert once.count("[") > 50
    assert cli("pronouns", "-", *options, stdin=once).out == once
    assert cli("pronouns", "-", *options, "--line-buffered", stdin=text).out == once
