"""What the chart cannot see to: one subject a clause, a bounded depth, and one tree for a sentence cut in pieces."""

from collections.abc import Sequence
from itertools import pairwise

from eerecover.parser.spans import Constituent
from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import parse_label
from eerecover.trees.node import MAX_DEPTH, Node, change_phrases

_MAX_PHRASES_DEEP = MAX_DEPTH // 2  # which leaves room for the layers that recovery adds


def with_one_subject(tree: Node, grammar: Grammar) -> Node:
    """Return the tree with each clause's last subject as its only one. Those before it become topics.

    >>> tree = read_tree("(IP (NP-SBJ (NN 大象)) (NP-SBJ (NN 鼻子)) (VP (VA 长)))")
    >>> write_tree(with_one_subject(tree, chinese))
    '(IP (NP-TPC (NN 大象)) (NP-SBJ (NN 鼻子)) (VP (VA 长)))'
    """
    subject, topic = grammar.functions.subject, max(grammar.functions.topic)

    def as_topic(node: Node) -> Node:
        label = parse_label(node.label)
        functions = tuple(topic if function in subject else function for function in label.functions)
        return node._replace(label=str(label._replace(functions=functions)))

    def change(node: Node) -> Node:
        places = [
            n for n, child in enumerate(node.children) if subject.intersection(parse_label(child.label).functions)
        ]
        if len(places) < 2:
            return node
        topics = set(places[:-1])
        return node._replace(children=tuple(as_topic(c) if n in topics else c for n, c in enumerate(node.children)))

    return change_phrases(tree, change)


def with_tagged_subjects(tree: Node, grammar: Grammar) -> Node:
    """Return the tree with a subject's tag on each untagged nominal that stands just before a subjectless clause's VP.

    >>> write_tree(with_tagged_subjects(read_tree("(IP (NP (NN 票价)) (VP (VA 低)))"), chinese))
    '(IP (NP-SBJ (NN 票价)) (VP (VA 低)))'
    """
    groups, subject = grammar.groups, grammar.functions.subject

    def change(node: Node) -> Node:
        if parse_label(node.label).category not in groups.clause:
            return node
        labels = [parse_label(child.label) for child in node.children]
        if any(subject.intersection(label.functions) for label in labels):
            return node
        for place, (label, following) in enumerate(pairwise(labels)):
            is_untagged = grammar.functions.lexical.issuperset(label.functions)
            if label.category in groups.nominal and is_untagged and following.category in groups.verb_phrase:
                children = list(node.children)
                children[place] = children[place]._replace(label=f"{children[place].label}-{min(subject)}")
                return node._replace(children=tuple(children))
        return node

    return change_phrases(tree, change)


def within_depth(spans: Sequence[Constituent]) -> list[Constituent]:
    """Return the spans, parents first, without those that lie too deep for the tree to be read back."""
    kept = []
    open_spans: list[tuple[int, int]] = []  # the end and the depth of each span around this one
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while open_spans and open_spans[-1][0] <= span.start:
            open_spans.pop()
        depth = len(span.chain) + (open_spans[-1][1] if open_spans else 0)
        if depth <= _MAX_PHRASES_DEEP:
            kept.append(span)
            open_spans.append((span.end, depth))
    return kept


def join_pieces(pieces: Sequence[Node], grammar: Grammar) -> Node:
    """Return the trees of a sentence's pieces as one coordination of clauses, with the marks between them.

    >>> pieces = [read_tree("(IP (VP (VV 起雾)) (PU ，))"), read_tree("(IP (NP (NN 渡轮)) (VP (VV 停航)) (PU 。))")]
    >>> write_tree(join_pieces(pieces, chinese))
    '(IP (IP (VP (VV 起雾))) (PU ，) (IP (NP (NN 渡轮)) (VP (VV 停航))) (PU 。))'
    """
    if len(pieces) == 1:
        return pieces[0]
    groups = grammar.groups
    in_coordination = groups.clause | groups.complementiser_phrase | groups.punctuation
    children: list[Node] = []
    for piece in pieces:
        *rest, last = piece.children
        if piece.label in groups.clause and all(
            parse_label(c.label).category in in_coordination for c in piece.children
        ):
            children += piece.children
        elif rest and last.label in groups.punctuation:
            children += [piece._replace(children=tuple(rest)), last]
        else:
            children.append(piece)
    return Node(min(groups.clause), tuple(children))
