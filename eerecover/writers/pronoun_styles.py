"""How a typed ``*pro*`` is written in a tree."""

from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import DROPPED_PRONOUN, parse_leaf
from eerecover.trees.node import Node, is_empty, map_nodes


def restyle(tree: Node, style: str, grammar: Grammar) -> Node:
    """Return a tree that is in the style ``tag`` in the given style: ``tag``, ``word`` or ``none``.

    A leaf with an index stays a leaf, since a word cannot keep the index.

    >>> tree = read_tree("(NP-SBJ (-NONE- *pro*:我))")
    >>> [write_tree(restyle(tree, style, chinese)) for style in ("word", "none")]
    ['(NP-SBJ (PN 我))', '(NP-SBJ (-NONE- *pro*))']
    """

    def change(node: Node) -> Node:
        if not is_empty(node):
            return node
        leaf = parse_leaf(node.word or "")
        if leaf.type != DROPPED_PRONOUN:
            return node
        if style == "none":
            return node._replace(word=str(leaf._replace(pronoun=None)))
        if leaf.pronoun in grammar.overt_pronouns and leaf.coindex is None:
            return Node(grammar.pronoun_tag, (), leaf.pronoun)
        return node

    return tree if style == "tag" else map_nodes(tree, change)
