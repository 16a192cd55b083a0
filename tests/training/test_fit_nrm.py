"""The paper's own perceptron."""

import numpy as np

from eerecover.training import fit_nrm


def test_the_papers_perceptron_learns():
    rng = np.random.default_rng(0)
    vectors, windows = rng.standard_normal((20, 8)).astype(np.float32), rng.integers(20, size=(600, 2))
    answers, inputs = windows[:, 0] % 3, vectors[windows].reshape(600, -1)
    setup = fit_nrm.Setup(dimensions=8, window=1, layers=3, dropout=0.1, epochs=10)
    network = fit_nrm.fit_perceptron(lambda rows: vectors[rows].reshape(len(rows), -1), windows, answers, 3, setup, 0)
    found = network.probabilities(inputs)
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    assert np.mean(found.argmax(axis=1) == answers) > 0.9
