"""Bytes to text: the encoding is found or the file is refused, and a pipe is answered as it fills."""

import io
import random
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from eerecover.errors import InputError
from eerecover.io.containers.detection import read_container, read_opening
from eerecover.io.corpora.sidecars import read_speakers
from eerecover.io.decoding import DecodedText
from eerecover.io.files import TreeFile
from eerecover.io.lines import TextFile
from eerecover.io.reader import read_records
from eerecover.io.writer import write_tree
from eerecover.syntax.language import is_foreign
from eerecover.trees.node import overt_words

DATA = Path(__file__).parents[1] / "data"
FAULTS = DATA / "faults"
TREE = "(ROOT (IP (NP (PN 她)) (VP (VV 笑))))"


def decode(data, encoding=None):
    return "".join(DecodedText(io.BytesIO(data), "in", encoding))


@pytest.fixture(scope="module")
def lines(dev):
    """Sentences of the treebank, each as text and as a tree."""
    trees = [tree for document in dev for tree in document.parsed if len(overt_words(tree)) > 5]
    sample = random.Random(0).sample(trees, 100)
    return [form + "\n" for tree in sample for form in ("".join(overt_words(tree)), write_tree(tree))]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-le"])
def test_one_line_is_enough(lines, encoding):
    for line in lines:
        if encoding != "utf-16-le" or line.startswith("("):  # with no BOM, only ASCII shows UTF-16
            assert decode(line.encode(encoding)) == line


def test_one_line_of_big5_is_enough(lines):
    converter = pytest.importorskip("opencc").OpenCC("s2tw")
    for line in lines:
        data = converter.convert(line).encode("cp950", errors="ignore")
        assert decode(data) == data.decode("cp950")


def test_utf8_that_is_cut_in_a_character_is_refused_at_its_line(lines):
    draw = random.Random(1)
    for line in lines:
        data = line.encode()
        cuts = [at for at, byte in enumerate(data) if 0x80 <= byte < 0xC0][8:]
        after = draw.choice([b"", b"\n", b"\n" + draw.choice(lines).encode()])
        with pytest.raises(InputError, match=r"^in:2: not text in utf-8"):
            decode(b"title\n" + data[: draw.choice(cuts)] + after)


def test_mixed_encodings_are_refused_in_either_order(lines):
    for one, other in zip(lines, lines[2:], strict=False):
        with pytest.raises(InputError, match=r"^in:2: "):
            decode(one.encode() + other.encode("gb18030"))
        with pytest.raises(InputError, match=r"^in:1: "):
            decode(other.encode("gb18030") + one.encode())


@pytest.mark.parametrize(("name", "line"), [("cut-utf8.txt", 1), ("mixed.txt", 2)])
def test_damaged_files(name, line):
    with pytest.raises(InputError, match=rf"{name}:{line}: .*--encoding"):
        list(TextFile(FAULTS / name).lines())


@pytest.mark.parametrize("name", ["big5.mrg", "big5_chat.txt", "big5-talk.mrg", "big5-talk.speakers"])
def test_big5_files(name):
    assert decode((FAULTS / name).read_bytes()) == (FAULTS / name).read_text("big5")


def test_big5_keeps_the_signs_that_windows_wrote():
    text = "我們明天見～約翰‧史密斯說好了。\n"
    assert decode(text.encode("cp950")) == text


def test_damaged_big5_is_not_taken_for_gb18030():
    with pytest.raises(InputError, match=r"^in:1: .*--encoding"):
        decode("我哥哥昨天買了一輛車。".encode("cp950") + b"\x81\x40\n")


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp950"])
@pytest.mark.parametrize("ascii_bytes", [20_000, (1 << 17) - 3, 300_000])
def test_the_first_chinese_may_come_late(encoding, ascii_bytes):
    text = ("no Chinese yet\n" * 30_000)[:ascii_bytes] + "我哥哥昨天去了北京，今天就要回家。\n"
    assert decode(text.encode(encoding)) == text


def test_a_western_encoding_is_not_taken_for_chinese():
    with pytest.raises(InputError, match=r"^in:2: "):
        decode("It is\nthe team’s\n".encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_damage_is_placed_in_a_long_file(encoding):
    text = "我哥哥昨天去了北京。\r\n" * 20_000
    with pytest.raises(InputError, match=r"^in:20001: "):
        decode(text.encode(encoding) + b"\xff\xdc\xdc\xff", encoding)


def test_a_named_encoding_reaches_the_speakers(tmp_path):
    (tmp_path / "a.speakers").write_bytes("價\n".encode("big5"))  # too short to be told from GB18030
    assert list(read_speakers(TreeFile(tmp_path / "a.mrg", Path("a.mrg"), "big5"), 1)) == ["價"]


class Pipe(io.RawIOBase):
    """Gives one write at each read, and counts them."""

    def __init__(self, writes):
        self.writes, self.given = writes, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        data = b"".join(self.writes[self.given : self.given + 1])
        self.given += 1
        buffer[: len(data)] = data
        return len(data)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_each_line_of_a_pipe_comes_as_it_arrives(monkeypatch, encoding):
    texts = ["hello", "", "我哥哥昨天去了北京。", "好", "ok"]
    data = "".join(text + "\r\n" for text in texts).encode(encoding)
    pipe = Pipe([bytes([byte]) for byte in data])
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BufferedReader(pipe)))
    ends = [at + 1 for at, byte in enumerate(data) if byte == ord("\n")]
    read = [(text, pipe.given) for _, text in TextFile("-", line_buffered=True).lines()]
    assert read == list(zip(texts, ends, strict=True))


