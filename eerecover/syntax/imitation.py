"""Gold trees, stripped and made to look like each parser's output, for training and testing."""

from eerecover.syntax.grammar import Grammar
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, map_nodes

DIALECTS = ("plain", "merged", "functions", "gsd", "untagged")


def imitate(gold: Node, dialect: str, grammar: Grammar) -> Node:
    """Return the tree as a parser that makes no mistakes would give it.

    ``plain`` has no function tags and keeps unary chains. Each other dialect differs from it in one way: ``merged``
    chains, ``functions`` kept, stanza's ``gsd`` tags, or ``untagged`` words.

    >>> gold = read_tree("(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 等) (NP-OBJ (PN 你))))")
    >>> write_tree(imitate(gold, "gsd", chinese))
    '(IP (VP (VV 等) (NP (PRP 你))))'
    """
    tree = strip(gold, keep_function_tags=dialect == "functions", collapse=dialect == "merged")
    if dialect not in ("gsd", "untagged"):
        return tree
    tags = grammar.gsd_tags

    def retag(node: Node) -> Node:
        if node.word is None:
            return node
        if dialect == "untagged":
            return node._replace(label="_")
        return node._replace(label=tags.get(node.label, node.label))

    return map_nodes(tree, retag)
