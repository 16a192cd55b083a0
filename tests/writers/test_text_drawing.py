"""Trees drawn as text."""

import random
import re
from collections import Counter

import pytest
from nltk import Tree

import eerecover
from eerecover.cli.main import main
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.node import FAILED_PARSE, Node, tokens_of, walk
from eerecover.writers.text_drawing import (
    MAX_DRAWN_CHARACTERS,
    MAX_DRAWN_DEPTH,
    MAX_DRAWN_LEAVES,
    draw_as_text,
    width_in_cells,
)

WORDS = ["猫", "。", "图书馆", "卡拉OK", "cafe\u0301", "(", "\\1", "<b>", "𠮷", "\U000f0000", "很长的名字" * 8, "*pro*"]
PASSIVE = "(IP (NP (NN 岗亭)) (VP (SB 被) (VP (VV 拆除))))"


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return Node(rng.choice(["NN", "-NONE-", "名词"]), word=rng.choice(WORDS))
    children = tuple(random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3)))
    return Node(rng.choice(["IP", "NP-PN-SBJ-TMP-LOC-ADV-12"]), children)


def middles(line):
    """Return the middle of each token of a line, in cells."""
    return [width_in_cells(line[: found.start()]) + width_in_cells(found[0]) / 2 for found in re.finditer(r"\S+", line)]


@pytest.mark.parametrize("seed", range(40))
def test_every_label_is_drawn_whole_and_every_word_stands_under_its_line(seed):
    tree = random_tree(random.Random(seed), 5)
    drawing = draw_as_text(tree)
    *_, strokes, last = drawing.split("\n")
    words = [leaf.word for leaf in tokens_of(tree)]
    assert last.split() == words
    assert middles(last) == pytest.approx(middles(strokes), abs=1)
    drawn = Counter(token for token in drawing.split() if token.strip("_|"))
    assert drawn == Counter([node.label for node in walk(tree)] + words)


def test_one_word():
    assert draw_as_text(read_tree("(NN 猫)")) == " NN\n |\n 猫"


def test_an_unlabelled_root_takes_no_line():
    assert draw_as_text(read_tree(f"( {PASSIVE} )")) == draw_as_text(read_tree(PASSIVE))


def test_a_failed_parse_keeps_its_brackets():
    assert draw_as_text(FAILED_PARSE) == "(())"
    assert draw_as_text(Node("ROOT")) == "(ROOT)"


def test_control_characters_are_spelt_out():
    assert draw_as_text(Node("NN", word="a\tb\n\x1b")).split("\n")[-1] == r"a\tb\n\x1b"


def chain(depth):
    tree = Node("NN", word="猫")
    for _ in range(depth - 1):
        tree = Node("NP", (tree,))
    return tree


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (chain, MAX_DRAWN_DEPTH),
        (lambda leaves: Node("NP", (Node("NN", word="猫"),) * leaves), MAX_DRAWN_LEAVES),
        (lambda characters: Node("N", word="猫" * (characters - 1)), MAX_DRAWN_CHARACTERS),
    ],
)
def test_a_tree_past_a_limit_is_written_in_brackets(make, limit):
    assert "(" not in draw_as_text(make(limit))
    assert draw_as_text(make(limit + 1)) == write_tree(make(limit + 1), indented=True)


@pytest.mark.parametrize("convert", [str, Tree.fromstring])
def test_an_analysis_draws_its_recovered_tree(convert):
    assert eerecover.analyze(convert(PASSIVE)).pretty() == draw_as_text(read_tree(eerecover.recover(PASSIVE)))


def test_the_command_writes_drawings_to_a_folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.mrg").write_text(f"<S ID=1>\n{PASSIVE}\n</S>\n(())\n", encoding="utf-8")
    main(["recover", str(tmp_path / "in"), "-o", str(tmp_path / "out"), "--format", "pretty"])
    expected = eerecover.analyze(PASSIVE).pretty() + "\n\n(())\n\n"
    assert (tmp_path / "out" / "a.txt").read_text(encoding="utf-8") == expected
