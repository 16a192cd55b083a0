"""A tree as labelled spans of words, and back. The two functions are inverses."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from eerecover.trees.labels import parse_label
from eerecover.trees.node import Node


class Constituent(NamedTuple):
    """The words from ``start`` up to ``end``, with the labels of the phrases over just them, outermost first."""

    start: int
    end: int
    chain: tuple[str, ...]


def spans_of(nodes: Sequence[Node]) -> list[Constituent]:
    """Return the spans of the phrases in a row of subtrees that have no empty elements, children before parents.

    >>> spans_of([read_tree("(IP (VP (VV 钓) (NP (NN 鱼))))")])
    [Constituent(start=1, end=2, chain=('NP',)), Constituent(start=0, end=2, chain=('IP', 'VP'))]
    """
    spans: list[Constituent] = []
    position = 0
    for node in nodes:
        position = _add_spans(node, position, spans)
    return spans


def _add_spans(node: Node, start: int, spans: list[Constituent]) -> int:
    """Add the spans of a subtree that starts at this word, and return its end."""
    if node.word is not None:
        return start + 1
    chain = [node.label]
    while len(node.children) == 1 and node.children[0].word is None:
        node = node.children[0]
        chain.append(node.label)
    end = start
    for child in node.children:
        end = _add_spans(child, end, spans)
    spans.append(Constituent(start, end, tuple(chain)))
    return end


def build_phrases(leaves: Sequence[Node], spans: Iterable[Constituent]) -> list[Node]:
    """Return the row of subtrees that has these leaves and spans. No two spans may cross.

    >>> leaves = [Node("VV", word="钓"), Node("NN", word="鱼")]
    >>> write_tree(*build_phrases(leaves, [Constituent(0, 2, ("IP", "VP")), Constituent(1, 2, ("NP",))]))
    '(IP (VP (VV 钓) (NP (NN 鱼))))'
    """
    built: list[Node] = []
    starts: list[int] = []  # the first word of each subtree in ``built``
    done = 0
    for start, end, chain in sorted(spans, key=lambda span: (span.end, -span.start)):
        built += leaves[done:end]
        starts += range(done, end)
        done = end
        first = len(starts)
        while first and starts[first - 1] >= start:
            first -= 1
        children = tuple(built[first:])
        for label in reversed(chain):
            children = (Node(label, children),)
        built[first:], starts[first:] = children, [start] * len(children)
    return [*built, *leaves[done:]]


def categories_of(chain: Iterable[str]) -> tuple[str, ...]:
    """Return a chain without its function tags and indices, and with each run of one category as one.

    >>> categories_of(["CP-APP", "CP", "IP-1"])
    ('CP', 'IP')
    """
    return tuple(category for category, _ in groupby(parse_label(label).category for label in chain))
