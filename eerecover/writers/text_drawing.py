"""A tree drawn as text, for a terminal."""

import re
import unicodedata
from typing import Any

from eerecover.io.convert import LEAF_SEPARATOR
from eerecover.io.writer import write_tree
from eerecover.trees.node import Node, tokens_of, walk

# A drawing is a grid, so its cost grows with width times depth. A sentence takes milliseconds, and the worst tree
# within these limits about 1.5 seconds. A tree past any of them is written in brackets.
MAX_DRAWN_LEAVES = 300
MAX_DRAWN_DEPTH = 60
MAX_DRAWN_CHARACTERS = 20_000  # of all labels and words together

_FIRST_STAND_IN = 0xF0000  # a plane for private use, with room for every label of a tree that is drawn
_STAND_IN = re.compile(r"([\U000f0000-\U000ffffd])\1*")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def draw_as_text(tree: Node) -> str:
    """Return the tree drawn in lines of text, with no line break at the end.

    A failed parse, or a tree too large to draw, comes back as indented brackets.

    >>> print(draw_as_text(Node("NP", (Node("JJ", word="黑"), Node("NN", word="猫咪")))))
         NP
      ___|___
     JJ      NN
     |       |
     黑     猫咪
    """
    if not _can_draw(tree):
        return write_tree(tree, indented=True)
    if not tree.label and len(tree.children) == 1:  # an unlabelled root would be a blank line
        tree = tree.children[0]

    from nltk.tree import Tree, TreePrettyPrinter  # slow to import, and only this format needs it

    # nltk takes each character to be one cell wide. So it lays out stand-ins, each of which is one character repeated
    # for as many cells as its text fills, and the texts are put in afterwards.
    texts: list[str] = []

    def stand_in(text: str) -> str:
        texts.append(_printable(text))
        return chr(_FIRST_STAND_IN + len(texts) - 1) * max(width_in_cells(texts[-1]), 1)

    def to_nltk(node: Node) -> Any:
        if node.word is not None:
            return Tree(stand_in(node.label), [stand_in(node.word)])
        return Tree(stand_in(node.label), [to_nltk(child) for child in node.children])

    def text_of(found: re.Match[str]) -> str:
        text = texts[ord(found[1]) - _FIRST_STAND_IN]
        return text + " " * (len(found[0]) - width_in_cells(text))

    # The lines are ASCII, because terminals disagree about the width of box-drawing characters.
    layout = TreePrettyPrinter(to_nltk(tree)).text(unicodelines=False, abbreviate=None, maxwidth=None)
    return "\n".join(_STAND_IN.sub(text_of, line.rstrip()) for line in layout.splitlines())


def width_in_cells(text: str) -> int:
    """Return how many cells of a terminal the text fills.

    >>> width_in_cells("猫"), width_in_cells("cat"), width_in_cells("e\\u0301")
    (2, 3, 1)
    """
    width = 0
    for character in text:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):  # combining marks and invisible characters
            continue
        width += 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
    return width


def _printable(text: str) -> str:
    """Return the text with each control character, such as a tab, spelt as its escape."""
    text = text.replace(LEAF_SEPARATOR, " ")
    return _CONTROL_CHARACTER.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _can_draw(tree: Node) -> bool:
    """Return whether every phrase has something under it, and the tree is within the limits."""
    nodes = list(walk(tree))
    if any(node.word is None and not node.children for node in nodes):
        return False
    characters = sum(len(node.label) + len(node.word or "") for node in nodes)
    if len(tokens_of(tree)) > MAX_DRAWN_LEAVES or characters > MAX_DRAWN_CHARACTERS:
        return False
    return _depth(tree) <= MAX_DRAWN_DEPTH


def _depth(tree: Node) -> int:
    """Return the number of nodes on the longest path from the root to a leaf."""
    depth = 0
    level = [tree]
    while level:
        depth += 1
        level = [child for node in level for child in node.children]
    return depth
