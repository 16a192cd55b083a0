"""Whether two systems differ: Kong & Zhou's paired t-test, and a paired bootstrap."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ttest_rel

RESAMPLES = 10_000
_AT_ONCE = 100
# Of one sentence: the gold items, then the test items and the right ones of each of two systems.
Outcome = tuple[int, int, int, int, int]


def paired_p(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p-value of a paired t-test. 1 where it cannot be tested."""
    if len(set(np.subtract(first, second))) < 2:
        return 1.0
    return float(ttest_rel(first, second).pvalue)


def compare(outcomes: Counter[Outcome], seed: int) -> dict[str, float | list[float]]:
    """Each system's F and their difference, with 95% intervals over resampled sentences, and two-sided p-values.

    The t-test pairs the F of each sentence that has an item on any side.
    """
    rows, times = np.array(sorted(outcomes)), np.array([outcomes[row] for row in sorted(outcomes)])
    chance = np.random.default_rng(seed)
    drawn = (chance.multinomial(times.sum(), times / times.sum(), _AT_ONCE) for _ in range(RESAMPLES // _AT_ONCE))
    observed, samples = _scores(times @ rows), _scores(np.vstack([weights @ rows for weights in drawn]))
    result: dict[str, float | list[float]] = {}
    for name, value, values in zip(("f", "other", "difference"), observed, samples, strict=True):
        result |= {
            name: round(float(value), 2),
            f"{name}_interval": np.percentile(values, [2.5, 97.5]).round(2).tolist(),
        }
    # If the systems were equal, the differences would spread about 0 as they now do about the observed one.
    extreme = np.count_nonzero(np.abs(samples[2] - observed[2]) >= abs(observed[2]) - 1e-9)
    first, second, _ = _scores(np.repeat(rows, times * rows.any(axis=1), axis=0))
    return result | {
        "t_test_p": round(paired_p(first, second), 4),
        "bootstrap_p": round(int(extreme + 1) / (RESAMPLES + 1), 4),
    }


def _scores(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    gold, *systems = counts.T
    # A system that rightly finds nothing has made no mistake.
    first, second = (
        np.where(gold + test > 0, 200 * right / np.maximum(gold + test, 1), 100.0 * counts.T.any(axis=0))
        for test, right in (systems[:2], systems[2:])
    )
    return first, second, first - second
