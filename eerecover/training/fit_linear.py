"""Logistic regression with scikit-learn, exported to the models of ``learn.linear``."""

import warnings
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from eerecover.learn.linear import BinaryModel, LinearModel, constant_model

_NEGLIGIBLE = 0.03  # a feature whose weights are all smaller is left out of the model


class Dataset:
    """Weighted instances, held as numbers so that a large treebank fits in memory."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.labels: list[Any] = []
        self.weights = array("f")
        self._indices = array("i")
        self._ends = array("q", [0])

    def add(self, features: Iterable[str], label: Any, weight: float = 1.0) -> None:
        """Add one instance."""
        columns = self.columns
        self._indices.extend([columns.setdefault(feature, len(columns)) for feature in features])
        self._ends.append(len(self._indices))
        self.labels.append(label)
        self.weights.append(weight)

    def matrix(self) -> Any:
        """Return the matrix of instances by features. A repeated feature counts each time, as it does in scoring."""
        parts = (np.ones(len(self._indices)), np.array(self._indices), np.array(self._ends))
        matrix = csr_matrix(parts, shape=(len(self.labels), max(len(self.columns), 1)))
        matrix.sum_duplicates()
        return matrix


def fit_estimator(data: Dataset, strength: float) -> Any:
    """Return scikit-learn's own model, fitted to the data. ``strength`` is its C."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the cap on iterations bounds the time on large treebanks
        return LogisticRegression(C=strength, max_iter=300, tol=1e-5).fit(
            data.matrix(), data.labels, np.array(data.weights)
        )


def fit_binary(data: Dataset, strength: float) -> BinaryModel:
    """Return a classifier of yes or no. It is constant if the data has only one answer."""
    if len(set(data.labels)) < 2:
        return constant_model(any(data.labels))
    estimator = fit_estimator(data, strength)
    features, weights = _significant(data, estimator.coef_.T)
    return BinaryModel(features, weights[:, 0], float(estimator.intercept_[0]))


def fit_multiclass(data: Dataset, strength: float) -> LinearModel:
    """Return a classifier over the data's labels."""
    if len(set(data.labels)) < 2:
        return LinearModel(data.labels[:1], [], np.zeros((0, 1), np.float32), np.zeros(1, np.float32))
    estimator = fit_estimator(data, strength)
    weights, bias = estimator.coef_.T, estimator.intercept_
    if len(estimator.classes_) == 2:  # scikit-learn keeps one column, the second label's
        weights, bias = np.hstack([np.zeros_like(weights), weights]), np.append(0.0, bias)
    return LinearModel(estimator.classes_.tolist(), *_significant(data, weights), bias.astype(np.float32))


def _significant(data: Dataset, weights: Any) -> tuple[list[str], Any]:
    """Return the features that have a weight worth keeping, and their rows of weights."""
    kept = np.abs(weights).max(axis=1) >= _NEGLIGIBLE
    features = [feature for feature, keep in zip(data.columns, kept, strict=False) if keep]
    return features, weights[kept].astype(np.float32)


class KernelDetector(BinaryModel):
    """The paper's SVM with an RBF kernel, for the experiments. It cannot be saved."""

    def __init__(self, data: Dataset) -> None:
        self._columns = data.columns
        self._estimator = SVC(kernel="rbf", cache_size=1000).fit(data.matrix(), data.labels, np.array(data.weights))

    def probability(self, features: list[str]) -> float:
        """Return the margin, squashed so that the boundary lies at a half."""
        known = sorted({self._columns[feature] for feature in features if feature in self._columns})
        row = csr_matrix((np.ones(len(known)), known, [0, len(known)]), shape=(1, len(self._columns)))
        return float(0.5 + 0.5 * np.tanh(self._estimator.decision_function(row)[0]))
