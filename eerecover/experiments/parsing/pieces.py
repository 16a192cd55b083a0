"""Cutting sentences at the commas that end them, and joining the parses of the pieces (Kong & Zhou 5.2)."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.grammar_schema import LabelGroups
from eerecover.trees.node import FAILED_PARSE, Node, overt_words


def cut_tokens(tokens: Sequence[Node], ends: Iterable[int]) -> list[Sequence[Node]]:
    """Return the tokens in pieces, each of which ends with the comma at one of ``ends``."""
    stops = sorted({0, *(end + 1 for end in ends), len(tokens)})
    return [tokens[start:stop] for start, stop in pairwise(stops)]


def cut_tree(tree: Node, ends: Container[int], grammar: Grammar) -> list[Node]:
    """Return a tree for each piece, in the form that a sentence of those words has. Only the top phrase is cut."""
    (top,) = tree.children
    pieces: list[list[Node]] = [[]]
    length = 0
    for child in top.children:
        pieces[-1].append(child)
        length += len(overt_words(child))
        if child.word is not None and length - 1 in ends:
            pieces.append([])
    if len(pieces) == 1:
        return [tree]
    trees = []
    for children in filter(None, pieces):
        body, marks = _split_closing_marks(children, grammar.groups)
        if len(body) == 1 and _is_one_clause(body[0], grammar.groups):
            trees.append(Node(body[0].label, (*body[0].children, *marks)))
        else:
            trees.append(Node(top.label, tuple(children)))
    return [tree._replace(children=(piece,)) for piece in trees]


def join_trees(pieces: Sequence[Node], grammar: Grammar) -> Node:
    """Return the inverse of ``cut_tree``. If one piece's parse has failed, the sentence's has."""
    if len(pieces) == 1:
        return pieces[0]
    if not all(map(overt_words, pieces)):
        return FAILED_PARSE
    groups = grammar.groups
    children: list[Node] = []
    for top in (top for piece in pieces for top in piece.children):
        body, marks = _split_closing_marks(top.children, groups)
        if top.label in groups.clause and not _is_one_clause(top, groups):
            children += top.children
        elif body:
            children += [top._replace(children=tuple(body)), *marks]
        else:
            children.append(top)
    return Node("ROOT", (Node(min(groups.clause), tuple(children)),))


def _split_closing_marks(nodes: Sequence[Node], groups: LabelGroups) -> tuple[Sequence[Node], Sequence[Node]]:
    """Split the nodes into a body and the punctuation after it."""
    end = len(nodes)
    while end and nodes[end - 1].label in groups.punctuation:
        end -= 1
    return nodes[:end], nodes[end:]


def _is_one_clause(node: Node, groups: LabelGroups) -> bool:
    """Return whether the node is anything but a sequence of clauses."""
    return node.label not in groups.clause or any(child.label in groups.verb_phrase for child in node.children)
