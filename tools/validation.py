"""Checks on the form of gold trees and their stand-off links (treebank/CONVENTIONS.md)."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import networkx

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.legality import legality_faults
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import (
    CONTROLLED,
    DROPPED_PRONOUN,
    LINKED_TYPES,
    OPERATOR,
    TRACE,
    TYPES,
    parse_label,
    parse_leaf,
)
from eerecover.trees.node import Node, is_empty, overt_words, walk


def tree_faults(tree: Node, grammar: Grammar) -> Iterator[str]:
    """Yield everything that is wrong with the form of a gold tree."""
    if tree.label or len(tree.children) != 1:
        yield "the root must have no label and one child"
    for top in tree.children:
        for node in walk(top):
            yield from (f"{node.label}: {fault}" for fault in _node_faults(node, grammar))
    yield from legality_faults(tree, grammar)
    yield from index_faults(tree)


def index_faults(tree: Node) -> Iterator[str]:
    """Yield a fault for each index on two phrases, and if the indices lead from an element back to itself."""
    antecedents = [(parse_label(node.label).coindex, node) for node in walk(tree) if node.word is None]
    for index, count in Counter(index for index, _ in antecedents).items():
        if index is not None and count > 1:
            yield f"index {index} is on more than one phrase"
    links: networkx.DiGraph[int] = networkx.DiGraph()
    for index, node in antecedents:
        for leaf in filter(is_empty, node.children):
            target = parse_leaf(leaf.word or "").coindex
            if index is not None and target is not None:
                links.add_edge(index, target)
    if not networkx.is_directed_acyclic_graph(links):
        yield "the indices lead in a circle"


def _node_faults(node: Node, grammar: Grammar) -> Iterator[str]:
    """Yield the faults in one node's label and in the order of its children."""
    if is_empty(node):
        return
    groups = grammar.groups
    label = parse_label(node.label)
    if label.category not in (grammar.phrases if node.word is None else grammar.tags):
        yield "unknown label"
    if not grammar.function_tags.issuperset(label.functions):
        yield "unknown function tag"
    children = [parse_label(child.label) for child in node.children]
    categories = [child.category for child in children]
    if any(map(is_empty, node.children)):
        yield from _empty_faults(node, grammar)
    elif label.category in groups.clause:
        subjects = sum(not grammar.functions.subject.isdisjoint(child.functions) for child in children)
        verb_phrases = sum(category in groups.verb_phrase for category in categories)
        if subjects != verb_phrases or subjects > 1:
            yield "a clause needs one subject and one VP, or neither"
    elif label.category in groups.verb_phrase:
        verb = next((place for place, category in enumerate(categories) if category in groups.verb), 0)
        if not grammar.phrases.isdisjoint(categories[:verb]):
            yield "an adjunct is a sister of the verb"
    yield from _operator_faults(node, grammar)


def _operator_faults(node: Node, grammar: Grammar) -> Iterator[str]:
    """Yield a fault for each child that is an operator out of place, or with no trace."""
    for place, child in enumerate(node.children):
        if [leaf.word for leaf in child.children] != [OPERATOR]:
            continue
        opens_cp = place == 0 and parse_label(node.label).category in grammar.groups.complementiser_phrase
        traces = {empty.leaf.coindex for empty in list_empties(node) if empty.leaf.type == TRACE}
        if not opens_cp or parse_label(child.label).coindex not in traces:
            yield "an operator must open a CP and bind a trace inside it"


def _empty_faults(wrapper: Node, grammar: Grammar) -> Iterator[str]:
    """Yield the faults of an empty element and the phrase around it."""
    leaf = parse_leaf(wrapper.children[0].word or "")
    if len(wrapper.children) != 1 or leaf.type not in TYPES:
        yield "an empty element is one of the six types, alone under its phrase"
    if leaf.pronoun not in (grammar.pronouns if leaf.type == DROPPED_PRONOUN else [None]):
        yield "each *pro*, and nothing else, has one of the pronoun classes"
    if leaf.type in LINKED_TYPES and leaf.coindex is None:
        yield f"{leaf.type} needs an index"
    if leaf.type == CONTROLLED and grammar.functions.subject.isdisjoint(parse_label(wrapper.label).functions):
        yield "*PRO* must be a subject"


def link_faults(trees: Sequence[Node], lines: Iterable[str]) -> Iterator[str]:
    """Yield a fault for each row of a ``.links`` file that does not lead from a ``*pro*`` to earlier words."""
    pronouns = {
        (number, empty.gap, empty.leaf.pronoun) for number, tree in enumerate(trees, 1) for empty in list_empties(tree)
    }
    words = dict(enumerate(map(overt_words, trees), 1))
    for line, row in enumerate(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), 2):
        try:
            number, gap, target, start, end = (
                int(row[key]) for key in ("tree", "gap", "antecedent_tree", "start", "end")
            )
        except (KeyError, TypeError, ValueError):
            yield f"{line}: the row needs a number under each of tree, gap, antecedent_tree, start and end"
            continue
        if (number, gap, row["pronoun"]) not in pronouns:
            yield f"{line}: tree {number} has no *pro*:{row['pronoun']} at gap {gap}"
        elif target > number or "".join(words.get(target, [])[start:end]) != row["text"]:
            yield f"{line}: words {start} to {end} of tree {target} are not an earlier {row['text']}"
