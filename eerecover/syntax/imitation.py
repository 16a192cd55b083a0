"""Gold trees, stripped and made to look like each parser's output, for training and testing."""

from eerecover.syntax.grammar import Grammar
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, map_nodes

DIALECTS = ("plain", "merged", "functions", "gsd", "untagged")


def imitate(gold: Node, dialect: str, grammar: Grammar) -> Node:
    """The tree as a parser that makes no mistakes would give it.

    ``plain`` has no function tags and keeps unary chains. Each other dialect differs from it in one way: ``merged``
    chains, ``functions`` kept, stanza's ``gsd`` tags, or ``untagged`` words.
    """
    tree = strip(gold, keep_function_tags=dialect == "functions", collapse=dialect == "merged")
    if dialect not in ("gsd", "untagged"):
        return tree
    tags = grammar.gsd_tags

    def retag(node: Node) -> Node:
        if node.word is None:
            return node
        return node._replace(label="_" if dialect == "untagged" else tags.get(node.label, node.label))

    return map_nodes(tree, retag)
