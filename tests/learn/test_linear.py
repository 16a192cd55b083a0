"""Scoring in numpy gives scikit-learn's probabilities."""

import random

import numpy as np
import pytest

from eerecover.training import fit_linear
from eerecover.training.fit_linear import Dataset, fit_binary, fit_estimator, fit_multiclass


@pytest.mark.parametrize("labels", [(False, True), ("a", "b", "c")])
def test_numpy_agrees_with_scikit_learn(labels, monkeypatch):
    monkeypatch.setattr(fit_linear, "_NEGLIGIBLE", 0.0)  # pruning small weights is a deliberate difference
    chance, data = random.Random(0), Dataset()
    rows = [[f"f{chance.randrange(12)}" for _ in range(4)] for _ in range(200)]
    for row in rows:
        data.add(row, labels[int(row[0][1:]) % len(labels)], chance.uniform(0.5, 1))
    expected = fit_estimator(data, 1.0).predict_proba(data.matrix())
    model = fit_multiclass(data, 1.0)
    np.testing.assert_allclose([list(model.distribution([*r, "new"]).values()) for r in rows], expected, atol=1e-5)
    if len(labels) == 2:
        np.testing.assert_allclose(list(map(fit_binary(data, 1.0).probability, rows)), expected[:, 1], atol=1e-5)


@pytest.mark.parametrize("label", [False, True])
def test_one_answer_in_training_is_always_given(label):
    data = Dataset()
    data.add(["f"], label)
    assert fit_binary(data, 1.0).probability(["g"]) == pytest.approx(float(label), abs=0.01)
    assert fit_multiclass(data, 1.0).distribution(["g"]) == {label: 1.0}