def piped(text):
    """Return a pipe that is written a line at a time, and its text."""
    pipe = Pipe(text.encode().splitlines(keepends=True))
    return pipe, iter(DecodedText(io.BufferedReader(pipe), "in", line_buffered=True))


def test_each_tree_of_a_pipe_comes_with_its_closing_line():
    pipe, pieces = piped(
        f"{TREE}\n<S ID=2>\n(ROOT\n  (IP\n    (VV 走\n)))\n</S>\n(())\n7\t{TREE} {TREE}\n(\n(NN 猫))\n"
    )
    assert [pipe.given for record in read_records(pieces, "in") if record.tree] == [1, 6, 8, 9, 9, 11]


def test_a_tree_that_stays_open_is_refused_when_the_next_arrives():
    pipe, pieces = piped(f"{TREE[:-1]}\n{TREE}\n{TREE}\n")
    with pytest.raises(InputError, match=r"^in:1: tree never closes"):
        next(read_records(pieces, "in"))
    assert pipe.given == 2


@pytest.mark.parametrize("name", ["stanza.conllu", "ontonotes.onf", "conll2012.v4_gold_conll"])
def test_other_formats_are_told_in_a_pipe(name):
    pipe, pieces = piped((DATA / "inputs" / name).read_text("utf-8"))
    opening = read_opening(pieces)
    records = read_container(opening, (piece for part in ([opening], pieces) for piece in part), "in")
    assert next(records).tree == next(TreeFile(DATA / "inputs" / name, Path(name)).records()).tree
    assert pipe.given < len(pipe.writes)


@pytest.fixture(scope="module")
def words(dev):
    """Words of the treebank that are all in Chinese characters."""
    found = {word for document in dev for tree in document.parsed for word in overt_words(tree)}
    return sorted(word for word in found if all("\u4e00" <= character <= "\u9fff" for character in word))


def test_a_word_alone_is_right_or_refused_or_warned_of(words, grammar):
    for word in random.Random(2).sample(words, 300):
        for encoding in ("gb18030", "cp950"):
            data = word.encode(encoding, errors="ignore") + b"\r\n"
            text = DecodedText(io.BytesIO(data), "in")
            with suppress(InputError):
                read = "".join(text).strip()
                assert read == data.decode(encoding).strip() or text.warning() or is_foreign([read], grammar)


@pytest.mark.parametrize(
    ("data", "encoding", "is_warned_of"),
    [
        ("审计\n".encode("gb18030"), None, True),
        ("审计\n".encode("gb18030"), "gb18030", False),
        ("审计\n".encode(), None, False),
        ("café\n".encode(), None, False),
        ("轻微\n".encode() + "扫\n".encode("gb18030"), None, True),
        ("我哥哥昨天去了北京，今天就要回家。\n".encode("gb18030"), None, False),
    ],
)
def test_only_a_guess_from_few_characters_is_warned_of(data, encoding, is_warned_of):
    text = DecodedText(io.BytesIO(data), "in", encoding)
    list(text)
    assert (text.warning() is not None) == is_warned_of


def test_a_damaged_line_beside_one_word_of_utf8_is_refused(words):
    draw = random.Random(3)
    longer = [word for word in words if len(word) > 1]
    for _ in range(100):
        whole, other = draw.sample(longer, 2)
        for damaged in (other.encode()[:-1], other.encode()[:-2], "代办".encode("gb18030"), "中央".encode("cp950")):
            with pytest.raises(InputError, match=r"^in:1: not text in utf-8"):
                decode(damaged + b"\n" + whole.encode() + b"\n")


def test_a_line_of_gb18030_in_big5_is_refused():
    big5 = (FAULTS / "big5_chat.txt").read_bytes()
    with pytest.raises(InputError, match=r"^in:5: not text in cp950"):
        decode(big5 + "明天下雨。\n".encode("gb18030"))
    wrapped = "他說﹝\n明天見﹞。\n"
    assert decode(big5 + wrapped.encode("cp950")).endswith(wrapped)


@pytest.mark.parametrize(("encoding", "name"), [("cp950", "價"), ("cp950", "種糧"), ("gb18030", "审计")])
def test_a_few_names_are_read_in_the_encoding_of_their_trees(tmp_path, encoding, name):
    trees = (
        (FAULTS / "big5.mrg").read_text("big5") if encoding == "cp950" else (FAULTS / "control.mrg").read_text("utf-8")
    )
    (tmp_path / "a.mrg").write_bytes(trees.encode(encoding))
    for saved_as in (encoding, "utf-8"):
        (tmp_path / "a.speakers").write_bytes(f"{name}\n{name}\n".encode(saved_as))
        assert list(read_speakers(TreeFile(tmp_path / "a.mrg", Path("a.mrg")))) == [name, name]
