"""The paired tests, against scipy's own on one row for each sentence."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from eerecover.evaluation.significance import compare


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scipy(seed):
    chance = np.random.default_rng(seed)
    gold = chance.integers(1, 5, 300)
    first, second = chance.binomial(gold, 0.8), chance.binomial(gold, 0.76)
    found = compare(Counter(zip(gold, gold, first, gold, second, strict=True)), seed)
    assert found["t_test_p"] == pytest.approx(stats.ttest_rel(first / gold, second / gold).pvalue, abs=1e-4)

    def difference(gold, first, second, axis):
        return 100 * (first - second).sum(axis) / gold.sum(axis)

    expected = stats.bootstrap((gold, first, second), difference, paired=True, method="percentile", random_state=seed)
    assert found["difference_interval"] == pytest.approx(expected.confidence_interval, abs=0.4)
    normal_p = 2 * stats.norm.sf(abs(found["difference"]) / expected.standard_error)
    assert found["bootstrap_p"] == pytest.approx(normal_p, abs=0.04)


def test_a_metric_with_no_items():
    found = compare(Counter({(0, 0, 0, 0, 0): 5}), seed=0)
    assert [found[key] for key in ("f", "difference", "t_test_p", "bootstrap_p")] == [0, 0, 1, 1]
