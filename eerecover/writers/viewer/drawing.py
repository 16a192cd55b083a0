"""One tree as SVG: phrases above the words, and under them the arcs from traces to their antecedents."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import Node, is_empty

# In pixels. A narrow character of the page's monospaced font is under _LETTER wide.
_LETTER, _SPACE, _ROW, _MARGIN, _ARC = 8, 14, 30, 10, 9


class Note(NamedTuple):
    """What to say under an empty element. ``fault`` marks it as an error."""

    lines: tuple[str, ...] = ()
    fault: bool = False


class Shade(NamedTuple):
    """A clause, by its overt words. Terminal clauses have level 0."""

    start: int
    end: int
    level: int


@dataclass(eq=False)
class _Box:
    node: Node
    depth: int
    left: int
    right: int = 0
    x: int = 0
    wordless: bool = False
    note: Note = field(default_factory=Note)
    children: list["_Box"] = field(default_factory=list)


def _width(text: str) -> int:
    return _LETTER * sum(1 + (unicodedata.east_asian_width(character) in "WFA") for character in text)


def _word(node: Node) -> str:
    """An empty element's pronoun goes in its note."""
    return str(parse_leaf(node.word or "")._replace(pronoun=None)) if is_empty(node) else node.word or ""


def _lay_out(tree: Node, notes: Iterable[Note]) -> list[_Box]:
    """Children first, so the root is last."""
    boxes: list[_Box] = []
    remaining_notes = iter(notes)

    def visit(node: Node, depth: int, left: int, least: int) -> _Box:
        box = _Box(node, depth, left, note=next(remaining_notes, Note()) if is_empty(node) else Note())
        least = max(least, _width(node.label) + _SPACE)
        for child in node.children:
            box.children.append(visit(child, depth + 1, left, least if len(node.children) == 1 else 0))
            left = box.children[-1].right
        box.right = max(
            left, box.left + least, *(box.left + _width(t) + _SPACE for t in (_word(node), *box.note.lines))
        )
        first, last = (box.children[0].x, box.children[-1].x) if box.children else (box.left, box.right)
        box.x, box.wordless = (
            (first + last) // 2,
            all(c.wordless for c in box.children) if box.children else is_empty(node),
        )
        boxes.append(box)
        return box

    visit(tree, 0, _MARGIN, 0)
    return boxes


def _foot(box: _Box) -> int:
    """How far below the row of tags the mark of a wordless subtree ends."""
    return _foot(box.children[-1]) if box.children else 28 + 15 * len(box.note.lines)


def _text(x: int, y: int, text: str, kind: str = "") -> str:
    return f"<text x='{x}' y='{y}'{f' class={kind!r}' if kind else ''}>{escape(text)}</text>"


def draw(tree: Node, notes: Iterable[Note], clauses: Iterable[Shade] = ()) -> str:
    """Return the SVG. ``notes`` has one for each empty leaf, in order. The classes are styled by ``tree.css``."""
    boxes = _lay_out(tree, notes)
    leaves = [box for box in boxes if box.node.word is not None]
    floor = 22 + _ROW * max(box.depth for box in boxes)  # the row of the tags
    base = floor + 30 + 15 * max((len(box.note.lines) for box in leaves), default=0)

    def row(box: _Box) -> int:
        return floor if box.node.word is not None else 22 + _ROW * box.depth

    edges, marks, texts = [], [], []
    for box in boxes:
        texts.append(_text(box.x, row(box), box.node.label, "empty" if box.wordless else ""))
        for child in box.children:
            bend = row(box) + _ROW - 13
            edges.append(f"M{box.x} {row(box) + 4}L{child.x} {bend}" + f"V{row(child) - 13}" * (row(child) - 13 > bend))
    for box in leaves:
        texts.append(_text(box.x, floor + 20, _word(box.node), "empty word" if box.wordless else "word"))
        if box.wordless:
            size = f"width='{box.right - box.left - 4}' height='{_foot(box) + 14}'"
            kind = "mark fault" if box.note.fault else "mark"
            marks.append(f"<rect class='{kind}' x='{box.left + 2}' y='{floor - 14}' {size} rx='5'/>")
            texts += [_text(box.x, floor + 36 + 15 * n, line, "note") for n, line in enumerate(box.note.lines)]
    arcs, lanes = _arcs(boxes, leaves, floor, base)
    words = [box for box in leaves if not box.wordless]
    shades = _shades(boxes, words, clauses, base)
    width, height = boxes[-1].right + _MARGIN, base + _ARC * lanes + 2 * _MARGIN
    title = escape(" ".join(box.node.word or "" for box in leaves))
    return (
        f"<svg class='eerecover' xmlns='http://www.w3.org/2000/svg' role='img' width='{width}' height='{height}' "
        f"viewBox='0 0 {width} {height}' aria-label='{title}'>"
        f"{''.join([*shades, *marks])}<path class='edge' d='{''.join(edges)}'/>{''.join([*arcs, *texts])}</svg>"
    )


