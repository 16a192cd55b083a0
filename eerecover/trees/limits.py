"""How large a tree may be. What recovery adds does not count, so a tree that was read can be read again after it."""

from typing import NamedTuple

from eerecover.trees.node import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_LARGE, Node, is_empty

MAX_TREE_CHARACTERS = 500_000
TOO_LONG = f"tree is longer than {MAX_TREE_CHARACTERS:,} characters; check its brackets"

# Readers give up here, counting everything. Each phrase may gain a layer, and an empty element has levels of its own.
MAX_RECOVERED_DEPTH = 2 * MAX_DEPTH + 4
MAX_RECOVERED_NODES = 5 * MAX_NODES
MAX_RECOVERED_CHARACTERS = 2 * MAX_TREE_CHARACTERS


_LONGEST_PRONOUN = 4  # in characters


class _Size(NamedTuple):
    """The measures of a subtree that have a limit."""

    depth: int
    nodes: int
    characters: int


def exceeded_limit(tree: Node) -> str | None:
    """Return the message for the first limit that the tree is over, or None."""
    size = _measure(tree, 0) or _Size(0, 0, 0)
    if size.depth > MAX_DEPTH:
        return TOO_DEEP
    if size.nodes > MAX_NODES:
        return TOO_LARGE
    if size.characters > MAX_TREE_CHARACTERS:
        return TOO_LONG
    return None


def _measure(node: Node, level: int) -> _Size | None:
    """Return the size of the subtree on one line, or None if recovery may have added all of it."""
    if level > MAX_RECOVERED_DEPTH:
        return _Size(level, 0, 0)
    if is_empty(node) or _may_be_restored_pronoun(node):
        return None
    characters = len(node.label.partition("-")[0]) + len("( )")
    if node.word is not None:
        return _Size(0, 1, characters + len(node.word))
    sizes = []
    for child in node.children:
        size = _measure(child, level + 1)
        if size:
            sizes.append(size)
    if node.children and not sizes:
        return None
    if len(sizes) == 1 and len(node.children) > 1:  # a layer that holds an empty element
        return sizes[0]
    return _Size(
        1 + max((size.depth for size in sizes), default=0),
        1 + sum(size.nodes for size in sizes),
        characters + sum(size.characters for size in sizes),
    )


def _may_be_restored_pronoun(node: Node) -> bool:
    """Return whether the node has the form of ``(NP-SBJ (PN 我))``: a function tag, and one short word."""
    if "-" not in node.label or len(node.children) != 1:
        return False
    word = node.children[0].word
    return word is not None and 0 < len(word) <= _LONGEST_PRONOUN
