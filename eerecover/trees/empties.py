"""Taking empty elements out of a tree, and putting them in."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from typing import NamedTuple

from eerecover.trees.labels import OPERATOR, Label, parse_label, parse_leaf, with_coindex
from eerecover.trees.node import EMPTY_TAG, FAILED_PARSE, ROOT_LABELS, Node, is_empty, map_nodes, walk


class Site(NamedTuple):
    """A place among the children of a node. Nodes are numbered children first, in the tree without empty elements.

    With ``layer``, the place is first in a new node of that category. That goes around the children from ``position``
    up to ``end`` or, with no ``end``, around the parent.
    """

    parent: int
    position: int
    layer: str | None = None
    end: int | None = None


# A subtree with no words, such as (NP-SBJ (-NONE- *pro*)), and where it belongs.
Placed = tuple[Site, Node]


def separate(tree: Node) -> tuple[Node | None, list[Placed]]:
    """Return the tree without its wordless subtrees, or None if it has no words, and those subtrees with their sites.

    Labels are untouched.

    >>> bare, [(site, subtree)] = separate(read_tree("(IP (NP (-NONE- *pro*)) (VP (VV 睡)))"))
    >>> write_tree(bare), write_tree(subtree), site.parent, site.position
    ('(IP (VP (VV 睡)))', '(NP (-NONE- *pro*))', 2, 0)
    """
    if is_empty(tree):
        return None, []
    if tree.word is not None or not _has_wordless_part(tree):
        return tree, []
    placements: list[Placed] = []
    bare, _ = _prune(tree, 0, placements)
    return bare, placements


def _has_wordless_part(tree: Node) -> bool:
    """Return whether the tree may have an empty element or a phrase with no children."""
    nodes = [tree]
    for label, children, word in nodes:
        if children:
            nodes += children
        elif word is None or EMPTY_TAG in label:
            return True
    return False


def _prune(node: Node, number: int, placements: list[Placed]) -> tuple[Node | None, int]:
    """Return the phrase without its wordless subtrees, which are added to ``placements``, and a count of nodes.

    ``number`` counts the nodes that were kept before this phrase. The count returned goes on to the phrase's end.
    """
    kept: list[Node] = []
    removed = []
    changed = False
    for child in node.children:
        if child.word is None:
            remainder, number = _prune(child, number, placements)
        elif child.label.startswith(EMPTY_TAG):
            remainder = None
        else:
            remainder = child
            number += 1
        if remainder is None:
            removed.append((len(kept), child))
        else:
            kept.append(remainder)
        if remainder is not child:
            changed = True
    if not kept:
        return None, number
    placements += [(Site(number, position), child) for position, child in removed]
    if changed:
        node = Node(node.label, tuple(kept))
    return node, number + 1


def insert(tree: Node, placements: Iterable[Placed], coindices: Mapping[int, int] | None = None) -> Node:
    """Return the tree with each subtree at its site. This is the inverse of ``separate``.

    Subtrees at one site keep their order. ``coindices`` gives an index to add to a node, by the node's number.
    """
    by_parent: dict[int, list[Placed]] = {}
    for site, subtree in placements:
        by_parent.setdefault(site.parent, []).append((site, subtree))
    indices = coindices or {}
    # The numbers still to come at which something changes, the nearest last.
    stops = [sys.maxsize, *sorted({*by_parent, *indices}, reverse=True)]
    number = -1

    # This is the inner loop of recovery, so it shares every unchanged subtree, and skips Node's slow constructor.
    def build(node: Node) -> Node:
        nonlocal number
        label, children, word = node
        stops_before = len(stops)
        rebuilt = []
        for child in children:
            if child.word is not None or len(stops) == 1:  # a leaf, or nothing is left to change
                number += 1
                rebuilt.append(child)
            else:
                rebuilt.append(build(child))  # noqa: F821
        number += 1
        if number < stops[-1]:  # nothing changes at this node itself
            if len(stops) == stops_before:  # nor under it
                return node
            return tuple.__new__(Node, (label, tuple(rebuilt), word))
        while stops[-1] <= number:
            stops.pop()
        if number in indices:
            label = with_coindex(label, indices[number])
        return _add_subtrees(tuple.__new__(Node, (label, tuple(rebuilt), word)), by_parent.get(number, []))

    tree = build(tree)
    del build  # it refers to itself, which would leave the tree to the garbage collector
    return tree


def order_in_gap(site: Site) -> tuple[int, int, int]:
    """Return a key that sorts the sites of one gap from left to right.

    Those that end a phrase come first, innermost first. Then come those that open a phrase, outermost first.
    """
    if site.position > 0:
        return 0, site.parent, site.layer is None
    return 1, -site.parent, site.layer is None


def _add_subtrees(parent: Node, placements: list[Placed]) -> Node:
    """Return the node with the subtrees that belong among its children, and the layers that they bring."""
    label = parent.label
    if len(placements) == 1 and placements[0][0].layer is None:  # by far the commonest case
        site, subtree = placements[0]
        return Node(label, (*parent.children[: site.position], subtree, *parent.children[site.position :]))
    children = _children_with(parent.children, placements)
    for site, subtree in reversed(placements):  # the layers that go around the parent, innermost first
        if site.layer is None or site.end is not None:
            continue
        if site.layer == parse_label(label).category:  # function tags and index stay on the outer layer
            children = (subtree, Node(site.layer, children))
        else:
            children = (subtree, Node(label, children))
            label = site.layer
    return Node(label, children, parent.word)


def _children_with(children: tuple[Node, ...], placements: list[Placed]) -> tuple[Node, ...]:
    """Return the children with the subtrees that go between them, and the layers that go around some of them."""
    # Each child has a cell, which also takes what goes before that child. The last cell is for the end.
    cells = [[child] for child in children] + [[]]
    for site, subtree in reversed(placements):
        if site.layer is None:
            cells[site.position].insert(0, subtree)
    for site, subtree in placements:
        if site.layer is not None and site.end is not None:
            covered = cells[site.position : site.end]
            layer = Node(site.layer, (subtree, *chain.from_iterable(covered)))
            cells[site.position : site.end] = [[layer]] + [[] for _ in covered[1:]]
    return tuple(chain.from_iterable(cells))


def strip(tree: Node, keep_function_tags: bool = False, collapse: bool = False) -> Node:
    """Remove empty elements, indices and function tags. ``collapse`` also merges unary chains of one category.

    >>> write_tree(strip(read_tree("(IP (NP-SBJ-1 (-NONE- *pro*)) (VP (VV 养) (NP-OBJ (NN 猫))))")))
    '(IP (VP (VV 养) (NP (NN 猫))))'
    """

    def clean(node: Node) -> Node:
        label = parse_label(node.label)
        functions = label.functions
        children = node.children
        if collapse and len(children) == 1 and children[0].word is None:
            below = parse_label(children[0].label)
            if below.category == label.category:
                functions = tuple(dict.fromkeys(functions + below.functions))
                children = children[0].children
        return Node(str(Label(label.category, functions if keep_function_tags else ())), children, node.word)

    bare, _ = separate(tree)
    if bare is None:  # the tree keeps its slot, in the form of a failed parse
        return FAILED_PARSE._replace(label=tree.label if tree.label in ROOT_LABELS else "")
    return map_nodes(bare, clean)


def remove_empties(tree: Node) -> Node:
    """Remove empty elements and the indices that only they use, so that they can be recovered afresh."""
    bare, placements = separate(tree)
    if bare is None or not placements:
        return tree
    leaves = [parse_leaf(node.word or "") for _, subtree in placements for node in walk(subtree) if is_empty(node)]
    gapped = {parse_label(node.label).gapping for node in walk(bare)}
    unused = {leaf.coindex for leaf in leaves if leaf.type != OPERATOR} - gapped - {None}

    def clean(node: Node) -> Node:
        label = parse_label(node.label)
        if label.coindex in unused:
            return node._replace(label=str(label._replace(coindex=None)))
        return node

    return map_nodes(bare, clean)


def free_indices(taken: Iterable[int | None], subtrees: Iterable[Node]) -> Iterator[int]:
    """Return the numbers from 1 up that are neither taken nor on a label or leaf of the subtrees."""
    used = set(taken)
    for subtree in subtrees:
        for node in walk(subtree):
            label = parse_label(node.label)
            used.update((label.coindex, label.gapping))
            if is_empty(node):
                used.add(parse_leaf(node.word or "").coindex)
    return (number for number in count(1) if number not in used)
