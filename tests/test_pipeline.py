"""What holds for any tree, checked on the held-out documents in each dialect and as a parser gave them."""

import random
from collections import Counter

import pytest
from validation import index_faults

from eerecover.doc import Doc
from eerecover.io.writer import write_tree
from eerecover.parser.mending import changes_between
from eerecover.recoverer import Recoverer
from eerecover.syntax.imitation import DIALECTS, imitate
from eerecover.syntax.legality import dangling_indices
from eerecover.trees.empties import insert, separate, strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import LINKED_TYPES
from eerecover.trees.node import is_empty, walk
from eerecover.writers.analysis import empties_of


@pytest.fixture(scope="module")
def run(model, dev):
    numbers = [number for document in dev for number in range(len(document.gold))]

    def recover(trees, size=10_000, **options):
        annotate, docs = Recoverer(model).batch_annotator(**options), list(map(Doc, trees, numbers))
        for first in range(0, len(docs), size):
            annotate(docs[first : first + size])
        return docs

    return recover


@pytest.fixture(scope="module")
def gold(dev):
    return [tree for document in dev for tree in document.gold]


@pytest.fixture(scope="module", params=[*DIALECTS, "parsed"])
def given(request, dev, gold, grammar):
    if request.param == "parsed":
        return [tree for document in dev for tree in document.parsed]
    return [imitate(tree, request.param, grammar) for tree in gold]


@pytest.fixture(scope="module")
def results(run, given):
    results = run(given)
    assert sum(len(result.added) for result in results) > 100
    return results


def lines(results):
    return [write_tree(result.tree) for result in results]


def labels(tree):
    return Counter(node.label for node in walk(strip(tree, keep_function_tags=True)))


def tagged_words(tree):
    return [node for node in walk(tree) if node.word is not None and not is_empty(node)]


def slots(tree):
    return Counter((e.gap, e.host, e.wrapper[:2]) for e in list_empties(tree))


def test_words_and_tags_are_kept(given, results):
    assert [tagged_words(result.tree) for result in results] == [tagged_words(tree) for tree in given]


def test_stripping_gives_the_input_back_with_at_most_more_layers(given, results):
    for tree, result in zip(given, results, strict=True):
        changes = changes_between(strip(tree), strip(result.tree))
        assert changes.removed == []
        assert {bracket.label for bracket in changes.added} <= {"CP", "IP", "VP"}
        assert labels(tree) <= labels(result.tree)


def test_the_predictions_are_in_the_order_of_the_tree(run, results):
    for doc in results + run([doc.tree for doc in results]):
        in_tree = [(empty.gap, empty.node) for empty in list_empties(doc.tree)]
        assert [(p.candidate.gap, p.subtree.children[0]) for p in doc.predictions] == in_tree


def test_each_of_two_pronouns_in_one_gap_keeps_its_own_antecedent(model):
    first = "(IP (NP (NN 老师)) (VP (VV 送) (NP (PN 我)) (NP (NN 书))) (PU 。))"
    inner, outer = "(NP-SBJ (-NONE- *pro*:pleonastic))", "(NP-SBJ (-NONE- *pro*:我))"
    second = f"(IP {outer} (VP (LCP (IP {inner} (VP (VV 下雨))) (LC 时)) (VP (VV 读) (NP (NN 书)))))"
    analysis = Recoverer(model).analyze_document([first, second], speakers=["甲", "甲"], resolve=True)[1]
    assert [(empty.pronoun, bool(empty.antecedent)) for empty in analysis.empties] == [
        ("我", True),
        ("pleonastic", False),
    ]


def test_no_index_dangles_or_collides(results):
    assert [
        (write_tree(r.tree), fault) for r in results for fault in (*dangling_indices(r.tree), *index_faults(r.tree))
    ] == []


def test_each_pro_is_typed_and_each_trace_bound(results, grammar):
    for result in results:
        for empty in list_empties(result.tree):
            assert (empty.leaf.pronoun in grammar.pronouns) == (empty.leaf.type == "*pro*")
            assert empty.antecedent or empty.leaf.type not in ("*T*", "*RNR*"), write_tree(result.tree)


def test_second_run_changes_nothing(run, results):
    assert lines(run([result.tree for result in results])) == lines(results)


def test_batch_size_changes_nothing(run, given, results):
    assert lines(run(given[:60], size=1)) == lines(run(given[:60], size=7)) == lines(results[:60])


def test_context_stops_at_a_document(run, dev, given, results):
    first, second = len(dev[0].gold), len(dev[0].gold) + min(len(dev[0].gold), len(dev[1].gold))
    assert lines(run(given[first:second])) == lines(results[first:second])


@pytest.mark.parametrize("least", [0.7, 0.95])
def test_min_score_keeps_or_drops_a_chain_whole(run, given, results, least):
    sure = run(given, min_score=least)
    assert 0 < sum(len(result.added) for result in sure) < sum(len(result.added) for result in results)
    for result, full in zip(sure, results, strict=True):
        assert list(dangling_indices(result.tree)) == []
        # Where a proposed clause is dropped, the parse's own reading of those words may take its place.
        assert slots(result.tree) <= slots(full.tree) or len(full.sentence.label) > len(result.sentence.label)
        assert all(empty.score >= least for empty in empties_of(result))
        for empty in list_empties(result.tree):
            assert empty.leaf.type != "*T*" or empty.antecedent
            assert empty.leaf.type != "*OP*" or empty.wrapper.coindex


def test_gold_elements_are_kept_and_never_doubled(run, gold):
    for tree, result in zip(gold, run(gold), strict=True):
        before, after = (
            Counter((e.gap, e.leaf, e.leaf.type in LINKED_TYPES and e.antecedent) for e in list_empties(side))
            for side in (tree, result.tree)
        )
        assert before <= after
        assert all(slots(result.tree)[slot] == count for slot, count in slots(tree).items()), write_tree(result.tree)
        assert list(dangling_indices(result.tree)) == []


@pytest.mark.parametrize("seed", [0, 1])
def test_partly_annotated_trees_are_completed_once(run, gold, seed):
    chance = random.Random(seed)
    trees = [
        insert(bare, [p for p in placements if "*pro*" not in write_tree(p[1]) or chance.random() < 0.5])
        for bare, placements in map(separate, gold)
    ]
    results = run(trees)
    for tree, result in zip(trees, results, strict=True):
        assert all(slots(result.tree)[slot] == count for slot, count in slots(tree).items()), write_tree(result.tree)
    assert lines(run([result.tree for result in results])) == lines(results)
