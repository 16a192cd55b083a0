"""The tree type."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

# The deepest real trees are under 100 levels and the longest have a few hundred words.
MAX_DEPTH = 200
MAX_NODES = 20_000
TOO_DEEP = f"tree is more than {MAX_DEPTH} levels deep; check its brackets, or split it"
TOO_LARGE = f"tree has more than {MAX_NODES:,} nodes; split it into sentences"

EMPTY_TAG = "-NONE-"
ROOT_LABELS = ("", "ROOT", "TOP")


class Node(NamedTuple):
    """A phrase with children, or a leaf: a tag with its word. The label is kept as it was read."""

    label: str
    children: tuple["Node", ...] = ()
    word: str | None = None


FAILED_PARSE = Node("", (Node(""),))  # (())


def is_empty(node: Node) -> bool:
    """Return whether the node is the leaf of an empty element. CTB 3 has the mistyped tag ``-NONE-1``."""
    return node.word is not None and node.label.startswith(EMPTY_TAG)


def walk(tree: Node) -> Iterator[Node]:
    """Yield every node, parents first, left to right."""
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children[::-1]


def count_nodes(tree: Node) -> int:
    """Return how many phrases and leaves the tree has."""
    return sum(1 for _ in walk(tree))


def tokens_of(tree: Node) -> list[Node]:
    """Return the leaves, those of empty elements too."""
    return [node for node in walk(tree) if node.word is not None]


def overt_words(tree: Node) -> list[str]:
    """Return the words of the sentence, without empty elements."""
    return [node.word for node in walk(tree) if node.word is not None and not is_empty(node)]


def map_nodes(tree: Node, change: Callable[[Node], Node]) -> Node:
    """Rebuild the tree from the leaves up, passing each node through ``change``."""
    if tree.children:
        tree = Node(tree.label, tuple([map_nodes(child, change) for child in tree.children]))
    return change(tree)


def change_phrases(tree: Node, change: Callable[[Node], Node]) -> Node:
    """Do what ``map_nodes`` does, for a ``change`` that applies only to a few phrases with several children."""
    if all(change(phrase) is phrase for phrase in walk(tree) if len(phrase.children) > 1):
        return tree
    return map_nodes(tree, change)


def last_leaf(tree: Node) -> Node:
    """Return the rightmost leaf."""
    while tree.children:
        tree = tree.children[-1]
    return tree
