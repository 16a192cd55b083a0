"""Logistic regression that starts from a trained model: the penalty is on the change of each weight, not its size."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.training.fit_linear import Dataset

_NEGLIGIBLE = 0.02  # a new feature whose weights are all smaller is left out
_NEW_LABEL_ODDS = -4.0  # at which a label starts that the model has not met
_MAX_ITERATIONS = 200
_STRENGTHS = (0.003, 0.03, 0.3)  # scikit-learn's C
_MIN_GAIN = 20.0  # of log-likelihood on held-out instances. With less, a change would add only noise

# From the change of some instances' scores, and those instances, to the loss and its gradient.
Loss = Callable[[Any, slice], tuple[float, Any]]


def adapt_binary(model: BinaryModel, data: Dataset) -> BinaryModel:
    """Return the classifier moved towards the data."""
    if not data.columns:
        return model
    matrix, answers, weights = data.matrix(), np.array(data.labels, float), np.array(data.weights)
    odds = matrix @ np.array([model.weights.get(feature, 0.0) for feature in data.columns]) + model.bias

    def loss(changes: Any, part: slice) -> tuple[float, Any]:
        scores, wanted = odds[part] + changes[:, 0], answers[part]
        slopes = weights[part] * (expit(scores) - wanted)
        return weights[part] @ (np.logaddexp(0, scores) - wanted * scores), slopes[:, None]

    *changes, bias = _best_changes(matrix, loss, 1)[:, 0].tolist()
    moved = dict(model.weights)
    for feature, change in zip(data.columns, changes, strict=True):
        if feature in moved or abs(change) >= _NEGLIGIBLE:
            moved[feature] = moved.get(feature, 0.0) + change
    return BinaryModel(list(moved), np.array(list(moved.values()), np.float32), model.bias + bias)


def adapt_multiclass(model: LinearModel, data: Dataset) -> LinearModel:
    """Return the same for a classifier of several labels, which gains those of the data."""
    labels = list(dict.fromkeys([*model.labels, *data.labels]))
    if not data.columns or len(labels) == 1:
        return model
    rows = {feature: row for row, feature in enumerate(dict.fromkeys([*model.features, *data.columns]))}
    table = np.pad(model.weights, ((0, len(rows) - len(model.features)), (0, len(labels) - len(model.labels))))
    bias = np.pad(model.bias, (0, len(labels) - len(model.labels)), constant_values=_NEW_LABEL_ODDS)
    used = [rows[feature] for feature in data.columns]
    matrix, weights = data.matrix(), np.array(data.weights)[:, None]
    odds, answers = matrix @ table[used] + bias, np.eye(len(labels))[list(map(labels.index, data.labels))]

    def loss(changes: Any, part: slice) -> tuple[float, Any]:
        logarithms, wanted = log_softmax(odds[part] + changes, axis=1), answers[part]
        return -(weights[part] * wanted * logarithms).sum(), weights[part] * (np.exp(logarithms) - wanted)

    changes = _best_changes(matrix, loss, len(labels))
    table[used] += changes[:-1]
    kept = np.abs(table).max(axis=1) >= _NEGLIGIBLE
    features = [feature for feature, row in rows.items() if kept[row]]
    return LinearModel(labels, features, table[kept], (bias + changes[-1]).astype(np.float32))


def _best_changes(matrix: Any, loss: Loss, columns: int) -> Any:
    """Return the change of each feature's weights, and last of the bias.

    Each half of the instances is learnt and the other scored, to choose whether they change, and how freely.
    """
    halves = slice(matrix.shape[0] // 2), slice(matrix.shape[0] // 2, None)

    def held_out_loss(strength: float) -> float:
        total = 0.0
        for learnt, scored in (halves, halves[::-1]):
            changes = _fit_changes(matrix, learnt, loss, columns, strength)
            total += loss(matrix[scored] @ changes[:-1] + changes[-1], scored)[0]
        return total

    lowest, strength = min((held_out_loss(strength), strength) for strength in _STRENGTHS)
    unchanged, _ = loss(np.zeros((matrix.shape[0], columns)), slice(None))
    if unchanged - lowest < _MIN_GAIN:
        return np.zeros((matrix.shape[1] + 1, columns))
    return _fit_changes(matrix, slice(None), loss, columns, strength)


def _fit_changes(matrix: Any, part: slice, loss: Loss, columns: int, strength: float) -> Any:
    instances = matrix[part]

    def penalised(flat: Any) -> tuple[float, Any]:
        changes = flat.reshape(-1, columns)
        value, slopes = loss(instances @ changes[:-1] + changes[-1], part)
        gradient = np.vstack([instances.T @ slopes, slopes.sum(axis=0)])
        return value + flat @ flat / (2 * strength), gradient.ravel() + flat / strength

    start = np.zeros((matrix.shape[1] + 1) * columns)
    best = minimize(penalised, start, jac=True, method="L-BFGS-B", options={"maxiter": _MAX_ITERATIONS, "ftol": 1e-6})
    return best.x.reshape(-1, columns)
