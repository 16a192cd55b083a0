"""Undoing the forms in which parsers hold trees: binarised, with unary chains collapsed, or with parents noted."""

import re

from eerecover.trees.node import Node

# The nodes that binarising adds: nltk's and SuPar's VP|<...>, and CoreNLP's and Berkeley's @VP.
_ADDED = re.compile(r"@[A-Z]|[^|]*\|<")
_PARENTS = re.compile(r"\^<.*")  # as in NP^<IP>
_CHAIN = re.compile(r"(?<=\w)(?:\+|::)(?=[A-Z_])")  # as in NP+PN or NP::PN


def may_be_binarised(source: str) -> bool:
    """Return whether a tree's text has any sign of these forms. This is much quicker than looking at each label."""
    return "+" in source or "@" in source or "<" in source or "::" in source


def unbinarise(tree: Node) -> Node:
    """Return the tree that a binarised or collapsed one stands for. Any other comes back equal to what it was.

    >>> rest = Node("IP|<VP-PU>", (Node("VP+VV", word="走"), Node("PU", word="。")))
    >>> write_tree(unbinarise(Node("ROOT+IP", (Node("NP+PN", word="我"), rest))))
    '(ROOT (IP (NP (PN 我)) (VP (VV 走)) (PU 。)))'
    """
    children: list[Node] = []
    for child in tree.children:
        plain = unbinarise(child)
        if child.children and _ADDED.match(child.label):
            children += plain.children
        else:
            children.append(plain)
    if _ADDED.match(tree.label):
        return tree._replace(children=tuple(children))
    *above, label = _CHAIN.split(_PARENTS.sub("", tree.label))
    node = Node(label, tuple(children), tree.word)
    for label in reversed(above):
        node = Node(label, (node,))
    return node
