"""Pronoun labels, inline and stand-off, and the words that they fall between."""

import gzip
import json
import random

import pytest

from eerecover import InputError
from eerecover.io.lines import TextFile
from eerecover.text.inline import read_inline, read_turn
from eerecover.text.segmentation import locate, segment
from eerecover.text.standoff import read_standoff
from eerecover.text.turns import Mark, Turn, checksum

LINES = ["到了吗", "忘了伞"]


@pytest.mark.parametrize(
    ("line", "text", "marks"),
    [
        ("<我>_S忘了<我的>_Pa伞", "忘了伞", [Mark(0, "我"), Mark(2, "我", True)]),
        ("<我們>S走", "走", [Mark(0, "我们")]),
        ("<您>坐", "坐", [Mark(0, "你")]),
        ("<event>_S导致延误", "导致延误", [Mark(0, "event")]),
        ("吃<这>_O", "吃", []),
        ("读<边城>和<b>", "读<边城>和<b>", []),
    ],
)
def test_inline_label(model, line, text, marks):
    assert read_turn(line, model.grammar, model.lexicon) == Turn(text, None, tuple(marks))


def test_inline_documents_as_windows_saves_them(model, tmp_path):
    (tmp_path / "a.zh").write_bytes("[doc]\r\n<你>_S到了吗\r\n到了\r\n[doc] \r\n\r\n走".encode("utf-16"))
    passages = read_inline(TextFile(tmp_path / "a.zh"), "a", model.grammar, model.lexicon)
    assert [[turn.text for turn in passage.turns] for passage in passages] == [["到了吗", "到了"], ["走"]]


@pytest.fixture
def standoff(tmp_path):
    with gzip.open(tmp_path / "chat.jsonl.gz", "wt", encoding="utf-8") as stream:
        print(json.dumps({"id": "c1", "lines": LINES, "speakers": ["甲", "乙"]}), file=stream)

    def read(**changes):
        record = {"source": "chat", "id": "c1", "sha256": checksum(LINES), "pronouns": [[1, 2, "我", "possessive"]]}
        (tmp_path / "labels.jsonl").write_text(json.dumps(record | changes), encoding="utf-8")
        return read_standoff(TextFile(tmp_path / "labels.jsonl"), "labels", tmp_path)

    return read


def test_standoff_labels(standoff):
    assert standoff()[0].turns == [Turn("到了吗", "甲"), Turn("忘了伞", "乙", (Mark(2, "我", True),))]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sha256": "0"}, "labels.jsonl:1: .*text has changed"),
        ({"id": "c2"}, "labels.jsonl:1: .*c2"),
        ({"pronouns": [[0, 9, "我", "subject"]]}, "labels.jsonl:1: .*no offset 9"),
        ({"source": "news"}, "news.jsonl.gz: cannot read"),
    ],
)
def test_standoff_labels_that_do_not_fit(standoff, changes, message):
    with pytest.raises(InputError, match=message):
        standoff(**changes)


def test_a_space_divides_words_or_clauses(model):
    def words(text):
        return segment(text, model.grammar, model.lexicon)[0].words

    assert words("我 喜欢 养 猫") == ["我", "喜欢", "养", "猫"]
    assert words("別著急 我們馬上出發") == ["别着急", " ", "我们", "马上", "出发"]


def test_a_traditional_character_with_two_readings(model):
    assert segment("他看著著名的專著", model.grammar, model.lexicon)[0].words == ["他", "看着", "著名", "的", "专著"]


def test_no_word_crosses_a_cut(model):
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices("我们喜欢北京大学。！“”😀ab1", k=rng.randrange(1, 300)))
        cuts = rng.choices(range(len(text) + 1), k=4)
        pieces = segment(text, model.grammar, model.lexicon, cuts)
        assert "".join(word for piece in pieces for word in piece.words) == text
        assert [pieces[number].offsets[position] for number, position in (locate(pieces, c) for c in cuts)] == cuts
