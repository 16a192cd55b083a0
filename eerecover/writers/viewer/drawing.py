"""One tree as SVG: phrases above the words, and under them the arcs from traces to their antecedents."""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from eerecover.parser.mending import Bracket
from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import Node
from eerecover.writers.viewer.layout import MARGIN, Box, Note, antecedents_by_index, lay_out, word_spans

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
_NOT_XML = re.compile("[\\x00-\\x1f\\ud800-\\udfff\\ufffe\\uffff]")

# A picture carries its look in attributes, so it needs no style sheet, and any editor or converter shows it alike.
_BLUE, _RED = "#0b4ea2", "#b3001b"
_ROOT = "xmlns='http://www.w3.org/2000/svg' xml:lang='zh'"
_FONT = "font-family='Menlo, Consolas, DejaVu Sans Mono, monospace' font-size='12' text-anchor='middle' fill='#333'"
_FAULT = f" stroke='{_RED}' stroke-dasharray='4 2' stroke-width='2'"
_TEXT_LOOKS = {
    "word": " fill='#000' font-size='13'",
    "empty": f" fill='{_BLUE}' font-weight='bold'",
    "empty word": f" fill='{_BLUE}' font-weight='bold' font-size='13'",
    "phrase changed": " fill='#a3004f' font-weight='bold' text-decoration='underline'",
}


class Shade(NamedTuple):
    """A clause, by its overt words. Terminal clauses have level 0."""

    start: int
    end: int
    level: int


class Picture(NamedTuple):
    """A standalone SVG on one line. Each of ``phrases`` is a label's x and y, its stretch, and its span of words."""

    svg: str
    width: int
    height: int
    phrases: Sequence[tuple[int, ...]]


def draw(tree: Node, notes: Iterable[Note], clauses: Iterable[Shade] = (), changed: Iterable[Bracket] = ()) -> Picture:
    """Return the tree's picture.

    ``notes`` has one for each empty leaf, in order. ``changed`` are the phrases to mark as mending's work.
    """
    boxes = lay_out(tree, notes)
    leaves = [box for box in boxes if box.node.word is not None]
    tags_y = _level_y(max(box.depth for box in boxes))
    bottom = tags_y + _ROW + _NOTE_LINE * max((len(box.note.lines) for box in leaves), default=0)  # above the arcs
    arcs, lanes = _arcs(boxes, leaves, tags_y, bottom)
    spans = word_spans(boxes)
    phrases = {box: span for box, span in spans.items() if box.children}
    marked = set(changed)
    classes = dict.fromkeys(spans, "") | {
        box: "phrase changed" if (parse_label(box.node.label).category, *span) in marked else "phrase"
        for box, span in phrases.items()
    }
    shades = _shades(spans, [box for box in leaves if not box.wordless], clauses, bottom)
    marks = [_mark(box, tags_y) for box in leaves if box.wordless]
    parts = [  # from back to front
        "<rect width='100%' height='100%' fill='#fff'/>",
        f"<g fill='#e0a000' fill-opacity='0.09' stroke='#e0a000' stroke-opacity='0.35'>{''.join(shades)}</g>",
        f"<g fill='#dcebff' stroke='{_BLUE}'>{''.join(marks)}</g>",
        _edges(boxes, tags_y),
        f"<g fill='none' stroke='{_BLUE}' stroke-width='1.3'>{''.join(arcs)}</g>",
        *(_text(box.x, _label_y(box, tags_y), box.node.label, classes.get(box, "empty")) for box in boxes),
        *(_word_and_note(box, tags_y) for box in leaves),
    ]
    width = boxes[-1].right + MARGIN
    height = bottom + _LANE * lanes + 2 * MARGIN
    title = _escape(" ".join(box.node.word or "" for box in leaves))
    svg = (
        f"<svg {_size(width, height)} {_ROOT} class='eerecover' role='img' {_FONT} aria-label='{title}'>"
        f"{''.join(parts)}</svg>"
    )
    places = [(box.x, _level_y(box.depth), box.left, box.right, *span) for box, span in phrases.items()]
    return Picture(svg, width, height, places)


def stacked(pictures: Sequence[str]) -> str:
    """Return one SVG with the pictures that ``draw`` made, each under the one before."""
    if len(pictures) == 1:
        return pictures[0]
    parts = []
    width = height = 0
    for picture in pictures:
        own_width, own_height = (int(number[0]) for number in islice(re.finditer(r"\d+", picture), 2))
        parts.append(f"<g transform='translate(0 {height})'>{picture}</g>\n")
        width, height = max(width, own_width), height + own_height
    return f"<svg {_size(width, height)} {_ROOT}>\n{''.join(parts)}</svg>"


def _size(width: int, height: int) -> str:
    return f"width='{width}' height='{height}' viewBox='0 0 {width} {height}'"


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub(" ", text))


def _level_y(depth: int) -> int:
    return _ROOT_Y + _ROW * depth


def _label_y(box: Box, tags_y: int) -> int:
    """Return the height of a node's label. All tags stand in one row."""
    return _level_y(box.depth) if box.node.word is None else tags_y


def _text(x: int, y: int, text: str, css_class: str) -> str:
    attributes = f" class='{css_class}'{_TEXT_LOOKS.get(css_class, '')}" if css_class else ""
    return f"<text x='{x}' y='{y}'{attributes}>{_escape(text)}</text>"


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
    return f"<path class='edge' fill='none' stroke='#999' d='{''.join(steps)}'/>"


def _mark(leaf: Box, tags_y: int) -> str:
    """Return the rectangle behind an empty element."""
    size = f"width='{leaf.right - leaf.left - 4}' height='{_MARK_ABOVE + _mark_end(leaf)}'"
    look = f"class='mark fault' fill='#ffe0e3'{_FAULT}" if leaf.note.fault else "class='mark'"
    return f"<rect {look} x='{leaf.left + 2}' y='{tags_y - _MARK_ABOVE}' {size} rx='5'/>"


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
        look = f"class='arc fault'{_FAULT}" if leaf.note.fault else "class='arc'"
        arcs.append(f"<path {look} d='{path}'/>")
    return arcs, len(lanes)


def _links(boxes: list[Box], leaves: list[Box]) -> list[tuple[Box, Box]]:
    """Return each empty leaf that has an antecedent, with that antecedent."""
    antecedents = antecedents_by_index(boxes)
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
