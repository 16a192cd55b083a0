"""Commas, predicates and arguments, and the hierarchy of clauses."""

from dataclasses import replace

import pytest

from eerecover.clauses.commas import comma_features, ends_sentence
from eerecover.clauses.srl import argument_candidates, find_predicates, is_argument
from eerecover.clauses.stages import CommaStage
from eerecover.learn.linear import constant_model

WIND, BOAT = "(NP (NN 风)) (VP (VV 停))", "(NP (NN 船)) (VP (VV 开))"
TWO_SENTENCES = f"(IP (IP {WIND}) (PU ，) (IP {BOAT}) (PU 。))"
TWO_VERBS = "(IP (NP (PN 他)) (VP (VP (VV 劈) (NP (NN 柴))) (PU ，) (VP (VV 挑) (NP (NN 水)))) (PU 。))"


def texts(sentence, nodes):
    return ["".join(sentence.words[sentence.start[node] : sentence.end[node]]) for node in nodes]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (TWO_SENTENCES, True),
        (TWO_VERBS, False),
        (f"(IP (IP-CND {WIND}) (PU ，) (IP {BOAT}))", False),
        (f"(IP (CP (ADVP (CS 如果)) (IP {WIND})) (PU ，) {BOAT})", False),
        (f"(IP (NP (PN 他)) (VP (VV 说) (IP (IP {WIND}) (PU ，) (IP {BOAT}))))", False),
    ],
)
def test_comma_label(lay_out, tree, expected):
    sentence = lay_out(tree)
    assert ends_sentence(sentence, sentence.words.index("，")) is expected


def test_comma_features(lay_out):
    ((comma, features),) = comma_features(lay_out(TWO_SENTENCES))
    assert comma == 2
    assert {"x1=VV", "x2w=船", "x4=IP|IP", "x6=False", "x9=True", "x10=，。", "k1=False", "k6=1"} <= set(features)
    templates = {feature.partition("=")[0] for feature in features}
    assert {f"x{n}" for n in range(1, 12)} | {f"k{n}" for n in range(1, 7)} <= templates


def test_comma_classifier(annotate):
    assert annotate(TWO_SENTENCES).commas[2] > 0.5
    assert annotate(TWO_VERBS).commas[3] < 0.5


@pytest.mark.parametrize(("ends", "spans"), [(False, [(0, 7)]), (True, [(0, 4), (4, 6)])])
def test_end_of_sentence_comma_parts_the_clauses(annotate, model, ends, spans):
    clauses = annotate(TWO_VERBS, replace(model, commas=CommaStage(constant_model(ends)))).clauses
    assert sorted((clause.start, clause.end) for clause in clauses.innermost_first if clause.arguments) == spans


def test_semantic_roles(lay_out, annotate):
    tree = "(IP (NP-TMP (NT 明天)) (NP-SBJ (PN 他)) (VP (ADVP (AD 也)) (VP (VV 会) (VP (VV 修) (NP-OBJ (NN 钟))))))"
    gold, bare = lay_out(tree), annotate(tree.replace("-TMP", "").replace("-SBJ", "").replace("-OBJ", ""))
    (predicate,) = find_predicates(gold)
    candidates = sorted(node for node, _ in argument_candidates(gold, predicate))
    assert texts(gold, [predicate, *candidates]) == ["修", "明天", "他", "钟"]
    assert [is_argument(gold, node) for node in candidates] == [False, True, True]
    assert texts(bare.sentence, sorted(bare.clauses.arguments)) == ["他", "钟"]


def test_hierarchy_is_innermost_first(annotate):
    doc = annotate(
        "(IP (NP (PN 我)) (VP (VV 知道) (IP (NP (PN 他)) (VP (VV 读) (NP (CP (IP (NP (PN 你)) (VP (VV 写))) (DEC 的)) (NP (NN 诗)))))))"
    )
    clauses = [clause for clause in doc.clauses.innermost_first if clause.arguments]
    assert [(clause.start, clause.end, clause.level) for clause in clauses] == [(4, 6, 0), (2, 8, 1), (0, 8, 2)]
    assert [clause.subclauses for clause in clauses] == [[], clauses[:1], clauses[1:2]]
