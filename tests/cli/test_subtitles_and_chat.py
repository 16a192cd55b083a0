"""Subtitles and chats give the pronouns of their spoken text, and come back otherwise as they were."""

import json
import random
import re
from pathlib import Path

import pytest

from eerecover.io import spoken
from eerecover.io.spoken import SpokenText

FAULTS = Path(__file__).parents[1] / "data" / "faults"
INSERTED = re.compile(r"\[[我你他她它]们?的?(?:=[^\]]+)?\]")
SRT = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n"
ASS = "[Script Info]\nTitle: 吃饭了吗？\n\n[Events]\n{}\n"
DIALOGUE = "Dialogue: 0,0:00:0{}.00,0:00:09.00,Default,{},0,0,0,,{}"
VTT = """WEBVTT - 吃饭了吗？

STYLE
::cue { color: lime }

NOTE 吃饭了吗？

第一句
00:01.000 --> 00:02.000 line:0 align:start
<v 阿芳><i>吃饭了吗？</i>
Have you eaten?

NOTE
还没有，想先洗个澡。

00:03.000 --> 00:04.000
ご飯を食べましたか
"""


def speeches(text, name="a", speakers=False):
    return [(line.speaker, line.text) for line in SpokenText(enumerate(text.splitlines(), 1), name, speakers, False)]


def pronouns_in(text):
    return re.findall(rf"{INSERTED.pattern}.", text)


@pytest.mark.parametrize("name", ["dialogue.srt", "dialogue.ass"])
def test_subtitles_get_the_pronouns_of_their_plain_text(cli, name):
    out, control = cli("pronouns", FAULTS / name).out, cli("pronouns", FAULTS / "dialogue_control.txt").out
    assert pronouns_in(out) == pronouns_in(control) != []
    assert INSERTED.sub("", out) == (FAULTS / name).read_text("utf-8-sig")


@pytest.mark.parametrize("name", ["dialogue.srt", "dialogue.ass"])
def test_parse_reads_only_what_is_spoken(cli, name):
    assert cli("parse", FAULTS / name).out == cli("parse", FAULTS / "dialogue_control.txt").out


def test_webvtt_keeps_its_notes_names_and_settings(cli):
    assert cli("pronouns", "-", stdin=VTT).out == VTT.replace("<i>", "<i>[你]")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_subtitles_as_windows_saves_them(cli, write, encoding):
    text = (FAULTS / "dialogue.srt").read_text("utf-8")
    saved = write("film.SRT", text.replace("\n", "\r\n").encode(encoding))
    assert cli("pronouns", saved).out == cli("pronouns", "-", stdin=text).out


@pytest.mark.parametrize(
    ("cue", "spoken_lines"),
    [
        ("我姐姐昨天 \n 从上海回来了", ["我姐姐昨天从上海回来了"]),
        ("- 吃了吗？\n- 还没有", ["吃了吗？", "还没有"]),
        ("-吃了吗？ -还没有", ["吃了吗？", "还没有"]),
        ('{\\an8}<font color="red">零下</font> -5 度', ["零下 -5 度"]),
        ("Tom &amp; Jerry 来了\nHere they are", ["Tom & Jerry 来了"]),
        ("1 < 2 对吗", ["1 < 2 对吗"]),
    ],
)
def test_what_a_cue_says(cue, spoken_lines):
    assert [text for _, text in speeches(SRT.format(cue))] == spoken_lines


def test_events_are_read_by_their_times_without_comments():
    events = [DIALOGUE.format(5, "乙", "后来"), DIALOGUE.format(1, "甲", r"先{\b1}说\h这个")]
    text = ASS.format("\n".join([*events, events[0].replace("Dialogue", "Comment")]))
    assert speeches(text) == [(None, "先说 这个"), (None, "后来")]
    assert speeches(text, speakers=True) == [("甲", "先说 这个"), ("乙", "后来")]


def test_given_marks_in_subtitles_are_replaced(cli):
    out = cli("pronouns", "-", "--given", stdin=SRT.format("<i>*pro*吃饭了吗？</i>")).out
    assert out == SRT.format("<i>[你]吃饭了吗？</i>")


