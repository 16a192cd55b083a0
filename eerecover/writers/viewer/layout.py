"""Where each node of a tree stands from left to right in its picture."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import Node, is_empty

# In pixels.
MARGIN = 10
_LETTER = 8  # a narrow character of the page's monospaced font is a little narrower
_SPACE = 14  # between neighbouring texts


class Note(NamedTuple):
    """What to say under an empty element. ``fault`` marks it as an error."""

    lines: tuple[str, ...] = ()
    fault: bool = False


@dataclass(eq=False)
class Box:
    """A node with the stretch from ``left`` to ``right`` that its subtree fills. Its label is centred on ``x``."""

    node: Node
    depth: int
    left: int
    right: int = 0
    x: int = 0
    wordless: bool = False
    note: Note = field(default_factory=Note)
    children: list["Box"] = field(default_factory=list)

    @property
    def word(self) -> str:
        """The text under a tag. An empty element's pronoun is left for its note."""
        word = self.node.word or ""
        return str(parse_leaf(word)._replace(pronoun=None)) if is_empty(self.node) else word

    @property
    def middle(self) -> int:
        """The middle of the stretch that the subtree fills."""
        return (self.left + self.right) // 2


def lay_out(tree: Node, notes: Iterable[Note]) -> list[Box]:
    """Return a box for each node, children first, so that the root is last. ``notes`` are for the empty leaves."""
    boxes: list[Box] = []
    remaining_notes = iter(notes)

    def visit(node: Node, depth: int, left: int, min_width: int) -> Box:
        box = Box(node, depth, left)
        if is_empty(node):
            box.note = next(remaining_notes, Note())
        min_width = max(min_width, _width(node.label))
        end = left
        for child in node.children:
            # An only child is as wide as the labels above it, so that the chain is centred.
            box.children.append(visit(child, depth + 1, end, min_width if len(node.children) == 1 else 0))
            end = box.children[-1].right
        width = max(min_width, _width(box.word), *map(_width, box.note.lines))
        box.right = max(end, left + width)
        if box.children:
            box.x = (box.children[0].x + box.children[-1].x) // 2
            box.wordless = all(child.wordless for child in box.children)
        else:
            box.x = box.middle
            box.wordless = is_empty(node)
        boxes.append(box)
        return box

    visit(tree, 0, MARGIN, 0)
    return boxes


def _width(text: str) -> int:
    """Return the pixels that a text needs, with the space beside it. Chinese fonts draw ambiguous characters wide."""
    letters = sum(2 if unicodedata.east_asian_width(character) in ("W", "F", "A") else 1 for character in text)
    return _LETTER * letters + _SPACE


def word_spans(boxes: list[Box]) -> dict[Box, tuple[int, int]]:
    """Return the first word and the end of each box that has words. Phrases come after their children."""
    words = [box for box in boxes if box.node.word is not None and not box.wordless]
    spans = {word: (number, number + 1) for number, word in enumerate(words)}
    for box in boxes:
        inner = [spans[child] for child in box.children if child in spans]
        if inner:
            spans[box] = (inner[0][0], inner[-1][1])
    return spans


def antecedents_by_index(boxes: list[Box]) -> dict[int | None, Box]:
    """Return the box that each index is on. One may be repeated on the trace's own wrapper; a box with words wins."""
    antecedents: dict[int | None, Box] = {}
    for box in boxes:
        index = parse_label(box.node.label).coindex
        if index is not None and not (box.wordless and index in antecedents):
            antecedents[index] = box
    return antecedents
