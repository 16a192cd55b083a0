"""A tagger between two others. Their models are linear, so mixing their log odds is mixing their weights."""

from dataclasses import replace

import numpy as np

from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.tagger import Tagger
from eerecover.learn.linear import BinaryModel, LinearModel

TREE_SHARE = 0.7  # of a tagger that reads no encoder, in the one for sound trees; chosen on the dev parts
_NEGLIGIBLE = 0.02  # a feature whose weights are all smaller is left out


def blend(first: Tagger, second: Tagger, share: float) -> Tagger:
    """Return a tagger like the first, whose log odds are ``share`` of its own and the rest of the second's."""
    one, other = first.scanner.inventory, second.scanner.inventory
    assert isinstance(one, CtbInventory)
    kinds = {role: _blend_kinds(model, other.kinds.get(role, model), share) for role, model in one.kinds.items()}
    detectors = {case: _blend_binary(model, second.detectors[case], share) for case, model in first.detectors.items()}
    return replace(first, scanner=replace(first.scanner, inventory=replace(one, kinds=kinds)), detectors=detectors)


def _blend_binary(first: BinaryModel, second: BinaryModel, share: float) -> BinaryModel:
    mixed = {
        feature: share * first.weights.get(feature, 0.0) + (1 - share) * second.weights.get(feature, 0.0)
        for feature in first.weights | second.weights
    }
    features = [feature for feature, weight in mixed.items() if abs(weight) >= _NEGLIGIBLE]
    weights = np.array([mixed[feature] for feature in features], dtype=np.float32)
    return BinaryModel(features, weights, share * first.bias + (1 - share) * second.bias)


def _blend_kinds(first: LinearModel, second: LinearModel, share: float) -> LinearModel:
    if first.labels != second.labels:  # a kind so rare that only one of them met it
        return first
    rows = {feature: row for row, feature in enumerate(dict.fromkeys([*first.features, *second.features]))}
    weights = np.zeros((len(rows), len(first.labels)), dtype=np.float32)
    for model, part in ((first, share), (second, 1 - share)):
        weights[[rows[feature] for feature in model.features]] += part * model.weights
    kept = np.abs(weights).max(axis=1) >= _NEGLIGIBLE
    features = [feature for feature, row in rows.items() if kept[row]]
    return LinearModel(first.labels, features, weights[kept], share * first.bias + (1 - share) * second.bias)
