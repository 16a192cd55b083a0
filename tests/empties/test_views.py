"""The three views, judged by an oracle so that the trained detectors play no part."""

import pytest

from eerecover.empties.ctb.candidates import find_candidates
from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.tagger import Scanner, Tagger
from eerecover.empties.views import VIEWS
from eerecover.io.writer import write_tree
from eerecover.training.instances import project
from eerecover.trees.empties import strip
from eerecover.trees.inventory import list_empties

RELATIVE = "(IP (NP (PN 我)) (VP (VV 认识) (NP (CP (IP (VP (VV 磨) (NP (NN 刀)))) (DEC 的)) (NP (NN 师傅)))))"


def detect(view, doc, model, wanted):
    """The candidates that a tagger finds when its detectors say yes to exactly those wanted."""

    class Oracle(Tagger):
        def _judge(self, candidate, features):
            return candidate in wanted

    tagger = Oracle(Scanner(CtbInventory(), view, frozenset()), model.empties.tagger.detectors)
    return [scored.candidate for scored in tagger.score(doc, False) if scored.probability > 0.5]


@pytest.mark.parametrize(("view", "low", "high"), [("hybrid", 0.97, 1), ("structured", 0.97, 1), ("linear", 0.7, 0.97)])
def test_recall_ceiling(view, low, high, dev, model, annotate):
    found = total = 0
    for gold in (tree for document in dev for tree in document.gold):
        doc, empties = annotate(write_tree(strip(gold))), list_empties(gold)
        found += len(detect(view, doc, model, project(doc.sentence, find_candidates(doc.sentence), empties)))
        total += len(empties)
    assert low <= found / total <= high


@pytest.mark.parametrize(("view", "gaps"), [("hybrid", [2, 2]), ("structured", [2, 2]), ("linear", [2])])
def test_only_the_linear_view_has_one_element_a_gap(view, gaps, annotate, model):
    doc = annotate(RELATIVE)
    sentence = doc.sentence
    wanted = [c for c in find_candidates(sentence) if c.case in ("operator", "bare")]
    assert [candidate.gap for candidate in detect(view, doc, model, wanted)] == gaps


@pytest.mark.parametrize(
    ("view", "lines"),
    [
        ("linear", ["PN VV VV NN DEC NN"]),
        ("structured", ["VV NP", "VP", "IP DEC"]),
        ("hybrid", ["VV NN", "PN VV IP DEC NN"]),
    ],
)
def test_units(view, lines, annotate, model):
    doc = annotate(RELATIVE)
    sentence = doc.sentence
    windows = VIEWS[view](doc, find_candidates(sentence))
    assert [sentence.shape(window.units) for window in windows] == lines