def _shades(boxes: list[_Box], words: list[_Box], clauses: Iterable[Shade], base: int) -> list[str]:
    """Each clause over the highest phrase with just its words, which takes in its empty elements too."""
    numbers, spans = {box: number for number, box in enumerate(words)}, dict[_Box, tuple[int, int]]()
    phrases: dict[tuple[int, int], _Box] = {}
    for box in boxes:
        if box in numbers:
            spans[box] = (numbers[box], numbers[box] + 1)
        elif inner := [spans[child] for child in box.children if child in spans]:
            spans[box] = (inner[0][0], inner[-1][1])
            if box.depth or spans[box] not in phrases:
                phrases[spans[box]] = box
    shades = []
    for start, end, level in sorted(clauses, key=lambda clause: -clause.level):
        if box_of := phrases.get((start, end)):
            left, right, top = box_of.left, box_of.right, 6 + _ROW * box_of.depth
        elif 0 <= start < end <= len(words):  # a piece that a comma ends
            left, right, top = words[start].left, words[end - 1].right, 6 + _ROW * 2
        else:
            continue
        size = f"width='{right - left}' height='{max(base - top, 0)}'"
        shades.append(
            f"<rect class='clause' x='{left}' y='{top}' {size} rx='8'><title>clause, level {level}</title></rect>"
        )
    return shades


def _arcs(boxes: list[_Box], leaves: list[_Box], floor: int, base: int) -> tuple[list[str], int]:
    """Shorter arcs take the nearer lanes. An antecedent's words are underlined."""
    targets: dict[int, _Box] = {}
    for box in boxes:
        # An index is sometimes repeated on the trace's own wrapper; a node with words wins.
        if (index := parse_label(box.node.label).coindex) is not None and not (box.wordless and index in targets):
            targets[index] = box
    links = [
        (leaf, target, (target.left + target.right) // 2)
        for leaf in leaves
        if leaf.wordless and (target := targets.get(parse_leaf(leaf.node.word or "").coindex or -1))
    ]
    arcs, lanes = [], list[list[tuple[int, int]]]()
    for leaf, target, x in sorted(links, key=lambda link: abs(link[0].x - link[2])):
        low, high = sorted((leaf.x, x))
        lane = next((n for n, used in enumerate(lanes) if all(b < low or high < a for a, b in used)), len(lanes))
        lanes += [[]] * (lane == len(lanes))
        lanes[lane].append((low, high))
        depth = base + _ARC * (lane + 2)
        tip = floor + _foot(target) + 1 if target.wordless else base + 1
        underline = "" if target.wordless else f"M{target.left + 5} {base}H{target.right - 5}"
        arcs.append(
            f"<path class='{'arc fault' if leaf.note.fault else 'arc'}' "
            f"d='M{leaf.x} {floor + _foot(leaf)}V{depth}H{x}V{tip}m-4 6l4 -6l4 6{underline}'/>"
        )
    return arcs, len(lanes)
