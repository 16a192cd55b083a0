"""One tree as SVG: phrases above the words, and under them the arcs from traces to their antecedents."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from eerecover.parser.mending import Bracket
from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import Node
from eerecover.writers.viewer.layout import MARGIN, Box, Note, lay_out

# Heights in pixels. A text is placed by its baseline.
_ROOT_Y = 22
_ROW = 30  # from one level of the tree to the next
_ABOVE_LABEL = 13  # where an edge ends
_BELOW_LABEL = 4  # where an edge starts
_NOTE_LINE = 15
_LANE = 9  # from one arc to the next
_SHADE_ABOVE_LABEL = 16
_PIECE_DEPTH = 2  # the level from which a clause that is no phrase is shaded
# These are measured from the row of the tags.
_MARK_ABOVE = 14
_WORD_BELOW = 20
_MARK_BELOW = 28
_NOTE_BELOW = 36
_ARROWHEAD = "m-4 6l4 -6l4 6"


class Shade(NamedTuple):
    """A clause, by its overt words. Terminal clauses have level 0."""

    start: int
    end: int
    level: int


def draw(tree: Node, notes: Iterable[Note], clauses: Iterable[Shade] = (), changed: Iterable[Bracket] = ()) -> str:
    """Return the SVG. The classes are styled by ``tree.css``.

    ``notes`` has one for each empty leaf, in order. ``changed`` are the phrases to mark as mending's work.
    """
    boxes = lay_out(tree, notes)
    leaves = [box for box in boxes if box.node.word is not None]
    tags_y = _level_y(max(box.depth for box in boxes))
    bottom = tags_y + _ROW + _NOTE_LINE * max((len(box.note.lines) for box in leaves), default=0)  # above the arcs
    arcs, lanes = _arcs(boxes, leaves, tags_y, bottom)
    spans = _spans(boxes)
    marked = set(changed)
    classes = {
        box: "changed" if box.children and (parse_label(box.node.label).category, *span) in marked else ""
        for box, span in spans.items()
    }
    parts = [  # from back to front
        *_shades(spans, [box for box in leaves if not box.wordless], clauses, bottom),
        *(_mark(box, tags_y) for box in leaves if box.wordless),
        _edges(boxes, tags_y),
        *arcs,
        *(_text(box.x, _label_y(box, tags_y), box.node.label, classes.get(box, "empty")) for box in boxes),
        *(_word_and_note(box, tags_y) for box in leaves),
    ]
    width = boxes[-1].right + MARGIN
    height = bottom + _LANE * lanes + 2 * MARGIN
    title = escape(" ".join(box.node.word or "" for box in leaves))
    return (
        f"<svg class='eerecover' xmlns='http://www.w3.org/2000/svg' role='img' width='{width}' height='{height}' "
        f"viewBox='0 0 {width} {height}' aria-label='{title}'>{''.join(parts)}</svg>"
    )


def _level_y(depth: int) -> int:
    return _ROOT_Y + _ROW * depth


def _label_y(box: Box, tags_y: int) -> int:
    """Return the height of a node's label. All tags stand in one row."""
    return _level_y(box.depth) if box.node.word is None else tags_y


def _text(x: int, y: int, text: str, css_class: str) -> str:
    attribute = f" class='{css_class}'" if css_class else ""
    return f"<text x='{x}' y='{y}'{attribute}>{escape(text)}</text>"


def _word_and_note(leaf: Box, tags_y: int) -> str:
    """Return the texts under a tag."""
    texts = [_text(leaf.x, tags_y + _WORD_BELOW, leaf.word, "empty word" if leaf.wordless else "word")]
    for number, line in enumerate(leaf.note.lines):
        texts.append(_text(leaf.x, tags_y + _NOTE_BELOW + _NOTE_LINE * number, line, "note"))
    return "".join(texts)


def _edges(boxes: list[Box], tags_y: int) -> str:
    """Return one path with every edge. Each slants down one level, and then drops straight to a tag."""
    steps = []
    for box in boxes:
        y = _label_y(box, tags_y)
        bend = y + _ROW - _ABOVE_LABEL
        for child in box.children:
            steps.append(f"M{box.x} {y + _BELOW_LABEL}L{child.x} {bend}")
            end = _label_y(child, tags_y) - _ABOVE_LABEL
            if end > bend:
                steps.append(f"V{end}")
    return f"<path class='edge' d='{''.join(steps)}'/>"


