"""Links and speakers, as people and spreadsheets save them."""

from pathlib import Path

import pytest

from eerecover.errors import InputError
from eerecover.io.corpora.coref import Link
from eerecover.io.corpora.sidecars import read_links, read_speakers
from eerecover.io.files import TreeFile

TABLE = 'tree\tgap\ttext\tantecedent_tree\tstart\tend\n2\t0\t"猫\t1\t2\t4\n3\t1\t她\t3\t0\t1\n'


def links(folder, text):
    (folder / "a.links").write_text(text, encoding="utf-8")
    return read_links(TreeFile(folder / "a.mrg", Path("a.mrg")), [])


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.upper(),
        TABLE.replace("_", " "),
        TABLE.replace("\t1\t", "\t1.0\t"),
        TABLE.replace("\t", " \t "),
        TABLE.replace("\n", "\n  \n\t\t\t\t\t\n"),
        "\n" + TABLE.rstrip(),
        "\n".join('"' + line.replace("\t", '"\t"') + '"' for line in TABLE.splitlines()),
    ],
)
def test_ordinary_forms(tmp_path, text):
    assert links(tmp_path, text) == {1: [Link(1, 0, 0, 2, 4)], 2: [Link(2, 1, 2, 0, 1)]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("\t", ","), "a.links:1: not the header"),
        ("My links\n" + TABLE, "a.links:1: not the header"),
        (TABLE.replace("\t4", "\tN/A"), "a.links:2: not a link"),
        (TABLE.replace("\t4", "\t4.5"), "a.links:2: not a link"),
        (TABLE + "\n4\t0\n", "a.links:5: not a link"),
    ],
)
def test_the_line_at_fault_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        links(tmp_path, text)


def speakers(folder, text, trees):
    (folder / "a.speaker").write_text(text, encoding="utf-8")
    return list(read_speakers(TreeFile(folder / "a.parse", Path("a.parse")), trees))


@pytest.mark.parametrize("space", ["\t", " ", "  "])
def test_ontonotes_has_the_speaker_in_column_3(tmp_path, space):
    text = "0.0 2.5 张三 male native\n2.5 4.1 speaker#2 female native\n".replace(" ", space)
    assert speakers(tmp_path, text, 2) == ["张三", "speaker#2"]


def test_a_bad_file_of_ontonotes_speakers(tmp_path):
    with pytest.raises(InputError, match=r"a\.speaker:1: not a line"):
        speakers(tmp_path, "张三\n", 1)
    with pytest.raises(InputError, match=r"a\.speaker: 1 lines, but .* has 2 trees"):
        speakers(tmp_path, "0 1 张三 male native\n", 2)


def test_an_extension_in_capitals(tmp_path):
    (tmp_path / "a.SPEAKER").write_text('"0"\t"1"\t"张三"\n', encoding="utf-8")
    assert list(read_speakers(TreeFile(tmp_path / "a.parse", Path("a.parse")), 1)) == ["张三"]
