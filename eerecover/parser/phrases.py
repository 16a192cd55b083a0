"""The encoder's phrase labels as the chart needs them: by their categories, and with their usual children."""

import numpy as np

from eerecover.encoder.schema import CHAIN, Labels
from eerecover.learn.linear import Array
from eerecover.parser.spans import categories_of
from eerecover.trees.labels import parse_label

Chain = tuple[str, ...]
_TINY = np.float32(1e-30)
_UNSEEN_CHILD = -6.0  # in log odds


class Phrases:
    """Tables over one encoder's labels. A *row* is a category of parent; the last row is any that it does not know."""

    def __init__(self, labels: Labels) -> None:
        self._labels = [tuple(label.split(CHAIN)) for label in labels.phrases]
        self.categories = [*labels.children, ""]
        self._rows = {category: row for row, category in enumerate(self.categories)}
        # By row, the labels that a child may have: with their function tags, and without.
        self._children = [{*children, *_categories(children)} for children in labels.children.values()]
        self._penalties: dict[str, list[float]] = {
            label: self._column(label).tolist() for children in self._children for label in children
        }
        self._no_penalty = [0.0] * len(self.categories)
        self.tag_penalties = np.stack([self._column(tag) for tag in labels.tags], axis=1)
        self.subject_gaps = [column for column, kind in enumerate(labels.gaps) if kind.startswith("subject")]
        self.chain_numbers = {chain: n for n, chain in enumerate(dict.fromkeys(map(categories_of, self._labels)))}
        self.chains = list(self.chain_numbers)
        # By label and chain, 1 if the label is that chain with some function tags.
        self._variants = np.eye(len(self.chains), dtype=np.float32)[
            [self.chain_numbers[categories_of(label)] for label in self._labels]
        ]
        # By chain, row and label, what the label's probability is multiplied by under such a parent.
        unseen = [_UNSEEN_CHILD] * len(self.categories)
        by_row = np.exp([self._penalties.get(label[0], unseen) for label in self._labels], dtype=np.float32).T
        self._weights = {chain: by_row * self._variants[:, number] for chain, number in self.chain_numbers.items()}

    def _column(self, label: str) -> Array:
        known = [0.0 if label in children else _UNSEEN_CHILD for children in self._children]
        return np.array([*known, 0.0], dtype=np.float32)

    def row(self, category: str) -> int:
        return self._rows.get(category, len(self.categories) - 1)

    def penalties(self, label: str) -> list[float]:
        """Return what a child with this label costs in each row. One that the treebank lacks costs nothing."""
        return self._penalties.get(label, self._no_penalty)

    def chain_scores(self, label_shares: Array) -> Array:
        """Return the log probability of each of ``chains``, given the probabilities of the labels."""
        scores: Array = np.log(label_shares @ self._variants + _TINY)
        return scores

    def with_functions(self, chain: Chain, label_shares: Array, parent: int) -> Chain:
        """Return a chain of categories with its likeliest function tags under this parent."""
        if chain not in self._weights:
            return chain
        return self._labels[int(((label_shares + _TINY) * self._weights[chain][parent]).argmax())]


def _categories(labels: tuple[str, ...]) -> list[str]:
    return [parse_label(label).category for label in labels]