def _mark(leaf: Box, tags_y: int) -> str:
    """Return the rectangle behind an empty element."""
    size = f"width='{leaf.right - leaf.left - 4}' height='{_MARK_ABOVE + _mark_end(leaf)}'"
    css_class = "mark fault" if leaf.note.fault else "mark"
    return f"<rect class='{css_class}' x='{leaf.left + 2}' y='{tags_y - _MARK_ABOVE}' {size} rx='5'/>"


def _mark_end(box: Box) -> int:
    """Return how far below the row of tags the last mark of a wordless subtree ends."""
    while box.children:
        box = box.children[-1]
    return _MARK_BELOW + _NOTE_LINE * len(box.note.lines)


def _shades(spans: dict[Box, tuple[int, int]], words: list[Box], clauses: Iterable[Shade], bottom: int) -> list[str]:
    """Return a rectangle for each clause, over the highest phrase with just its words and so its empty elements."""
    phrases = _highest_phrases(spans)
    shades = []
    for start, end, level in sorted(clauses, key=lambda clause: -clause.level):
        if (start, end) in phrases:
            first = last = phrases[start, end]
            depth = first.depth
        elif 0 <= start < end <= len(words):  # a piece that a comma ends
            first, last = words[start], words[end - 1]
            depth = _PIECE_DEPTH
        else:
            continue
        top = _level_y(depth) - _SHADE_ABOVE_LABEL
        place = f"x='{first.left}' y='{top}' width='{last.right - first.left}' height='{max(bottom - top, 0)}'"
        shades.append(f"<rect class='clause' {place} rx='8'><title>clause, level {level}</title></rect>")
    return shades


def _spans(boxes: list[Box]) -> dict[Box, tuple[int, int]]:
    """Return the first word and the end of each box that has words. Phrases come after their children."""
    words = [box for box in boxes if box.node.word is not None and not box.wordless]
    spans = {word: (number, number + 1) for number, word in enumerate(words)}
    for box in boxes:
        inner = [spans[child] for child in box.children if child in spans]
        if inner:
            spans[box] = (inner[0][0], inner[-1][1])
    return spans


def _highest_phrases(spans: dict[Box, tuple[int, int]]) -> dict[tuple[int, int], Box]:
    """Return the highest phrase over each span of words. The root counts only if no other has its span."""
    phrases: dict[tuple[int, int], Box] = {}
    for box, span in spans.items():
        if box.children and (box.depth > 0 or span not in phrases):
            phrases[span] = box
    return phrases


def _arcs(boxes: list[Box], leaves: list[Box], tags_y: int, bottom: int) -> tuple[list[str], int]:
    """Return an arc for each link, and the number of lanes that they run in. Shorter arcs take the nearer lanes."""
    arcs = []
    lanes: list[list[tuple[int, int]]] = []
    for leaf, antecedent in sorted(_links(boxes, leaves), key=lambda link: abs(link[0].x - link[1].middle)):
        left, right = sorted((leaf.x, antecedent.middle))
        lane_y = bottom + _LANE * (_take_lane(lanes, left, right) + 2)
        if antecedent.wordless:
            tip = tags_y + _mark_end(antecedent) + 1
            underline = ""
        else:
            tip = bottom + 1
            underline = f"M{antecedent.left + 5} {bottom}H{antecedent.right - 5}"
        path = f"M{leaf.x} {tags_y + _mark_end(leaf)}V{lane_y}H{antecedent.middle}V{tip}{_ARROWHEAD}{underline}"
        css_class = "arc fault" if leaf.note.fault else "arc"
        arcs.append(f"<path class='{css_class}' d='{path}'/>")
    return arcs, len(lanes)


def _links(boxes: list[Box], leaves: list[Box]) -> list[tuple[Box, Box]]:
    """Return each empty leaf that has an antecedent, with that antecedent."""
    antecedents: dict[int, Box] = {}
    for box in boxes:
        index = parse_label(box.node.label).coindex
        # An index is sometimes repeated on the trace's own wrapper; a node with words wins.
        if index is not None and not (box.wordless and index in antecedents):
            antecedents[index] = box
    links = []
    for leaf in leaves:
        index = parse_leaf(leaf.node.word or "").coindex if leaf.wordless else None
        if index and index in antecedents:
            links.append((leaf, antecedents[index]))
    return links


def _take_lane(lanes: list[list[tuple[int, int]]], left: int, right: int) -> int:
    """Add the stretch to the first lane in which it is free, or to a new one, and return that lane's number."""
    for number, lane in enumerate(lanes):
        if all(end < left or right < start for start, end in lane):
            lane.append((left, right))
            return number
    lanes.append([(left, right)])
    return len(lanes) - 1
