"""Trees as a parser learns them, with empty elements as ordinary tokens, and the way back."""

from collections.abc import Sequence

from eerecover.io.writer import escape
from eerecover.trees.empties import strip
from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import EMPTY_TAG, ROOT_LABELS, Node, is_empty, map_nodes

# Parsers' readers delete -NONE-, and stanza's also deletes the word *T* and cuts a tag at "*".
TOKEN = "EE"


def with_tokens(tree: Node, typed: bool = False) -> Node:
    """Return the tree under a unary ``ROOT``, with no function tags or indices, and a token for each empty element.

    >>> from eerecover.io.reader import read_tree
    >>> from eerecover.io.writer import write_tree
    >>> write_tree(with_tokens(read_tree("(IP (NP-SBJ (-NONE- *pro*:我)) (VP (VV 睡)))"), typed=True))
    '(ROOT (IP (NP (EEpro EEpro)) (VP (VV 睡))))'
    """

    def change(node: Node) -> Node:
        if is_empty(node):
            name = TOKEN
            if typed:
                name += _type_name(parse_leaf(node.word or "").type)
            return Node(name, (), name)
        word = node.word
        if word:
            word = escape("_".join(word.split()) or "_")  # a parser would split a word at its spaces
        return Node(escape(parse_label(node.label).category) or "_", node.children, word)

    below = tree.children if tree.label in ROOT_LABELS and tree.word is None else (tree,)
    below = tuple(map_nodes(child, change) for child in below)
    # Scorers count no bracket for TOP, so it can gather the children of a branching root.
    return Node("ROOT", below if len(below) == 1 else (Node("TOP", below),))


def _type_name(leaf_type: str) -> str:
    """Return the type in letters and digits alone."""
    return "".join(char if char.isalnum() else f"x{ord(char):x}" for char in leaf_type.strip("*")) or "star"


def without_tokens(parse: Node, tokens: Sequence[Node]) -> Node:
    """Return a parse of the tokens with their own tags put back, and those of empty elements removed."""
    remaining = iter(tokens)

    def restore(node: Node) -> Node:
        if node.word is None:
            return node
        token = next(remaining)
        is_empty_element = token.label == token.word and token.label.startswith(TOKEN)
        return token._replace(label=EMPTY_TAG) if is_empty_element else token

    return strip(map_nodes(parse, restore))
