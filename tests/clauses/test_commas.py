"""Which commas end a sentence."""

from dataclasses import replace

import pytest

from eerecover.clauses.commas import comma_features, ends_sentence
from eerecover.clauses.stages import CommaStage
from eerecover.learn.linear import constant_model

WIND, BOAT = "(NP (NN 风)) (VP (VV 停))", "(NP (NN 船)) (VP (VV 开))"
TWO_SENTENCES = f"(IP (IP {WIND}) (PU ，) (IP {BOAT}) (PU 。))"
TWO_VERBS = "(IP (NP (PN 他)) (VP (VP (VV 劈) (NP (NN 柴))) (PU ，) (VP (VV 挑) (NP (NN 水)))) (PU 。))"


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
