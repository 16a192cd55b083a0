"""What we write, we can read back."""

import random

import nltk
import pytest

import eerecover
from eerecover.errors import InputError
from eerecover.io.convert import to_node
from eerecover.io.reader import read_tree
from eerecover.io.writer import escape, write_tree
from eerecover.trees.limits import MAX_TREE_CHARACTERS
from eerecover.trees.node import MAX_DEPTH, MAX_NODES, Node, overt_words

RELATIVES = (MAX_DEPTH - 4) // 4
DEEP = "(ROOT (IP (VP (VV 看) " + "(NP (CP (IP (VP (VV 养) " * RELATIVES + "(NP (NN 猫))" + ")) (DEC 的)) (NP (NN 人)))" * RELATIVES + ")))"  # fmt: skip


@pytest.mark.parametrize("style", ["tag", "word"])
@pytest.mark.parametrize("read", [str, nltk.Tree.fromstring], ids=["str", "nltk"])
def test_the_deepest_tree_is_read_after_recovery(read, style, fast):
    with pytest.raises(InputError, match="levels deep"):
        to_node(read(f"(TOP {DEEP})"))
    recovered = eerecover.Recoverer(fast).recover(read(DEEP), pronoun_style=style)
    assert "*OP*" in write_tree(to_node(recovered))


@pytest.mark.parametrize("subject", ["(NP-SBJ (-NONE- *pro*:我))", "(NP-SBJ (PN 我们))"])
def test_empty_elements_and_their_layers_do_not_count(subject):
    layers = f"(IP {subject} (VP (VV 想) " * MAX_DEPTH + "(VV 走)" + "))" * MAX_DEPTH
    clauses = "(IP" + f" (IP {subject} (VP (VV 走)))" * (MAX_NODES // 2 - 1) + ")"
    long_words = "(IP" + f" (IP {subject} (VP (VV {'走' * 88})))" * (MAX_TREE_CHARACTERS // 100) + ")"
    for text in (layers, clauses, long_words):
        assert write_tree(read_tree(text)) == text
    assert write_tree(to_node(eerecover.recover(layers, pronoun_style="none"))).count("想") == MAX_DEPTH


def test_empty_elements_make_no_room_for_more_words():
    with pytest.raises(InputError, match="nodes"):
        read_tree("(IP (NP-SBJ (-NONE- *pro*))" + " (VV 走)" * MAX_NODES + ")")
    with pytest.raises(InputError, match="characters"):
        read_tree(f"(IP (NP-SBJ (-NONE- *pro*)) (VV {'走' * MAX_TREE_CHARACTERS}))")


def test_a_collapsed_chain_counts_in_full():
    with pytest.raises(InputError, match="levels deep"):
        read_tree("(" + "NP+" * 5000 + "NP (NN 猫))")


def test_a_tree_too_long_to_indent_is_written_on_one_line():
    tree = read_tree("(NP " * 150 + "(NP (NN 猫)) " * 5000 + ")" * 150)
    assert read_tree(write_tree(tree, indented=True)) == tree


@pytest.mark.parametrize("indented", [False, True])
def test_any_word_is_read_back(indented):
    draw = random.Random(0)
    for _ in range(500):
        words = [
            draw.choice([" ", "\t", "  ", "\u3000", "".join(draw.choices('猫A()<>#"\\+@|', k=3))]) for _ in range(3)
        ]
        tree = Node("ROOT", tuple(Node("NP", (Node("PU", word=word),)) for word in words))
        found = overt_words(read_tree(write_tree(tree, indented)))
        assert [word.strip() for word in found] == [escape(word).strip() for word in words]
