"""Antecedents of zero pronouns."""

import numpy as np
import torch

import eerecover
from eerecover import Antecedent, Speaker
from eerecover.io.writer import write_tree
from eerecover.learn.arithmetic import Arithmetic
from eerecover.training.antecedents import known_gaps
from eerecover.training.optimisation import TorchArithmetic
from eerecover.trees.empties import strip
from eerecover.trees.node import overt_words

PAINTER = "(IP (NP (NR 周桂兰)) (VP (VC 是) (NP (NN 画家))) (PU 。))"
GRADUATED = "(IP (VP (NP (NT 1987年)) (VP (VV 毕业) (PP (P 于) (NP (NN 美院))))) (PU 。))"


def antecedents(trees, **options):
    return [empty.antecedent for empty in eerecover.load().analyze_document(trees, **options)[-1].empties]


def test_antecedent_in_an_earlier_sentence():
    assert antecedents([PAINTER, GRADUATED], resolve=True) == [Antecedent(0, 0, 1, "周桂兰")]
    assert antecedents([PAINTER, GRADUATED]) == [None]


def test_the_hearer_is_the_one_who_spoke_before():
    trees = ["(IP (NP (PN 我)) (VP (VV 来) (VP (VV 帮忙))) (PU 。))", "(IP (VP (ADVP (AD 别)) (VP (VV 动))) (PU ！))"]
    assert antecedents(trees, speakers=["甲", "乙"], resolve=True) == [Speaker("甲")]


def test_an_abstract_pronoun_has_no_antecedent():
    someone = "(IP (NP-SBJ (-NONE- *pro*:existential)) (VP (VE 有) (NP (NN 人))) (PU 。))"
    assert antecedents([PAINTER, someone], resolve=True) == [None]


def test_antecedents_point_at_their_words_and_change_no_tree(dev):
    checked = 0
    for document in dev[::4]:
        trees = [write_tree(strip(tree)) for tree in document.gold]
        analyses = eerecover.load().analyze_document(trees, resolve=True)
        assert [analysis.tree for analysis in analyses] == eerecover.recover_document(trees)
        for number, analysis in enumerate(analyses):
            for found in (e.antecedent for e in analysis.empties if e.type == "*pro*" and e.antecedent):
                assert found.sentence <= number
                assert "".join(overt_words(document.gold[found.sentence])[found.start : found.end]) == found.text
                checked += 1
    assert checked > 20


def test_numpy_agrees_with_torch_and_padding_changes_nothing(model, dev):
    found = known_gaps(dev[0], model.grammar, model.lexicon, encoder=model.encoder)
    problems, pronouns = zip(*[(mentions.problem(gap, name), name) for mentions, gap, name, _ in found], strict=True)
    resolver, inputs = model.resolver.ranker, model.resolver.ranker.encode(problems, pronouns)
    weights = {name: torch.from_numpy(array) for name, array in resolver.weights.items()}
    scores = resolver.scores(inputs, Arithmetic(resolver.weights))
    np.testing.assert_allclose(scores, resolver.scores(inputs, TorchArithmetic(weights, 0.0)).numpy(), atol=1e-2)
    (alone,) = resolver.scores(resolver.encode(problems[:1], pronouns[:1]), Arithmetic(resolver.weights))
    np.testing.assert_allclose(alone, scores[0, : len(alone)], atol=1e-4)
