"""The encoder's phrase labels as the chart needs them: by their categories, and with their usual children."""

import numpy as np

from eerecover.encoder.schema import CHAIN, Labels
from eerecover.learn.linear import Array
from eerecover.parser.spans import categories_of
from eerecover.trees.labels import parse_label

Chain = tuple[str, ...]
_UNSEEN_CHILD = -6.0  # in log odds


class Phrases:
    """Tables over one encoder's labels. A *row* is a category of parent; the last row is any that it does not know."""

    def __init__(self, labels: Labels) -> None:
        self._labels = [tuple(label.split(CHAIN)) for label in labels.phrases]
        self.categories = [*labels.children, ""]
        self._rows = {category: row for row, category in enumerate(self.categories)}
        # By row, the labels that a child may have: with their function tags, and without.
        self._children = [{*children, *_categories(children)} for children in labels.children.values()]
        self._penalties = {label: self._column(label) for children in self._children for label in children}
        self._no_penalty = np.zeros(len(self.categories), dtype=np.float32)
        self.tag_penalties = np.stack([self._column(tag) for tag in labels.tags], axis=1)
        self._variants: dict[Chain, list[int]] = {}
        for number, label in enumerate(self._labels):
            self._variants.setdefault(categories_of(label), []).append(number)
        self.chains = list(self._variants)
        self.chain_numbers = {chain: number for number, chain in enumerate(self.chains)}
        self._order = [number for variants in self._variants.values() for number in variants]
        self._first_variants = np.cumsum([0, *map(len, self._variants.values())])[:-1]

    def _column(self, label: str) -> Array:
        known = [0.0 if label in children else _UNSEEN_CHILD for children in self._children]
        return np.array([*known, 0.0], dtype=np.float32)

    def row(self, category: str) -> int:
        return self._rows.get(category, len(self.categories) - 1)

    def penalties(self, label: str) -> Array:
        """Return what a child with this label costs in each row. One that the treebank lacks costs nothing."""
        return self._penalties.get(label, self._no_penalty)

    def chain_scores(self, label_scores: Array) -> Array:
        """Return the log probability of each of ``chains``, given those of the labels with their function tags."""
        scores: Array = np.logaddexp.reduceat(label_scores[:, self._order], self._first_variants, axis=1)
        return scores

    def with_functions(self, chain: Chain, label_scores: Array, parent: int) -> Chain:
        """Return a chain of categories with its likeliest function tags under this parent."""

        def score(number: int) -> float:
            top = self._labels[number][0]
            penalty = self._penalties[top].item(parent) if top in self._penalties else _UNSEEN_CHILD
            return float(label_scores.item(number) + penalty)

        return self._labels[max(self._variants[chain], key=score)] if chain in self._variants else chain


def _categories(labels: tuple[str, ...]) -> list[str]:
    return [parse_label(label).category for label in labels]
