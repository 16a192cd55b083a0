"""The validator names each kind of fault."""

import pytest
from validation import index_faults, link_faults, tree_faults

from eerecover.io.reader import read_tree

GOOD = "( (IP (NP-SBJ (-NONE- *pro*:我)) (VP (VV 找) (NP-OBJ (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (PN 他)) (VP (VV 借) (NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 锤子))))))"
HEADER = "tree\tgap\tpronoun\tantecedent_tree\tstart\tend\ttext"


def test_good_tree_and_link_have_no_faults(grammar):
    assert list(tree_faults(read_tree(GOOD), grammar)) == []
    assert list(link_faults([read_tree(GOOD)] * 2, [HEADER, "2\t0\t我\t1\t4\t5\t锤子"])) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("( (IP", "(ROOT (IP", "root must have no label"),
        ("(NN", "(NOUN", "NOUN: unknown label"),
        ("NP-OBJ (CP", "NP-DO (CP", "unknown function tag"),
        ("(NP-SBJ (PN 他))", "", "needs one subject"),
        ("(VV 找)", "(ADVP (AD 正)) (VV 找)", "adjunct is a sister"),
        ("*pro*:我", "*pro*", "pronoun classes"),
        ("*pro*:我", "*pro*:咱", "pronoun classes"),
        ("*pro*:我", "*PRO*:我", "pronoun classes"),
        ("*pro*:我", "*PRO*:咱", "pronoun classes"),
        ("*pro*:我", "*gap*", "six types"),
        ("*T*-1", "*PRO*-1", "must be a subject"),
        ("*T*-1", "*T*", "needs an index"),
        ("*T*-1", "*-1", "operator must open a CP and bind a trace"),
        ("*T*-1", "*T*-2", "index 2 is on an empty element but on no phrase"),
        ("(NP (NN", "(NP-1 (NN", "index 1 is on more than one phrase"),
        ("(NP (NN", "(NP-3 (NN", "index 3 is on a phrase that nothing refers to"),
    ],
)
def test_tree_fault(old, new, fault, grammar):
    assert fault in "\n".join(tree_faults(read_tree(GOOD.replace(old, new)), grammar))


def test_circle_of_indices():
    tree = read_tree("(IP (NP-1 (-NONE- *-2)) (VP (VV 找) (NP-2 (-NONE- *-1))))")
    assert list(index_faults(tree)) == ["the indices lead in a circle"]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("2\t0", "needs a number"),
        ("2\t1\t我\t1\t4\t5\t锤子", "no *pro*:我 at gap 1"),
        ("2\t0\t我\t1\t3\t5\t锤子", "not an earlier 锤子"),
        ("1\t0\t我\t2\t4\t5\t锤子", "not an earlier 锤子"),
    ],
)
def test_link_fault(row, fault):
    (found,) = link_faults([read_tree(GOOD)] * 2, [HEADER, row])
    assert found.startswith("2: ")
    assert fault in found
