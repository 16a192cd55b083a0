"""Phrases that CTB does not allow: a clause or VP with no predicate, and a clause with no subject."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eerecover.parser.spans import Constituent
from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import Label, parse_label

_PREDICATE = "PRD"  # the function tag of a phrase that is a predicate with no verb


class Flaw(NamedTuple):
    """A phrase that lacks something, by its words and its category."""

    start: int
    end: int
    category: str


class _Child(NamedTuple):
    start: int
    label: Label


def find_flaws(
    tags: Sequence[str], spans: Sequence[Constituent], start: int, may_drop_subject: Sequence[bool], grammar: Grammar
) -> Iterator[Flaw]:
    """Yield the flaws of a tree whose words begin at ``start``. ``may_drop_subject`` goes by gap.

    >>> spans = [Constituent(0, 2, ("IP",)), Constituent(0, 1, ("NP-SBJ",)), Constituent(1, 2, ("QP",))]
    >>> list(find_flaws(["NN", "CD"], spans, 0, [False] * 3, chinese))
    [Flaw(start=0, end=2, category='IP')]
    """
    groups = grammar.groups
    heads = dict.fromkeys(groups.verb_phrase, groups.verb_phrase | groups.verb | groups.passive | groups.disposal)
    heads |= dict.fromkeys(groups.clause, groups.verb_phrase | groups.clause | groups.complementiser_phrase)
    for span, category, children in _phrases(tags, spans, start):
        if category not in heads:
            continue
        has_head = any(label.category in heads[category] or _PREDICATE in label.functions for _, label in children)
        if not has_head or (category in groups.clause and _lacks_subject(children, may_drop_subject, grammar)):
            yield Flaw(span.start, span.end, category)


def _lacks_subject(children: Sequence[_Child], may_drop_subject: Sequence[bool], grammar: Grammar) -> bool:
    """Return whether a clause has a VP, and before it neither a possible subject nor a gap for an empty one."""
    for start, label in children:
        is_subject = label.category in grammar.groups.nominal or grammar.functions.subject.intersection(label.functions)
        if is_subject or may_drop_subject[start]:
            return False
        if label.category in grammar.groups.verb_phrase:
            return True
    return False


def _phrases(
    tags: Sequence[str], spans: Sequence[Constituent], start: int
) -> Iterator[tuple[Constituent, str, list[_Child]]]:
    """Yield each phrase's span, category and children. It goes from the right, so finished children are on a stack."""
    words = [_Child(position, parse_label(tag)) for position, tag in enumerate(tags, start)]
    finished: list[_Child] = []
    for span in sorted(spans, key=lambda span: (-span.start, span.end)):
        while words and words[-1].start >= span.start:
            finished.append(words.pop())
        children = []
        while finished and finished[-1].start < span.end:
            children.append(finished.pop())
        for label in map(parse_label, reversed(span.chain)):
            yield span, label.category, children
            children = [_Child(span.start, label)]
        finished += children
