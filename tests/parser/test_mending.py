"""``mend`` changes wrong brackets, and nothing else."""

import random

import pytest
from disturbed_trees import disturb

import eerecover
from eerecover.experiments.own_brackets import mending_row
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.parser import mending
from eerecover.syntax.legality import legality_faults
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, tokens_of

# The parser has made 她养的猫 the subject of a clause "she keeps 的 cat".
WRONG = "(ROOT (IP (NP (PN 我)) (VP (VV 喜欢) (IP (NP (PN 她)) (VP (VV 养) (NP (DEC 的) (NN 猫))))) (PU 。)))"


def test_a_lost_relative_clause_is_found():
    assert eerecover.recover(WRONG, mend=True) == (
        "(ROOT (IP (NP (PN 我)) (VP (VV 喜欢) (NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP (PN 她)) (VP (VV 养) "
        "(NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 猫)))) (PU 。)))"
    )


def test_labels_that_stay_keep_their_function_tags_and_new_ones_get_some(monkeypatch):
    given = WRONG.replace("(NP (PN 我))", "(NP-SBJ-PN (PN 我))")
    monkeypatch.setattr(mending, "_AS_IN_A_TREEBANK", mending.Prices(1.0, 1.0))
    mended = eerecover.recover(given, mend=True)
    assert "(NP-SBJ-PN (PN 我))" in mended
    assert "(VV 喜欢) (NP-OBJ (CP" in mended


@pytest.mark.parametrize("rate", [0, 0.2])
def test_words_and_tags_stay_and_the_result_is_legal_and_final(rate, dev, grammar):
    chance = random.Random(0)
    for document in dev[::2]:
        trees = [disturb(tree, chance, rate) for tree in document.parsed]
        once = eerecover.recover_document(map(write_tree, trees), mend=True)
        for given, found in zip(trees, map(read_tree, once), strict=True):
            assert (found.label, tokens_of(strip(found))) == (given.label, tokens_of(given))
            assert legality_faults(found, grammar) == []
        assert eerecover.recover_document(once, mend=True) == once


def test_a_tree_too_long_for_the_chart_is_mended_in_parts():
    clause = read_tree(WRONG).children[0]
    clause = clause._replace(children=clause.children[:-1])
    tree = Node("IP", (clause, Node("PU", (), "，")) * 40)
    mended = read_tree(eerecover.recover(write_tree(tree), mend=True))
    assert tokens_of(strip(mended)) == tokens_of(tree)
    assert write_tree(mended).count("(DEC 的))) (NP (NN 猫))") >= 36


def test_a_tree_with_empty_elements_is_mended_only_under_redo():
    given = WRONG.replace("(NP (PN 我))", "(NP-SBJ (-NONE- *pro*:我))")
    assert "(NP (DEC 的) (NN 猫))" in eerecover.recover(given, mend=True)
    assert "(NP (DEC 的) (NN 猫))" not in eerecover.recover(given, mend=True, redo=True)


@pytest.mark.parametrize(("form", "most"), [("plain", 1), ("functions", 1), ("merged", 3)])
def test_gold_trees_keep_nearly_all_their_brackets(form, most, model, dev):
    """With its chains merged, a gold tree has nothing that tells it from one of CoreNLP's."""
    assert mending_row(model, dev, form)["% changed"] < most
