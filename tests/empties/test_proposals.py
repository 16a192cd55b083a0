"""The encoder's proposals go in where added layers give them a place, and no bracket of the parse is lost."""

import random

from disturbed_trees import disturb

import eerecover
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.parser.mending import changes_between
from eerecover.trees.empties import strip
from eerecover.trees.node import tokens_of


def test_a_complement_that_the_parser_made_a_verb_phrase_gains_its_clause(fast):
    parse = "(IP (NP (NN 老师)) (VP (VP (VV 鼓励) (NP (NN 学生))) (VP (VV 参加) (NP (NN 比赛)))) (PU 。))"
    assert "*PRO*" not in eerecover.Recoverer(fast).recover(parse)
    assert "(IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 参加) (NP (NN 比赛))))" in eerecover.recover(parse)


def test_a_relative_clause_that_the_parser_made_a_modifier_gains_its_operator():
    parse = "(IP (NP (PN 她)) (VP (VC 是) (NP (QP (CD 一) (CLP (M 个))) (DNP (ADJP (ADVP (AD 很)) (ADJP (JJ 勇敢))) (DEG 的)) (NP (NN 孩子)))) (PU 。))"
    assert "(DNP (CP (WHNP-1 (-NONE- *OP*)) (IP (NP-SBJ (-NONE- *T*-1)) (VP (ADJP" in eerecover.recover(parse)


def test_only_layers_are_added(dev):
    chance, added = random.Random(3), set()
    for document in dev[::2]:
        trees = [disturb(tree, chance, 0.1) for tree in document.parsed]
        for given, text in zip(trees, eerecover.recover_document(map(write_tree, trees)), strict=True):
            found = strip(read_tree(text))
            changes = changes_between(given, found)
            assert (changes.removed, tokens_of(found)) == ([], tokens_of(given))
            assert "proposed" not in text
            added |= {bracket.label for bracket in changes.added}
    assert added == {"CP", "IP", "VP"}
