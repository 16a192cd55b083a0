"""Labelled brackets as evalb counts them, with empty elements removed."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from eerecover.trees.labels import parse_label
from eerecover.trees.node import ROOT_LABELS, Node, is_empty

Bracket = tuple[str, int, int]
_COLLINS = frozenset({",", ":", "``", "''", "."})
# The tags that each custom deletes. evalb's COLLINS.prm does not know PU, so under it Chinese punctuation counts.
PUNCTUATION = {"collins": _COLLINS, "deleted": _COLLINS | {"PU"}}
_EQUAL = {"PRT": "ADVP"}  # labels that evalb counts as one


class Parse(NamedTuple):
    """The tag of each overt word, and each phrase that has one, but for the root."""

    tags: list[str]
    words: list[str]
    brackets: list[Bracket]


def read_parse(tree: Node) -> Parse:
    """Return the tags, words and labelled brackets of a tree.

    >>> read_parse(read_tree("( (IP (NP-SBJ (-NONE- *pro*)) (VP-1 (VV 睡)) (PU 。)))")).brackets
    [('VP', 0, 1), ('IP', 0, 2)]
    """
    tags: list[str] = []
    words: list[str] = []
    brackets: list[Bracket] = []

    def visit(node: Node) -> None:
        if node.word is None:
            start = len(words)
            for child in node.children:
                visit(child)  # noqa: F821
            category = parse_label(node.label).category
            if len(words) > start and category not in ROOT_LABELS:
                brackets.append((category, start, len(words)))
        elif not is_empty(node):
            tags.append(node.label)
            words.append(node.word)

    visit(tree)
    del visit  # it refers to itself, which would leave the tree to the garbage collector
    return Parse(tags, words, brackets)


def scored_brackets(gold: Parse, test: Parse, punctuation: str) -> tuple[list[Bracket], list[Bracket]]:
    """Return the gold and the test brackets that are scored, under one of the customs in ``PUNCTUATION``.

    Unlike in evalb, the gold tags say what is punctuation on both sides, and a failed parse is not left out.
    """
    wanted, found = (_counted_as(parse, gold, punctuation) for parse in (gold, test))
    return [scored for scored, _ in wanted], [scored for scored, _ in found]


def unmatched_brackets(gold: Parse, test: Parse, punctuation: str) -> tuple[list[Bracket], list[Bracket]]:
    """Return the gold and the test brackets that the score counts as wrong, as their trees have them."""
    wanted, found = (_counted_as(parse, gold, punctuation) for parse in (gold, test))

    def unmatched(own: list[tuple[Bracket, Bracket]], other: list[tuple[Bracket, Bracket]]) -> Iterator[Bracket]:
        partners = Counter(scored for scored, _ in other)
        for scored, bracket in own:
            partners[scored] -= 1
            if partners[scored] < 0:
                yield bracket

    return list(unmatched(wanted, found)), list(unmatched(found, wanted))


def _counted_as(parse: Parse, gold: Parse, punctuation: str) -> list[tuple[Bracket, Bracket]]:
    """Return each bracket that counts: as it is scored, and as the tree has it."""
    # Each gap's position once punctuation is deleted.
    positions = [0, *accumulate(tag not in PUNCTUATION[punctuation] for tag in gold.tags)]
    return [
        ((_EQUAL.get(category, category), positions[start], positions[end]), (category, start, end))
        for category, start, end in parse.brackets
        if positions[end] > positions[start]
    ]
