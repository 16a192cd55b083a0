"""The round trips: write then read, separate then insert, strip."""

import random
from pathlib import Path

import pytest

from eerecover.io.files import find_files
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.empties import Site, free_indices, insert, remove_empties, separate, strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import TYPES, parse_label
from eerecover.trees.node import Node, overt_words, walk

ROOT = Path(__file__).parents[2]


def random_tree(rng, depth=0):
    if depth > 1 and rng.random() < depth / 6:
        if rng.random() < 0.3:
            return Node("-NONE-", word=rng.choice(TYPES) + rng.choice(["", "-1", "-12:我"]))
        return Node(
            rng.choice(["NN", "VV", "_", "-LRB-", "."]), word=rng.choice(["猫", "*", "-RRB-", "a b", "<P>", "𠮷"])
        )
    label = rng.choice(["IP", "VP", "CP", "NP-SBJ-1", "NP=2", "NP-PN-OBJ-3=4"] if depth else ["", "ROOT", "TOP", "IP"])
    return Node(label, tuple(random_tree(rng, depth + 1) for _ in range(rng.randint(1, 3))))


@pytest.fixture(scope="module", params=["random", "treebank"])
def trees(request):
    if request.param == "random":
        rng = random.Random(0)
        found = [random_tree(rng) for _ in range(300)]
    else:
        found = [
            r.tree for file in find_files([ROOT / "treebank" / "dev"]) for records in file.documents() for r in records
        ]
    found = [tree for tree in found if overt_words(tree)]
    assert len(found) > 100
    return found


@pytest.mark.parametrize("indented", [False, True])
def test_write_then_read(trees, indented):
    for tree in trees:
        text = write_tree(tree, indented)
        assert ("\n" in text, read_tree(text)) == (indented, tree)


def test_separate_then_insert(trees):
    for tree in trees:
        bare, placements = separate(tree)
        assert not list_empties(bare)
        assert insert(bare, placements) == tree


@pytest.mark.parametrize("collapse", [False, True])
def test_strip_leaves_words_and_bare_labels(trees, collapse):
    for tree in trees:
        bare = strip(tree, collapse=collapse)
        assert overt_words(bare) == overt_words(tree)
        assert not list_empties(bare)
        assert all(parse_label(node.label).category == node.label for node in walk(bare))
        assert strip(bare, collapse=collapse) == bare


def test_a_new_index_avoids_gapping_indices():
    tree = read_tree((ROOT / "tests/data/inputs/gapping_labels.mrg").read_text("utf-8"))
    indices = free_indices([], [tree])
    assert [next(indices) for _ in range(6)] == [4, 5, 6, 7, 8, 10]


def test_insert_adds_a_layer_and_an_index():
    operator = (Site(1, 0, "CP"), read_tree("(WHNP (-NONE- *OP*))"))
    assert (
        write_tree(insert(read_tree("(CP-APP=2 (DEC 的))"), [operator], {1: 3}))
        == "(CP-APP-3=2 (WHNP (-NONE- *OP*)) (CP (DEC 的)))"
    )


def test_removing_empties_keeps_the_indices_of_gapping():
    tree = read_tree("(IP (NP-TPC-1 (NN 茶)) (NP-SBJ-2 (PN 我)) (VP (VV 喝) (NP (-NONE- *T*-1))) (NP=2 (PN 你)))")
    assert write_tree(remove_empties(tree)) == "(IP (NP-TPC (NN 茶)) (NP-SBJ-2 (PN 我)) (VP (VV 喝)) (NP=2 (PN 你)))"
