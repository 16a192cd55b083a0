"""Bytes to trees: the forms that treebanks and parsers write, and the broken ones."""

import io
from pathlib import Path

import pytest

from eerecover.errors import InputError, NoTreesError
from eerecover.io.decoding import DecodedText
from eerecover.io.files import TreeFile
from eerecover.io.reader import MAX_MARKUP_CHARACTERS, read_records, read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.inventory import list_empties
from eerecover.trees.limits import MAX_TREE_CHARACTERS
from eerecover.trees.node import MAX_DEPTH, MAX_NODES, overt_words

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
TREE = "(ROOT (IP (NP (NR 王喆)) (VP (VV 养) (NP (NN 猫)))))"
BARE = "(IP (NP (PN 她)) (VP (VV 笑)))"
INDENTED = "( (IP (NP (PN 她))\n      (VP (VV 笑))\n\t(PU 。)) )"


def read(*pieces):
    return [record for record in read_records(pieces, "in.mrg") if record.tree is not None]


def read_case(name):
    return [record for record in TreeFile(INPUTS / name, Path(name)).records() if record.tree is not None]


@pytest.mark.parametrize(
    ("name", "words", "empties", "ids"),
    [
        ("sgml_header.fid", [4, 3], 0, ["1", "2a"]),
        ("gbk.fid", [3, 3], 1, ["1", "2"]),
        ("mixed_wrappers.df", [4, 3, 4, 3, 4], 2, ["p1su1", "p1su1", "s_2", "3", "3"]),
        ("no_surface_words.parse", [2, 0, 2], 1, None),
        ("failed_parse.mrg", [4, 0, 4], 0, None),
        ("parens.mrg", [7, 4], 0, None),
        ("gapping_labels.mrg", [8], 0, None),
        ("hanlp_no_tags.mrg", [6], 0, None),
        ("odd_roots.mrg", [3, 2, 1, 1], 1, None),
        ("stanza_gsd_tags.mrg", [9], 0, None),
        ("bom_crlf.mrg", [4, 3], 1, None),
    ],
)
def test_sample_files(name, words, empties, ids):
    records = read_case(name)
    expected = (INPUTS / name).with_suffix(".expected").read_text("utf-8").splitlines()
    assert [write_tree(record.tree) for record in records] == expected
    assert [len(overt_words(record.tree)) for record in records] == words
    assert sum(len(list_empties(record.tree)) for record in records) == empties
    assert [record.id for record in records] == (ids or [None] * len(words))


@pytest.mark.parametrize(
    "layout", ["(ROOT (NP (NN 猫) (X {}) (NN 狗)))", "(ROOT\n  (NP\n    (NN 猫)\n    (X {})\n    (NN 狗)))"]
)
@pytest.mark.parametrize(
    "word",
    [
        "(",
        ")",
        "甲(一)",
        "(一)",
        "f(x)",
        "New York",
        "张\u3000三",
        "\u3000",
        "1\xa0000",
        "<",
        "#",
        "*",
    ],
)
def test_odd_words_are_whole_and_survive_writing(layout, word):
    tree = read_tree(layout.format(word))
    assert overt_words(tree) == ["猫", word, "狗"]
    assert overt_words(read_tree(write_tree(tree)))[1] == word.replace("(", "-LRB-").replace(")", "-RRB-")


@pytest.mark.parametrize("word", [":)", ":(", "1)", "(IBM)"])
def test_a_word_that_looks_like_a_bracketing_fault_is_never_misread(word):
    with pytest.raises(InputError, match=r"^in\.mrg:2: "):
        read(f"{TREE}\n(ROOT (NP (NN 猫) (X {word}) (NN 狗)))\n{TREE}\n")


@pytest.mark.parametrize(
    "header",
    ["", "\n\n", "# sent_id = 1 (draft)\n", "<HEADER>\n(AP Photo)\n</HEADER>\n", "<HEADLINE>新闻（一）(续)</HEADLINE>\n", "<P>\n1) first pass :(\n",
     "#begin document (news/01); part 000\n", "<HEADER>\nchecked (twice (by machine))\n</HEADER>\n", "<TITLE>Trade body (WTO (Geneva)) meets</TITLE>\n"],
)  # fmt: skip
@pytest.mark.parametrize("tree", [TREE, INDENTED])
def test_headers_are_markup(header, tree):
    assert [(record.markup, record.source) for record in read(header + tree + "\n")] == [(header, tree)]


@pytest.mark.parametrize("gap", ["", " ", "\t", "\n", "\n\n\n"])
@pytest.mark.parametrize("tree", [TREE, BARE, INDENTED, "(())"])
def test_trees_may_be_separated_by_any_space(gap, tree):
    assert [record.source for record in read(gap.join([tree] * 3))] == [tree] * 3


@pytest.mark.parametrize("failed", ["(())", "()", "( ())", "(ROOT)", "(TOP )", "(ROOT ())"])
def test_a_failed_parse_keeps_its_slot(failed):
    assert [len(overt_words(record.tree)) for record in read(f"{TREE}\n{failed}\n{TREE}\n")] == [3, 0, 3]


@pytest.mark.parametrize(
    ("markup", "starts"),
    [
        ("<DOC>", True),
        ("<DOC id=2>", True),
        ("#begin document (a)", True),
        ("<DOCID>2</DOCID>", False),
        ("<P>", False),
        ("", False),
    ],
)
def test_document_starts(markup, starts):
    assert [record.starts_document for record in read(f"{TREE}\n{markup}\n{TREE}\n")] == [True, starts]


