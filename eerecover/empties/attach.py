"""The last stage: building the output tree from the bare tree and the predictions."""

from collections.abc import Sequence

from eerecover.doc import Context, Doc, Prediction
from eerecover.syntax.grammar_schema import ROLES
from eerecover.trees.empties import free_indices, insert, order_in_gap
from eerecover.trees.labels import DROPPED_PRONOUN, Leaf, parse_label, parse_leaf, with_coindex
from eerecover.trees.node import EMPTY_TAG, Node, is_empty, map_nodes


class AttachStage:
    """Replaces ``Doc.tree`` with the tree that has every prediction in it."""

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for doc in docs:
            attach(doc)


def attach(doc: Doc) -> None:
    """Put the predictions into the tree with their indices and pronouns, and sort them into the tree's order."""
    attached = [prediction for prediction in doc.predictions if prediction.is_attached]
    new = [prediction for prediction in doc.predictions if not prediction.is_attached]
    new.sort(key=lambda prediction: (prediction.candidate.gap, ROLES.index(prediction.candidate.role)))
    for prediction in attached:
        prediction.subtree = _with_pronoun(prediction.subtree, prediction.pronoun)
    if doc.bare_tree is None:
        doc.tree = attached[0].subtree
    elif doc.predictions:
        indices = _Indices(doc)
        for prediction in new:
            leaf = Leaf(prediction.type, indices.index_of(prediction.coindexed), prediction.pronoun)
            prediction.subtree = _with_last_leaf(prediction.subtree, Node(EMPTY_TAG, (), str(leaf)))
            prediction.is_attached = True
        doc.predictions = in_tree_order(attached + new)
        doc.tree = insert(doc.bare_tree, [(p.site, p.subtree) for p in doc.predictions], indices.by_node)


def in_tree_order(predictions: list[Prediction]) -> list[Prediction]:
    """Return the predictions from left to right, as their subtrees stand in the output tree."""
    return sorted(predictions, key=lambda prediction: (prediction.candidate.gap, order_in_gap(prediction.site)))


class _Indices:
    """Hands out the numbers that join elements to their antecedents, using any that an antecedent has already."""

    def __init__(self, doc: Doc) -> None:
        self._sentence = doc.sentence
        self._predictions = set(doc.predictions)
        self._free = free_indices(doc.sentence.indices, [p.subtree for p in doc.predictions if p.is_attached])
        self.by_node: dict[int, int] = {}  # the new indices of overt phrases, by their number in the user's tree

    def index_of(self, antecedent: Prediction | int | None) -> int | None:
        """Return the antecedent's index, giving it one if need be. None if it is not in the tree or has no label."""
        if antecedent is None:
            return None
        if isinstance(antecedent, int):
            return self._index_of_node(antecedent)
        if antecedent not in self._predictions or antecedent.label.startswith(EMPTY_TAG):
            return None
        index = parse_label(antecedent.label).coindex
        if index is None:
            index = next(self._free)
            antecedent.subtree = antecedent.subtree._replace(label=with_coindex(antecedent.label, index))
        return index

    def _index_of_node(self, node: int) -> int:
        """Return the index of an overt phrase, giving it one if need be."""
        sentence = self._sentence
        if node in sentence.coindex:
            return sentence.coindex[node]
        number = sentence.doubled.get(node, sentence.number[node])
        if number not in self.by_node:
            self.by_node[number] = next(self._free)
        return self.by_node[number]


def _with_last_leaf(subtree: Node, leaf: Node) -> Node:
    """Return a copy of the subtree with another last leaf."""
    if not subtree.children:
        return leaf
    return Node(subtree.label, (*subtree.children[:-1], _with_last_leaf(subtree.children[-1], leaf)))


def _with_pronoun(subtree: Node, pronoun: str | None) -> Node:
    """Return a wordless subtree of the input with the pronoun on each ``*pro*`` that has none."""

    def change(node: Node) -> Node:
        if not is_empty(node):
            return node
        leaf = parse_leaf(node.word or "")
        if leaf.type != DROPPED_PRONOUN or leaf.pronoun is not None:
            return node
        return node._replace(word=str(leaf._replace(pronoun=pronoun)))

    return map_nodes(subtree, change) if pronoun else subtree
