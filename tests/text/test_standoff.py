"""Pronoun labels that point into a folder of text."""

import gzip
import json

import pytest

from eerecover import InputError
from eerecover.io.lines import TextFile
from eerecover.text.standoff import read_standoff
from eerecover.text.turns import Mark, Turn, checksum

LINES = ["到了吗", "忘了伞"]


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
