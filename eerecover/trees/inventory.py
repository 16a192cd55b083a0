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
    """Every empty leaf, left to right.

    >>> from eerecover.io.reader import read_tree
    >>> [(e.gap, e.antecedent) for e in list_empties(read_tree("(IP (NP-1 (NN 茶)) (VP (VV 喝) (NP (-NONE- *T*-1))))"))]
    [(2, (0, 1))]
    """
    leaves: list[tuple[int, Node, str]] = []
    hosts: dict[int, tuple[int, int]] = {}
    spans: dict[int | None, tuple[int, int]] = {}
    gap = 0

    def visit(node: Node, parent: str) -> None:
        nonlocal gap
        start, first = gap, len(leaves)
        if is_empty(node):
            leaves.append((gap, node, parent))
        elif node.word is not None:
            gap += 1
        for child in node.children:
            visit(child, node.label)  # noqa: F821
        if gap > start:
            for number in range(first, len(leaves)):
                hosts.setdefault(number, (start, gap))
        coindex = parse_label(node.label).coindex
        # An index is sometimes repeated on the trace's own wrapper; a node with words wins.
        if coindex is not None and (gap > start or coindex not in spans):
            spans[coindex] = (start, gap)

    visit(tree, "")
    del visit  # it refers to itself, which would leave the tree to the garbage collector
    occurrences = []
    for number, (position, node, wrapper) in enumerate(leaves):
        leaf = parse_leaf(node.word or "")
        host = hosts.get(number, (position, position))
        occurrences.append(EmptyLeaf(position, leaf, parse_label(wrapper), host, spans.get(leaf.coindex), node, number))
    return occurrences
