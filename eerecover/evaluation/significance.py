"""Whether two systems differ: Kong & Zhou's paired t-test, and a paired bootstrap."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ttest_rel

RESAMPLES = 10_000
_AT_ONCE = 100  # resamples drawn together, which bounds the memory
_INTERVAL = [2.5, 97.5]  # percentiles
_ROUNDING_ERROR = 1e-9
# Of one sentence: the gold items, then the test items and the right ones of each of two systems.
Outcome = tuple[int, int, int, int, int]


def paired_p(first: ArrayLike, second: ArrayLike) -> float:
    """Return the two-sided p-value of a paired t-test, or 1 where it cannot be tested."""
    if len(set(np.subtract(first, second))) < 2:
        return 1.0
    return float(ttest_rel(first, second).pvalue)


def compare(outcomes: Counter[Outcome], seed: int) -> dict[str, float | list[float]]:
    """Return each system's F and their difference, with 95% intervals over resampled sentences, and two p-values.

    Both are two-sided. The t-test pairs the F of each sentence that has an item on any side.
    """
    rows = np.array(sorted(outcomes))
    times = np.array([outcomes[row] for row in sorted(outcomes)])
    observed = _f_scores(times @ rows)
    samples = _f_scores(_resampled_totals(rows, times, seed))
    result: dict[str, float | list[float]] = {}
    for name, value, values in zip(("f", "other", "difference"), observed, samples, strict=True):
        result[name] = round(float(value), 2)
        result[f"{name}_interval"] = np.percentile(values, _INTERVAL).round(2).tolist()
    result["t_test_p"] = round(_t_test_p(rows, times), 4)
    result["bootstrap_p"] = round(_bootstrap_p(observed[-1], samples[-1]), 4)
    return result


def _resampled_totals(rows: np.ndarray, times: np.ndarray, seed: int) -> np.ndarray:
    """Return the summed counts of each resample. ``times`` says how many sentences have each row of counts."""
    rng = np.random.default_rng(seed)
    totals = []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = rng.multinomial(times.sum(), times / times.sum(), _AT_ONCE)
        totals.append(drawn @ rows)
    return np.vstack(totals)


def _t_test_p(rows: np.ndarray, times: np.ndarray) -> float:
    """Return the p-value of the t-test over the sentences that have any item."""
    has_items = rows.any(axis=1)
    first, second, _ = _f_scores(np.repeat(rows[has_items], times[has_items], axis=0))
    return paired_p(first, second)


def _bootstrap_p(difference: np.ndarray, resampled_differences: np.ndarray) -> float:
    """Return how often equal systems would differ by as much as was observed."""
    # If the systems were equal, the differences would spread about 0 as they now do about the observed one.
    extreme = np.count_nonzero(np.abs(resampled_differences - difference) >= abs(difference) - _ROUNDING_ERROR)
    return int(extreme + 1) / (RESAMPLES + 1)


def _f_scores(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the F of each system and their difference, for one ``Outcome`` or for each of a table of them."""
    gold, first_test, first_right, second_test, second_right = counts.T
    # A system that rightly finds nothing, where the other finds something, has made no mistake.
    without_items = np.where(counts.T.any(axis=0), 100.0, 0.0)

    def f_score(test: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.where(gold + test > 0, 200 * right / np.maximum(gold + test, 1), without_items)

    first = f_score(first_test, first_right)
    second = f_score(second_test, second_right)
    return first, second, first - second
