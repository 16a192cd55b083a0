"""Heads, dependencies, and the levelling of parsers' differences."""

import pytest


@pytest.mark.parametrize(
    ("tree", "head"),
    [
        ("(NP (NN 陶瓷) (NN 茶壶))", "茶壶"),
        ("(PP (P 从) (NP (NN 码头)))", "从"),
        ("(LCP (NP (NN 桥)) (LC 下))", "下"),
        ("(VP (VV 能) (VP (VV 游泳)))", "游泳"),
        ("(VP (BA 把) (IP (NP (NN 门)) (VP (VV 锁))))", "锁"),
        ("(CP (IP (VP (VA 甜))) (DEC 的))", "甜"),
        ("(INTJ (IJ 哎) (PU ！))", "哎"),
    ],
)
def test_head(lay_out, tree, head):
    sentence = lay_out(tree)
    assert sentence.head_word(sentence.root) == head


def test_dependencies(lay_out):
    sentence = lay_out(
        "(IP (NP (NT 昨天)) (NP (PN 她)) (VP (PP (P 在) (NP (NN 集市))) (ADVP (AD 又)) (VP (VV 买) (AS 了) (NP (NN 陶瓷) (NN 茶壶)))) (PU 。))"
    )
    assert " ".join(sentence.relation) == "tmod nsubj prep pobj advmod root asp nn dobj punct"
    assert sentence.governor == [5, 5, 5, 2, 5, -1, 5, 8, 5, 5]


@pytest.mark.parametrize(
    "tree",
    [
        "(TOP (IP (NP (PN 他們)) (VP (VE 有) (NP (NN 馬))) (PU .)))",
        "(ROOT (IP (NP (PRP 他们)) (VP (VV 有) (NP (NN 马))) (. 。)))",
        "( (IP (NP (_ 他们)) (VP (_ 有) (NP (_ 马))) (_ 。)))",
        "(IP (NP-SBJ-1 (PN 他们)) (VP (VP (VE 有) (NP=2 (NN 马)))) (PU 。))",
    ],
)
def test_dialects_look_alike(lay_out, tree):
    found, plain = lay_out(tree), lay_out("(IP (NP (PN 他们)) (VP (VE 有) (NP (NN 马))) (PU 。))")
    assert (found.words, found.label, found.children) == (plain.words, plain.label, plain.children)
