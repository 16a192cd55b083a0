"""Every tree in gives one out, whatever stands round it, and other notations are refused by name."""

import itertools
import json
import random
from pathlib import Path

import nltk
import pytest

from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.io.reader import parse_skimmed, read_records, read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.node import overt_words

FAULTS = Path(__file__).parents[2] / "data" / "faults"
TREE = "(ROOT (IP (NP (PN 她)) (VP (VV 笑))))"
TREES = [TREE, "( (IP (VP (VV 走))))", "(())", "()", "(ROOT)", "(ROOT ())", "(NN 猫)", "(FW ok)", "(IP (PU () (VV 走) (PU )))",
         "(NP (NR New York))", "(root (IP (VV 走)))", "(TOP\n  (IP\n    (_ 走)))", "SENTENCE_SKIPPED_OR_UNPARSABLE"]  # fmt: skip
PREFIXES = ["", "  ", "7\t", "7 ", "doc_1-s7: ", "7,", "7 ||| ", "她笑\t", "a b\t-31.5\t", "<S ID=7>", "<S ID=7>\n"]


def trees_in(name, skim=False):
    return [parse_skimmed(record).tree for record in TreeFile(FAULTS / name, Path(name)).records(skim) if record.tree]


def sources(*pieces):
    return [record.tree for record in read_records(pieces, "in") if record.tree]


@pytest.mark.parametrize("prefix", PREFIXES)
def test_whatever_stands_before_a_tree(prefix):
    trees = TREES[:-1] if prefix.endswith(",") else TREES
    assert sources("".join(f"{prefix}{tree}\n" for tree in trees)) == list(map(read_tree, trees))


def test_the_pieces_that_text_comes_in_change_nothing():
    draw = random.Random(0)
    for _ in range(200):
        lines = [draw.choice(PREFIXES) + draw.choice([*TREES, "<HEADER>\n(AP Photo)", "so (WTO (Geneva)) :(", "</S>"]) for _ in range(6)]  # fmt: skip
        text = "\n".join([*lines, TREE])
        cuts = [0, *sorted(draw.sample(range(len(text)), 25)), len(text)]
        pieces = [text[start:end] for start, end in itertools.pairwise(cuts)]
        assert list(read_records(pieces, "in")) == list(read_records([text], "in"))


@pytest.mark.parametrize("prose", ["call f()", "新华社 (BBC 中文)", "# text = see (AP Photo)", "f(())"])
def test_brackets_in_prose_are_no_tree(prose):
    assert sources(f"{prose}\n{TREE}\n") == [read_tree(TREE)]


@pytest.mark.parametrize(("name", "words"), [("id-prefix.mrg", [2, 1, 0, 3, 2]), ("one-word-in-sgml.mrg", [2, 1])])
def test_no_tree_is_lost(name, words):
    assert [len(overt_words(tree)) for tree in trees_in(name)] == words


def test_a_word_after_a_tree_is_a_second_tree():
    with pytest.raises(InputError, match="found 2 trees"):
        read_tree("(VP (VV 走)) (PU 。)")


@pytest.mark.parametrize("skim", [False, True])
@pytest.mark.parametrize("name", ["corenlp_binary.txt", "nltk_cnf.mrg"])
def test_each_tree_is_read_once_as_what_it_stands_for(name, skim):
    assert trees_in(name, skim) == trees_in("control.mrg")


def test_the_copies_of_a_tree_stay_in_the_text():
    text = (FAULTS / "corenlp_binary.txt").read_text("utf-8")
    assert "".join(record.markup + (record.source or "") for record in read_records([text], "in")) == text


def test_nltks_transforms_are_undone(dev):
    draw = random.Random(0)
    for tree in draw.sample([tree for document in dev for tree in document.parsed], 100):
        changed = nltk.Tree.fromstring(write_tree(tree))
        changed.collapse_unary(collapsePOS=draw.random() < 0.5, collapseRoot=draw.random() < 0.5)
        changed.chomsky_normal_form(draw.choice(["left", "right"]), draw.choice([None, 0, 2]), draw.choice([0, 1]))
        assert read_tree(str(changed)) == tree


def test_signs_of_binarising_in_words_change_nothing():
    text = "(ROOT (NP (NN C++)  (PU +) (NN @NP) (NN a|<b>)))"
    assert next(read_records([text], "in")).source == text


@pytest.mark.parametrize(("name", "notation"), [("zpar.txt", "ZPar"), ("sinica.txt", "Sinica")])
def test_other_notations_are_named(name, notation):
    with pytest.raises(InputError, match=rf"{name}:\d+: .*{notation}.*reads bracketed trees.*CoNLL-U.*JSON") as refusal:
        trees_in(name)
    assert "plain text" not in str(refusal.value)


def test_json_with_no_escapes_is_text_between_trees():
    line = json.dumps({"parse": TREE, "binaryParse": TREE, "text": "a\nb"}, ensure_ascii=False)
    assert sources(line) == [read_tree(TREE)]


@pytest.mark.parametrize("before", ["", " ", "\n", "7\t"])
@pytest.mark.parametrize("write", [json.dumps, ascii])
def test_escapes_are_never_taken_for_words(write, before):
    with pytest.raises(InputError, match="with escapes"):
        sources(write([before + TREE]))


@pytest.mark.parametrize("line", ["s1:{}", "a.txt:12:{}", "1|{}", "1、{}", "{} 0.93", "{} -12.5", "{}\u3000"])
def test_a_tree_of_one_word_may_have_an_id_or_a_score(line):
    records = read_records([line.format("(NN 猫)") + "\n"], "in")
    assert [overt_words(record.tree) for record in records if record.tree] == [["猫"]]


@pytest.mark.parametrize(
    "text", ["(VP (VV 走)) (PU 。),", "(VP (VV 走)) (NN 猫) and more", "first (NN 猫) (VP (VV 走))"]
)
def test_a_string_loses_no_word_beside_its_tree(text):
    with pytest.raises(InputError, match="found 2 trees"):
        read_tree(text)
