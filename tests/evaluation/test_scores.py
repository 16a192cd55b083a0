"""The metrics, on examples small enough to count."""

import pytest

from eerecover.evaluation.scores import METRICS, Counts, Scores
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.empties import strip

GOLD = "(IP (NP-SBJ (-NONE- *pro*:我)) (VP (VV 找) (NP (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (-NONE- *T*-1)) (VP (VV 磨刀))) (DEC 的))) (NP (NN 师傅)))))"


def score(gold, test):
    scores = Scores()
    scores.add(read_tree(gold), read_tree(test))
    return scores


@pytest.mark.parametrize(
    ("test", "expected"),  # found and right, for position, typed, labelled and linked
    [
        (GOLD.replace("-1", "-7").replace("我", "他"), [(2, 2), (3, 3), (3, 3), (1, 1)]),
        (GOLD.replace("*pro*:我", "*PRO*"), [(2, 2), (3, 2), (3, 2), (1, 1)]),
        (GOLD.replace("WHNP", "WHPP"), [(2, 2), (3, 3), (3, 2), (1, 1)]),
        (GOLD.replace("*T*-1", "*T*"), [(2, 2), (3, 3), (3, 3), (1, 0)]),
        (GOLD.replace("WHNP-1", "WHNP").replace("(NP (NN", "(NP-1 (NN"), [(2, 2), (3, 3), (3, 3), (1, 0)]),
        (GOLD.replace("(VP (VV 找)", "(NP (-NONE- *pro*)) (VP (VV 找)"), [(2, 2), (4, 3), (4, 3), (1, 1)]),
        (write_tree(strip(read_tree(GOLD))), [(0, 0)] * 4),
    ],
    ids=["renumbered", "type", "wrapper", "no index", "antecedent", "doubled", "stripped"],
)
def test_metrics(test, expected):
    metrics = score(GOLD, test).metrics
    assert [metrics[name] for name in METRICS] == [Counts(g, *e) for g, e in zip((2, 3, 3, 1), expected, strict=True)]


@pytest.mark.parametrize(("counts", "rates"), [(Counts(4, 2, 1), (50, 25, 100 / 3)), (Counts(), (0, 0, 0))])
def test_rates(counts, rates):
    assert (counts.precision, counts.recall, counts.f) == pytest.approx(rates)


def test_scores_add_up_by_type_and_pronoun():
    scores = score(GOLD, GOLD)
    for leaf in ("*pro*:他", "*PRO*"):
        scores.add(read_tree(GOLD), read_tree(GOLD.replace("*pro*:我", leaf)))
    assert (scores.types["*pro*"], scores.types["*PRO*"]) == (Counts(3, 2, 2), Counts(0, 1, 0))
    assert scores.as_dict()["pronouns"] == {"accuracy": 50, "compared": 2}
