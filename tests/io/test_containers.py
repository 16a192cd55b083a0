"""CoNLL-U and OntoNotes' reports, damaged or odd."""

import textwrap
from pathlib import Path

import pytest

from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.node import overt_words

FAULTS = Path(__file__).parents[1] / "data" / "faults"
CONLLU = (FAULTS / "trailing-tab.conllu").read_text("utf-8").replace("\t\n", "\n")


@pytest.fixture
def read(tmp_path):
    def trees(text):
        (tmp_path / "in").write_text(text, "utf-8")
        return [record.tree for record in TreeFile(tmp_path / "in", Path("in")).records() if record.tree]

    return trees


@pytest.mark.parametrize(
    "text",
    [
        (FAULTS / "trailing-tab.conllu").read_text("utf-8"),
        CONLLU.replace("_\n", "_\t\t\n"),
        textwrap.indent(CONLLU, " "),
    ],
    ids=["one tab", "tabs", "indented"],
)
def test_white_space_round_a_row_changes_nothing(read, text):
    assert len(read(text)) == 2
    assert read(text) == read(CONLLU)


@pytest.mark.parametrize(
    ("text", "line"),
    [(CONLLU.replace("\t", " "), 6), (CONLLU.replace("\t_\n", "\n"), 6), (CONLLU.replace("\n1\t", "\nx\t"), 6), ("Title\n" + CONLLU, 1)],
    ids=["spaces", "nine columns", "bad id", "title"],
)  # fmt: skip
def test_a_bad_first_row_is_named(read, text, line):
    with pytest.raises(InputError, match=f"in:{line}: not a line of CoNLL-U"):
        read(text)


def sentence(leaf, form, lemma="_"):
    rows = [f"1\t{form}\t{lemma}\t_\tPU" + "\t_" * 5, "2\t走\t_\t_\tVV" + "\t_" * 5]
    return "\n".join([f"# constituency = (ROOT (IP (PU {leaf}) (VV 走)))", *rows, ""])


def test_a_tree_of_other_words_is_refused(read):
    with pytest.raises(InputError, match='in:1: word 1 is "他" in the tree and "她"'):
        read(sentence("他", "她"))


def test_a_stale_recovered_tree_gives_way_to_the_parse(read):
    (tree,) = read("# recovered_constituency = (ROOT (IP (PN 他) (VV 走)))\n" + sentence("她", "她"))
    assert overt_words(tree) == ["她", "走"]


@pytest.mark.parametrize(
    ("leaf", "form", "lemma"),
    [("-LRB-", "(", "_"), ("New_York", "New York", "_"), (" ", " ", " "), ("\t", "\t", "_"), ("\t", "\t", "\t"), ("\t", " ", "_")],
)  # fmt: skip
def test_words_that_rows_and_trees_spell_oddly(read, leaf, form, lemma):
    assert [overt_words(tree) for tree in read(sentence(leaf, form, lemma))] == [[leaf, "走"]]


def test_a_deep_tree_of_ontonotes(read):
    (tree,) = read((FAULTS / "deep.onf").read_text("utf-8"))
    assert "".join(overt_words(tree)) == "他说我也认识养养养养猫的人的人的人的人。"


@pytest.mark.parametrize("width", range(30, 60, 3))
def test_wrapping_at_any_width_changes_no_tree(read, width):
    tree = read_tree("(TOP " + "(IP-OBJ (NP-SBJ (-NONE- *pro*)) (VP (VV 说) " * 9 + "(NN 话)" + "))" * 9 + ")")
    lines = textwrap.indent(write_tree(tree, indented=True), "    ").splitlines()
    wrap = textwrap.TextWrapper(width, subsequent_indent="    ", drop_whitespace=False, break_long_words=False).fill
    report = "Tree:\n-----\n" + "\n".join(map(wrap, lines)) + "\n\nLeaves:\n-------\n    0 x\n\n"
    assert read(report * 2) == [tree] * 2


def test_a_tree_of_ontonotes_that_never_closes(read):
    with pytest.raises(InputError, match="in:3: tree never closes"):
        read("Tree:\n-----\n    (TOP (IP (VV 走))\n\nLeaves:\n-------\n    0 走\n")
