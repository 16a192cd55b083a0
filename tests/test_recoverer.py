"""The Python interface."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nltk
import phrasetree.tree
import pytest
from stanza.models.constituency.tree_reader import read_trees

import eerecover
from eerecover import Antecedent, Span
from eerecover.io.convert import to_node
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.resources import DEFAULT_MODEL
from eerecover.trees.node import overt_words

RELATIVE = "(ROOT (IP (VP (VV 喜欢) (NP (CP (IP (NP (PN 她)) (VP (VV 养))) (DEC 的)) (NP (NN 猫))))))"
RECOVERED = "(ROOT (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 喜欢) (NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP (PN 她)) (VP (VV 养) (NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 猫))))))"
PASSIVE = "(ROOT (IP (NP (NN 岗亭)) (VP (SB 被) (VP (VV 拆除) (AS 了)))))"
SLEPT = "(IP (NP-SBJ {}) (VP (VV 睡) (AS 了)))"
READERS = {
    "str": str,
    "Tree": nltk.Tree.fromstring,
    "ParentedTree": nltk.ParentedTree.fromstring,
    "ImmutableTree": nltk.ImmutableTree.fromstring,
    "phrasetree": phrasetree.tree.Tree.fromstring,
    "stanza": lambda text: read_trees(text)[0],
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_tree_comes_back_new_and_in_its_own_class(read):
    tree = read(RELATIVE)
    found = eerecover.recover(tree, pronoun_style="none")
    assert type(found) is type(tree)
    assert found == read(RECOVERED) == eerecover.analyze(tree, pronoun_style="none").tree
    assert tree == read(RELATIVE)


def test_indented_string_stays_indented():
    found = eerecover.recover(RELATIVE.replace(" (VP", "\n  (VP"), pronoun_style="none")
    assert "\n" in found
    assert found.split() == RECOVERED.split()


@pytest.mark.parametrize(
    ("style", "given", "expected"),
    [
        ("tag", "(-NONE- *pro*:她们)", "(-NONE- *pro*:她们)"),
        ("word", "(-NONE- *pro*:她们)", "(PN 她们)"),
        ("word", "(-NONE- *pro*:event)", "(-NONE- *pro*:event)"),
        ("none", "(-NONE- *pro*-1:她们)", "(-NONE- *pro*-1)"),
    ],
)
def test_pronoun_style(style, given, expected):
    assert eerecover.recover(SLEPT.format(given), pronoun_style=style) == SLEPT.format(expected)


@pytest.mark.parametrize(
    ("types", "expected"),
    [("pro", ["*pro*"]), ("T", ["*OP*", "*T*"]), (["*pro*", "OP"], ["*pro*", "*OP*", "*T*"]), ("PRO,star", [])],
)
def test_types(types, expected):
    assert [empty.type for empty in eerecover.analyze(RELATIVE, types=types).empties] == expected


@pytest.mark.parametrize(("redo", "expected"), [(False, "*PRO*"), (True, "*pro*")])
def test_redo(redo, expected):
    found = eerecover.recover(SLEPT.format("(-NONE- *PRO*)"), redo=redo, pronoun_style="none")
    assert found == SLEPT.format(f"(-NONE- {expected})")


def test_new_index_avoids_those_of_the_input():
    found = eerecover.recover(PASSIVE.replace("(VP (SB", "(VP-1=2 (SB"))
    assert found == "(ROOT (IP (NP-3 (NN 岗亭)) (VP-1=2 (SB 被) (VP (VV 拆除) (AS 了) (NP-OBJ (-NONE- *-3))))))"


@pytest.mark.parametrize("tree", ["(())", "(NN 猫)", "(IP (NP-SBJ (PN 我)) (VP (VV 会) (VP (-NONE- *?*))))"])
def test_tree_with_nothing_to_add_is_kept(tree):
    assert eerecover.recover(tree) == tree


def test_analyze(grammar):
    analysis = eerecover.analyze(RELATIVE)
    assert analysis.words == ("喜欢", "她", "养", "的", "猫")
    assert [(c.text, c.level, c.subclauses) for c in analysis.clauses] == [("她养", 0, ()), ("喜欢她养的猫", 1, (0,))]
    assert analysis.clauses[0].predicates == (eerecover.Predicate(Span(2, 3, "养"), (Span(1, 2, "她"),)),)
    assert [(e.gap, e.type, e.label, e.antecedent) for e in analysis.empties] == [
        (0, "*pro*", "NP-SBJ", None),
        (1, "*OP*", "WHNP", None),
        (3, "*T*", "NP-OBJ", Antecedent(0, 1, 1, "")),
    ]
    assert [empty.pronoun in grammar.pronouns for empty in analysis.empties] == [True, False, False]
    assert all(0 < empty.score <= 1 for empty in analysis.empties)
    assert eerecover.analyze(PASSIVE).empties[0].antecedent == Antecedent(0, 0, 1, "岗亭")


def test_document_may_be_any_iterable():
    assert eerecover.recover_document(iter([RELATIVE] * 2), pronoun_style="none") == [RECOVERED] * 2
    assert eerecover.recover_document([]) == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: eerecover.recover("(IP (VP (VV 睡)"), eerecover.InputError, "close"),
        (lambda: eerecover.recover("没有树"), eerecover.InputError, "tree"),
        (lambda: eerecover.recover(PASSIVE * 2), eerecover.InputError, "tree"),
        (lambda: eerecover.recover(nltk.Tree("NP", [("猫", "NN")])), eerecover.InputError, "tagged word"),
        (lambda: eerecover.recover(None), TypeError, "NoneType"),
        (lambda: eerecover.recover_document(PASSIVE), TypeError, "list of trees"),
        (lambda: eerecover.recover(PASSIVE, pronoun_style="loud"), ValueError, "tag, word, none"),
        (lambda: eerecover.recover(PASSIVE, types="gap"), ValueError, "pro, PRO"),
        (lambda: eerecover.recover(PASSIVE, types=""), ValueError, "pro, PRO"),
        (lambda: eerecover.recover(PASSIVE, min_score=float("nan")), ValueError, "0 to 1"),
        (lambda: eerecover.load("absent.npz"), eerecover.ModelError, "absent.npz"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_another_language_is_warned_about():
    with pytest.warns(eerecover.EERecoverWarning, match="language"):
        eerecover.recover("(S (NP (NNS Cats)) (VP (VBP sleep)))")


def test_recoverer_from_a_path_survives_pickling():
    copy = pickle.loads(pickle.dumps(eerecover.load(DEFAULT_MODEL)))
    assert copy.analyze(RELATIVE) == eerecover.analyze(RELATIVE)


def test_public_names():
    assert {"recover", "recover_document", "analyze", "load", "EERecoverError"} <= set(eerecover.__all__)
    assert [name for name in eerecover.__all__ if not hasattr(eerecover, name)] == []


def test_threads_share_a_recoverer(dev):
    recoverer, documents = pickle.loads(pickle.dumps(eerecover.load())), [list(map(write_tree, d.parsed)) for d in dev]

    def analyze(trees):
        return recoverer.analyze_document(trees, resolve=True)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(analyze, documents[:12])) == list(map(analyze, documents[:12]))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("kind", [nltk.ProbabilisticTree, nltk.tree.ImmutableProbabilisticTree])
def test_probabilistic_tree_keeps_its_probability_and_prints(kind):
    tree = kind("ROOT", list(kind.convert(nltk.Tree.fromstring(RELATIVE))), prob=0.25)
    found = eerecover.recover(tree, pronoun_style="none")
    assert type(found) is kind
    assert "0.25" in str(found)
    assert nltk.Tree.convert(found) == nltk.Tree.fromstring(RECOVERED)
    assert all(map(str, found.subtrees()))


def test_binarised_tree_is_read_as_the_tree_that_it_stands_for():
    tree = nltk.Tree.fromstring(RELATIVE)
    tree.collapse_unary(collapsePOS=True)
    tree.chomsky_normal_form(vertMarkov=1)
    assert eerecover.recover(tree, pronoun_style="none") == nltk.Tree.fromstring(RECOVERED)


def test_english_text_keeps_its_spaces():
    english = eerecover.load(Path(__file__).parent / "data" / "models" / "format-2-english.npz")
    analysis = english.analyze("(S (NP-SBJ-1 (DT the) (NN map)) (VP (VBD was) (VP (VBN lost) (NP (-NONE- *-1)))))")
    assert analysis.empties[0].antecedent.text == "the map"
    assert analysis.clauses[-1].text == "the map was lost"


@pytest.mark.parametrize("word", ["谢谢", "为什么", "双"])
def test_gb18030_that_was_valid_utf8_is_warned_about(word):
    with pytest.warns(eerecover.EERecoverWarning, match="--encoding"):
        eerecover.recover(f"(IP (VV {word.encode('gb18030').decode()}))")


@pytest.mark.parametrize("space", [" ", "\t", "\n"])
def test_a_stanza_word_that_is_white_space(space):
    tree = read_trees(PASSIVE.replace("(VP (SB", "(PU x) (VP (SB"))[0]
    tree.children[0].children[1].children[0].label = space
    found = eerecover.recover(tree)
    assert found.leaf_labels()[:3] == ["岗亭", space, "被"]
    assert len(overt_words(read_tree(write_tree(to_node(found))))) == 5


def test_text_that_was_read_with_its_bom():
    assert eerecover.parse("\ufeff吃饭了吗？") == eerecover.parse("吃饭了吗？")


def test_empty_brackets_inside_a_phrase_are_refused():
    with pytest.raises(eerecover.InputError, match="needs a tag"):
        eerecover.recover("(IP (NP()) (VP (VV 走)))")
