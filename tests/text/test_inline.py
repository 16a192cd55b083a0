"""Pronoun labels inside the text."""

import pytest

from eerecover.io.lines import TextFile
from eerecover.text.inline import read_inline, read_turn
from eerecover.text.turns import Mark, Turn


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