def test_jsonl_names_each_cues_line(cli):
    rows = cli("pronouns", FAULTS / "dialogue.srt", "--format", "jsonl").out.splitlines()
    assert [json.loads(row)["line"] for row in rows] == [3, 7, 11, 15, 19]


@pytest.mark.parametrize("form", ["srt", "ass", "vtt"])
def test_removing_the_pronouns_gives_back_any_subtitles(cli, form):
    chance = random.Random(0)
    parts = [
        "吃饭了吗？",
        "还没有，",
        "他说",
        "不知道",
        " ",
        "- ",
        "<i>",
        "</i>",
        "{\\b1}",
        "\\N",
        "&amp;",
        "ok",
        "😀",
        ",",
        "7",
    ]
    cues = ["".join(chance.choices(parts, k=chance.randrange(7))) for _ in range(150)]
    if form == "ass":
        text = ASS.format("\n".join(DIALOGUE.format(chance.randrange(9), "", cue) for cue in cues))
    else:
        text = "WEBVTT\n\n" * (form == "vtt") + "".join(
            SRT.replace(",", ".").format(c.replace("\\N", "\n")) for c in cues
        )
    out = cli("pronouns", "-", "--resolve", stdin=text).out
    assert out != text
    assert INSERTED.sub("", out) == text
    assert cli("pronouns", "-", "--resolve", stdin=out).out == out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", SRT.format("好") + "2\n00:00:03 --> 00:00:04\n走吧\n", "a.srt:6: cannot read these times"),
        ("a.srt", "吃饭了吗？\n", "no cue"),
        ("a.ass", ASS.format("Dialogue: 0,0:00:01.00,走吧"), "a.ass:5: this event lacks a field"),
        ("a.ass", ASS.format(DIALOGUE.format("x", "", "走吧")), "a.ass:5: cannot read"),
        ("a.ass", ASS.format(DIALOGUE.format(1, "", "走吧")).replace("[Events]", ""), "wrong section"),
    ],
)
def test_damaged_subtitles_are_refused(cli, write, name, text, message):
    write(name, text)
    cli("pronouns", name, "-o", "out").assert_refused(message)
    assert not Path("out").exists()


def test_subtitles_over_the_limit_are_refused(cli, monkeypatch):
    monkeypatch.setattr(spoken, "MAX_SUBTITLES", 100)
    cli("pronouns", "-", stdin=SRT.format("好") * 9).assert_refused("100 characters")


def test_subtitles_share_no_output(cli):
    cli("pronouns", FAULTS / "dialogue.srt", FAULTS / "dialogue.ass").assert_refused("one output")


def test_a_chat_with_colons_is_read_as_one_with_tabs(cli):
    text = (FAULTS / "chat_colon.txt").read_text("utf-8")
    with_tabs = cli("pronouns", "-", "--speakers", stdin=text.replace("：", "\t")).out
    assert cli("pronouns", "-", "--speakers", stdin=text).out == with_tabs.replace("\t", "：") != text


@pytest.mark.parametrize(
    ("line", "speaker", "text"),
    [
        ("小林: 10:30见", "小林", "10:30见"),
        ("[10:30] Ann Li：他说：好", "Ann Li", "他说：好"),
        ("甲\t注意：下雨", "甲", "注意：下雨"),
        ("甲：好\t走", "甲", "好\t走"),
    ],
)
def test_where_a_name_ends(line, speaker, text):
    assert speeches(line, speakers=True) == [(speaker, text)]


@pytest.mark.parametrize("line", ["10:30见", "见http://example.org", "他想了想，说：好"])
def test_a_line_with_no_name_is_refused(cli, line):
    cli("pronouns", "-", "--speakers", stdin=f"甲：好\n{line}").assert_refused("<stdin>:2:", "no speaker")


@pytest.mark.parametrize("command", ["pronouns", "parse"])
def test_a_chat_without_the_option_gets_a_warning(cli, command):
    assert "add --speakers" in cli(command, FAULTS / "chat_colon.txt").err
    assert "chat" not in cli(command, "-", stdin="时间：明天\n地点：礼堂\n内容：讲座\n").err
