"""The empty elements of a tree, described by word positions so that different parses can be compared."""

from typing import NamedTuple

from eerecover.trees.labels import Label, Leaf, parse_label, parse_leaf
from eerecover.trees.node import Node, is_empty


class EmptyLeaf(NamedTuple):
    """One empty leaf.

    ``gap`` counts the overt words before it. ``host`` is the span of the lowest phrase around it that has words, and
    ``antecedent`` the span of the co-indexed node, which is empty if that node has no words.
    """

    gap: int
    leaf: Leaf
    wrapper: Label
    host: tuple[int, int]
    antecedent: tuple[int, int] | None
    node: Node
    number: int  # among the tree's empty leaves


def list_empties(tree: Node) -> list[EmptyLeaf]:
    """Return every empty leaf, left to right.

    >>> tree = read_tree("(IP (NP-1 (NN 茶)) (VP (VV 喝) (NP (-NONE- *T*-1))))")
    >>> [(empty.gap, empty.antecedent) for empty in list_empties(tree)]
    [(2, (0, 1))]
    """
    leaves: list[tuple[int, Node, str]] = []  # each with its gap and its parent's label
    hosts: dict[int, tuple[int, int]] = {}  # by the leaf's number
    spans: dict[int | None, tuple[int, int]] = {}  # by index
    gap = 0

    def visit(node: Node, parent: str) -> None:
        nonlocal gap
        start = gap
        first_leaf = len(leaves)
        if is_empty(node):
            leaves.append((gap, node, parent))
        elif node.word is not None:
            gap += 1
        for child in node.children:
            visit(child, node.label)  # noqa: F821
        if gap > start:
            for number in range(first_leaf, len(leaves)):
                hosts.setdefault(number, (start, gap))
        coindex = parse_label(node.label).coindex
        # An index is sometimes repeated on the trace's own wrapper; a node with words wins.
        if coindex is not None and (gap > start or coindex not in spans):
            spans[coindex] = (start, gap)

    visit(tree, "")
    del visit  # it refers to itself, which would leave the tree to the garbage collector
    empties = []
    for number, (position, node, wrapper) in enumerate(leaves):
        leaf = parse_leaf(node.word or "")
        host = hosts.get(number, (position, position))
        empties.append(EmptyLeaf(position, leaf, parse_label(wrapper), host, spans.get(leaf.coindex), node, number))
    return empties
