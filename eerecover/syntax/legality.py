"""The test of a legal tree, which every recovered tree passes and ``eerecover check`` runs on any treebank."""

from collections.abc import Iterator, Sequence

from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import CONTROLLED, OPERATOR, TRACE, parse_label, parse_leaf
from eerecover.trees.node import Node, is_empty, walk


def legality_faults(tree: Node, grammar: Grammar) -> list[str]:
    """Return a description of each thing that makes the tree illegal.

    >>> legality_faults(read_tree("(IP (VP (NP-SBJ (-NONE- *pro*)) (VP (VV 走))))"), chinese)
    ['an empty subject stands under VP, not directly under a clause']
    """
    return [*_subject_faults(tree, grammar), *_operator_faults(tree, grammar), *dangling_indices(tree)]


def grammar_of(tree: Node, grammars: Sequence[Grammar]) -> Grammar:
    """Return the first of the grammars that know most of the tree's phrase labels."""
    categories = [parse_label(node.label).category for node in walk(tree) if node.word is None]
    return max(grammars, key=lambda grammar: sum(category in grammar.phrases for category in categories))


def dangling_indices(tree: Node) -> Iterator[str]:
    """Yield a description of each index that is only on phrases, or only on empty elements."""
    on_phrases: set[int | None] = set()
    on_leaves: set[int | None] = set()
    in_gapping: set[int | None] = set()
    for node in walk(tree):
        if is_empty(node):
            on_leaves.add(parse_leaf(node.word or "").coindex)
        else:
            label = parse_label(node.label)
            on_phrases.add(label.coindex)
            in_gapping.add(label.gapping)
    for index in sorted(index for index in {*on_phrases, *on_leaves} if index is not None):
        if index not in on_phrases:
            yield f"index {index} is on an empty element but on no phrase"
        elif index not in on_leaves and index not in in_gapping:
            yield f"index {index} is on a phrase that nothing refers to"


def _subject_faults(tree: Node, grammar: Grammar) -> Iterator[str]:
    """Yield a description of each second subject, and of each empty subject that is out of place."""
    for phrase in walk(tree):
        category = parse_label(phrase.label).category
        subjects = [child for child in phrase.children if _is_subject(child, grammar)]
        if category in grammar.groups.clause:
            if len(subjects) > 1:
                yield f"one {category} has {len(subjects)} subjects"
        elif any(map(_is_wrapper, subjects)):
            yield f"an empty subject stands under {category or 'the root'}, not directly under a clause"
        for left, right in zip(phrase.children, phrase.children[1:], strict=False):
            if grammar.is_marker(left.word, left.label, category) and _opens_with_empty_subject(right, grammar):
                yield f"an empty subject stands straight after {left.word}"


def _is_wrapper(node: Node) -> bool:
    """Return whether the node is a phrase over one empty leaf."""
    return len(node.children) == 1 and is_empty(node.children[0])


def _is_subject(node: Node, grammar: Grammar) -> bool:
    """Return whether the node has a subject's function tag, or holds ``*PRO*``, which is never anything else."""
    functions = parse_label(node.label).functions
    if not functions and _is_wrapper(node):
        return parse_leaf(node.children[0].word or "").type == CONTROLLED
    return not grammar.functions.subject.isdisjoint(functions)


def _opens_with_empty_subject(node: Node, grammar: Grammar) -> bool:
    """Return whether the node's first word is its empty subject, an operator aside.

    A clause inside the phrase that follows 把 does not count: 把 [*pro* 辞职 的] 消息 告诉 他.
    """
    groups = grammar.groups
    while node.children:
        if _is_subject(node, grammar):
            return _is_wrapper(node)
        if parse_label(node.label).category not in groups.clause | groups.complementiser_phrase | groups.verb_phrase:
            return False
        if node.children[-1].label in groups.relativiser:
            return False
        has_operator = len(node.children) > 1 and _is_operator(node.children[0], grammar)
        node = node.children[1 if has_operator else 0]
    return False


def _is_operator(node: Node, grammar: Grammar) -> bool:
    """Return whether the node is an empty operator, such as (WHNP (-NONE- *OP*))."""
    if not _is_wrapper(node):
        return False
    is_binder = parse_label(node.label).category in grammar.binders
    return is_binder or parse_leaf(node.children[0].word or "").type == OPERATOR


def _operator_faults(tree: Node, grammar: Grammar) -> Iterator[str]:
    """Yield a description of each empty operator that binds no trace."""
    leaves = [parse_leaf(node.word or "") for node in walk(tree) if is_empty(node)]
    traced = {leaf.coindex for leaf in leaves if leaf.type == TRACE and leaf.coindex is not None}
    for node in walk(tree):
        if _is_operator(node, grammar) and parse_label(node.label).coindex not in traced:
            yield f"the operator {node.label} has no trace"