@pytest.mark.parametrize("size", [1, 7, 4099, 700_001])
def test_pieces_of_any_size_lose_nothing(size):
    block = f"<S ID=1>\n{INDENTED}\n</S>\n<P>{'remark (one) ' * 40}</P>\n{TREE} {BARE}\n"
    copies = 3 if size < 100 else 3 * MAX_TREE_CHARACTERS // len(block)
    text = block * copies
    records = list(read_records((text[at : at + size] for at in range(0, len(text), size)), "in.mrg"))
    assert "".join(record.markup + (record.source or "") for record in records) == text
    assert [record.line for record in records[:-1]] == [7 * copy + line for copy in range(copies) for line in (2, 7, 7)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("copies", [1, 2, 3000])
@pytest.mark.parametrize(
    ("encoding", "bom"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("gb18030", "")],
)
def test_encodings_and_line_ends(encoding, bom, copies, newline):
    text = f"{TREE}\n" * copies
    decoded = DecodedText(io.BytesIO((bom + text).replace("\n", newline).encode(encoding)), "in.mrg")
    assert "".join(decoded) == text
    assert decoded.encoding.startswith(encoding[:6].rstrip("-"))


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("word", ["猫", "走", "好", "喆", "𠮷", "学生", "謝謝"])
def test_a_file_with_one_word_is_decoded(word, encoding):
    data = f"(ROOT (NP (NN {word}) (PU 。)))\n".encode(encoding)
    assert "".join(DecodedText(io.BytesIO(data), "in.mrg")) == data.decode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "(ROOT (NP (NN café)))\n",
        "(ROOT (NP (NN 猫) (EM 😀)))\n",
        "(ROOT (NP (NN \x1b猫\x01\x02)))\n",
        "(X (Y z))\n" * 20_000 + TREE,
    ],
    ids=["latin", "emoji", "controls", "late"],
)
def test_valid_utf8_is_read_as_utf8(text):
    assert "".join(DecodedText(io.BytesIO(text.encode()), "in.mrg")) == text


@pytest.mark.parametrize("lines", [3, 4000])
def test_a_damaged_byte_is_reported_at_its_line(lines):
    data = f"{TREE}\n".encode() * lines + b"(ROOT (NN \xff))\n"
    with pytest.raises(InputError, match=rf"^in\.mrg:{lines + 1}: .*--encoding"):
        list(DecodedText(io.BytesIO(data), "in.mrg"))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        pytest.param(f"{TREE}\n{TREE[:-1]}", 2, id="open at the end"),
        pytest.param(f"{TREE}\n{TREE[:-2]}\n{TREE}\n", 2, id="open before a tree"),
        pytest.param(f"{BARE}\n{BARE[:-1]}\n{BARE}\n", 2, id="open with no wrapper"),
        pytest.param(f"{TREE[:-1]}\n{TREE})\n", 1, id="two faults that balance"),
        pytest.param(f"{INDENTED}\n{INDENTED[:-1]}\n{INDENTED}\n", 4, id="open and indented"),
        pytest.param(f"<S ID=1>\n{TREE[:-1]}\n</S>\n", 2, id="open before markup"),
        pytest.param(f"{TREE}\n{TREE})\n{TREE}\n", 2, id="closed twice"),
        pytest.param(f"{TREE}\n{TREE[1:]}\n", 2, id="first bracket lost"),
        pytest.param(f"{TREE}\n(ROOT (IP (NP (NN 猫\n", 2, id="cut in a word"),
        pytest.param(f"{TREE}\n(RO", 2, id="cut in the root"),
        pytest.param(f"{TREE}\n(ROOT\n", 2, id="cut after the root"),
        pytest.param(f"{TREE}\n(ROOT\n  (IP (NP (NN 猫))\n    睡))\n", 4, id="word with no tag"),
        pytest.param(f"{TREE}\n\n(ROOT (IP (NP (NN)) (VP (VV 睡))))\n", 3, id="tag with no word"),
        pytest.param(f"{TREE}\n(IP 她 (VP (VV 笑)) (PU 。))\n", 2, id="first word with no tag"),
    ],
)
def test_malformed_trees_name_their_line(text, line):
    with pytest.raises(InputError, match=rf"^in\.mrg:{line}: "):
        read(text)


@pytest.mark.parametrize(
    "text", ["今天下雨了。\n", "她说(真的)不去。\n", "see the list (page 2)\n", '{"words": ["猫"]}\n']
)
def test_prose_is_not_a_tree(text):
    with pytest.raises(NoTreesError, match=r"^in\.mrg:1: "):
        read(text)


@pytest.mark.parametrize(
    ("build", "limit", "message"),
    [
        (lambda n: "(NP " * n + "(NN 猫)" + ")" * n, MAX_DEPTH, "levels deep"),
        (lambda n: "(NP" + " (NN 猫)" * (n - 1) + ")", MAX_NODES, "nodes"),
    ],
    ids=["depth", "nodes"],
)
def test_limits_are_exact(build, limit, message):
    assert write_tree(read_tree(build(limit))) == build(limit)
    with pytest.raises(InputError, match=rf"^in\.mrg:2: .*{message}"):
        read(f"{TREE}\n{build(limit + 1)}")


def test_text_with_no_tree_is_not_held_for_ever():
    with pytest.raises(InputError, match="no tree in"):
        read(*["word " * 20_000] * (MAX_MARKUP_CHARACTERS // 50_000))
