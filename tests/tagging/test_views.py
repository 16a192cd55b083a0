"""The three views, judged by an oracle so that the trained detectors play no part."""

import pytest

from eerecover.clauses.hierarchy import Hierarchy
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import find_candidates
from eerecover.tagging.tagger import Scanner, Tagger
from eerecover.tagging.views import VIEWS
from eerecover.training.instances import project
from eerecover.trees.empties import strip
from eerecover.trees.inventory import list_empties

RELATIVE = "(IP (NP (PN 我)) (VP (VV 认识) (NP (CP (IP (VP (VV 磨) (NP (NN 刀)))) (DEC 的)) (NP (NN 师傅)))))"


def detect(view, sentence, model, wanted):
    """The candidates that a tagger finds when its detectors say yes to exactly those wanted."""

    class Oracle(Tagger):
        def _judge(self, candidate, features):
            return candidate in wanted

    tagger = Oracle(Scanner(view, frozenset()), {})
    detections = tagger.detect(sentence, Hierarchy(sentence, model.commas, model.arguments), False)
    return [detection.candidate for detection in detections if detection.probability > 0.5]


@pytest.mark.parametrize(("view", "low", "high"), [("hybrid", 0.97, 1), ("structured", 0.97, 1), ("linear", 0.7, 0.97)])
def test_recall_ceiling(view, low, high, dev, model, grammar):
    found = total = 0
    for gold in (tree for document in dev for tree in document.gold):
        sentence, empties = Sentence(strip(gold), grammar, model.lexicon), list_empties(gold)
        found += len(detect(view, sentence, model, project(sentence, find_candidates(sentence), empties)))
        total += len(empties)
    assert low <= found / total <= high


@pytest.mark.parametrize(("view", "gaps"), [("hybrid", [2, 2]), ("structured", [2, 2]), ("linear", [2])])
def test_only_the_linear_view_has_one_element_a_gap(view, gaps, lay_out, model):
    sentence = lay_out(RELATIVE)
    wanted = [c for c in find_candidates(sentence) if c.case in ("operator", "bare")]
    assert [candidate.gap for candidate in detect(view, sentence, model, wanted)] == gaps


@pytest.mark.parametrize(
    ("view", "lines"),
    [
        ("linear", ["PN VV VV NN DEC NN"]),
        ("structured", ["VV NP", "VP", "IP DEC"]),
        ("hybrid", ["VV NN", "PN VV IP DEC NN"]),
    ],
)
def test_units(view, lines, lay_out, model):
    sentence = lay_out(RELATIVE)
    windows = VIEWS[view](sentence, Hierarchy(sentence, model.commas, model.arguments), find_candidates(sentence))
    assert [sentence.shape(window.units) for window in windows] == lines
