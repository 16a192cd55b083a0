"""Other libraries' trees to ours and back, without importing those libraries."""

import sys
from collections.abc import Callable
from typing import Any

from eerecover.errors import InputError, NotATreeError
from eerecover.io.nested import groups_children, is_nested_tree, nested_parts
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.trees.binarisation import unbinarise
from eerecover.trees.limits import MAX_RECOVERED_DEPTH, MAX_RECOVERED_NODES, exceeded_limit
from eerecover.trees.node import TOO_DEEP, TOO_LARGE, Node

# nltk reads "(NR New York)" as two leaves under one tag. They travel as one word, joined by this control character.
LEAF_SEPARATOR = "\x1f"


def to_node(tree: Any) -> Node:
    """Convert a string, an nltk tree of any class, a stanza tree, or nested lists."""
    if isinstance(tree, str):
        return read_tree(tree)
    if _is_stanza(tree):
        return _convert(tree, _stanza_parts)
    if isinstance(tree, list) and callable(getattr(tree, "label", None)):
        return _convert(tree, _nltk_parts)
    if is_nested_tree(tree):
        return _convert(tree, nested_parts)
    raise NotATreeError(f"expected a tree as str, nltk.Tree, stanza Tree or nested lists, not {type(tree).__name__}")


def to_class_of(original: Any, tree: Node) -> Any:
    """Return the tree in the class of ``original``: a string, an nltk tree, a stanza tree or nested lists."""
    if isinstance(original, str):
        return write_tree(tree, indented="\n" in original.strip())
    kind = type(original)
    if not hasattr(original, "label"):
        return _as_nested(tree, kind, groups_children(original))
    is_stanza = _is_stanza(original)
    # An nltk ProbabilisticTree cannot be printed without one. nltk's own conversion also gives each node 1.0.
    keywords = {"prob": 1.0} if hasattr(original, "prob") else {}

    def children_of(node: Node) -> list[Any]:
        if node.word is None:
            return [kind(child.label, children_of(child), **keywords) for child in node.children]
        return [kind(word) if is_stanza else word for word in node.word.split(LEAF_SEPARATOR)]

    if keywords and original.prob() is not None:
        return kind(tree.label, children_of(tree), prob=original.prob())
    return kind(tree.label, children_of(tree), **keywords)


def _as_nested(node: Node, kind: type, is_grouped: bool) -> Any:
    """Return the tree as ``[label, [child, ...]]`` if ``is_grouped``, and else as ``[label, child, ...]``."""
    children = [_as_nested(child, kind, is_grouped) for child in node.children]
    if node.word is not None:
        children = list(node.word.split(LEAF_SEPARATOR))
    return kind([node.label, children] if is_grouped else [node.label, *children])


def _is_stanza(tree: Any) -> bool:
    """Return whether the tree is stanza's. It cannot be, unless stanza has been imported."""
    module = sys.modules.get("stanza.models.constituency.parse_tree")
    return module is not None and isinstance(tree, module.Tree)


def _stanza_parts(node: Any) -> tuple[Any, list[Any]]:
    """Return a stanza node's label and children, with each word as a string."""
    return node.label, [child if child.children else child.label for child in node.children]


def _nltk_parts(node: Any) -> tuple[Any, list[Any]]:
    """Return an nltk node's label and children."""
    return node.label(), node


def _convert(tree: Any, parts: Callable[[Any], tuple[Any, list[Any]]]) -> Node:
    """Return another library's tree as ours. ``parts`` gives the label and the children of one of its nodes."""
    size = 0

    def visit(node: Any, depth: int) -> Node:
        nonlocal size
        size += 1
        if depth > MAX_RECOVERED_DEPTH:
            raise InputError(TOO_DEEP)
        if size > MAX_RECOVERED_NODES:
            raise InputError(TOO_LARGE)
        label, children = parts(node)
        label = "" if label is None else str(label)
        if children and all(isinstance(child, str) for child in children):
            return Node(label, (), LEAF_SEPARATOR.join(children))
        for child in children:
            if not (isinstance(child, list | tuple) if parts is nested_parts else hasattr(child, "label")):
                raise InputError(
                    f"{repr(child)[:40]} under {label} is not a tagged word; give each word its own (TAG word) tree"
                )
        return Node(label, tuple([visit(child, depth + 1) for child in children]))

    converted = unbinarise(visit(tree, 0))
    if message := exceeded_limit(converted):
        raise InputError(message)
    return converted
