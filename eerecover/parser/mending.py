"""Mending: the user's words are parsed again, with a price on each bracket that is removed or added."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import Evidence
from eerecover.parser.chart import Chart, Prior, Range
from eerecover.parser.phrases import Chain, Phrases
from eerecover.parser.shapes import with_one_subject, within_depth
from eerecover.parser.spans import Constituent, build_phrases, categories_of, spans_of
from eerecover.trees.labels import parse_label
from eerecover.trees.node import ROOT_LABELS, Node, tokens_of


class Prices(NamedTuple):
    """What a changed bracket costs, in log odds. They were chosen on the dev parts.

    A tree is first tried at a high price, which a correct tree nearly always withstands. A parser's errors come
    together, so a tree that does not is mended at a lower one.
    """

    trial: float
    mending: float


_WITH_WRONG_TAG = Prices(4.0, 1.0)
_WITH_RIGHT_TAGS = Prices(6.0, 1.0)
_AS_IN_A_TREEBANK = Prices(16.0, 16.0)
_WRONG_TAG = -4.0  # the encoder's log probability under which a tag counts as wrong


class Bracket(NamedTuple):
    """A phrase, by its category and its words."""

    label: str
    start: int
    end: int


class BracketChanges(NamedTuple):
    """What mending did to a tree."""

    removed: list[Bracket]
    added: list[Bracket]


def mend(doc: Doc, evidence: Evidence, encoder: Encoder, phrases: Phrases) -> Node:
    """Return the tree, which has no empty elements, with the brackets that the evidence is sure of.

    Words, tags and the root stay, and so does each label that is still right. A new phrase has function tags only if
    the tree has some.
    """
    tree = doc.tree
    has_root = tree.label in ROOT_LABELS
    given = {(start, end): chain for start, end, chain in spans_of(tree.children if has_root else [tree])}
    spans, prices = dict(given), _prices(doc, evidence)
    for offset, scores in zip(evidence.starts, evidence.pieces, strict=True):
        inside = {
            (start - offset, end - offset): categories_of(chain)
            for (start, end), chain in given.items()
            if offset <= start and end - offset <= len(scores.tags)
        }
        for start, end in _outermost(inside):
            # A part of a sentence keeps its own label, which depends on what lies outside it.
            top = None if end - start == len(doc.words) else inside[start, end]
            old = {span: chain for span, chain in inside.items() if start <= span[0] and span[1] <= end}
            new = Chart(encoder, phrases, scores, Prior(old, prices.trial)).best(start, end, top).spans
            if {(span.start, span.end): categories_of(span.chain) for span in new} == old:
                continue
            if prices.mending != prices.trial:
                new = Chart(encoder, phrases, scores, Prior(old, prices.mending)).best(start, end, top).spans
            for left, right in old:
                del spans[left + offset, right + offset]
            for left, right, chain in new:
                span = left + offset, right + offset
                spans[span] = _with_given_labels(chain, given.get(span, ()), bool(doc.sentence.functions))
    if spans == given:
        return tree
    row = build_phrases(tokens_of(tree), within_depth([Constituent(*span, chain) for span, chain in spans.items()]))
    return with_one_subject(tree._replace(children=tuple(row)) if has_root else row[0], encoder.grammar)


def _prices(doc: Doc, evidence: Evidence) -> Prices:
    """Return the prices for a tree, by the signs of how good its source is.

    Function tags and unary layers come from a treebank, or from a parser that is about as good as ours.
    """
    if doc.sentence.functions or any(doc.keeps_layers):
        return _AS_IN_A_TREEBANK
    return _WITH_WRONG_TAG if evidence.of_worst_tag(doc.sentence.tags) < _WRONG_TAG else _WITH_RIGHT_TAGS


def _outermost(spans: dict[Range, Chain]) -> Iterator[Range]:
    """Yield the spans that lie in no other."""
    done = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            yield start, end
            done = end


def _with_given_labels(chain: Chain, given: Chain, has_functions: bool) -> Chain:
    """Return a chain in which each category that the user's had too is written as it was there.

    >>> _with_given_labels(("CP-APP", "IP"), ("CP", "CP"), has_functions=False)
    ('CP', 'CP', 'IP')
    """
    if categories_of(chain) == categories_of(given):
        return given
    labels: list[str] = []
    for label in chain:
        category = parse_label(label).category
        labels += [old for old in given if parse_label(old).category == category] or [
            label if has_functions else category
        ]
    return tuple(labels)


def changes_between(before: Node, after: Node) -> BracketChanges:
    """Return the brackets that only the first tree has, and those that only the second has.

    >>> changes_between(read_tree("(NP (NN 学习) (NN 汉语))"), read_tree("(VP (NN 学习) (NN 汉语))"))
    BracketChanges(removed=[Bracket(label='NP', start=0, end=2)], added=[Bracket(label='VP', start=0, end=2)])
    """
    old, new = brackets_of(before), brackets_of(after)
    return BracketChanges(list((old - new).elements()), list((new - old).elements()))


def brackets_of(tree: Node) -> Counter[Bracket]:
    """Return the phrases of a tree that has no empty elements, its root aside."""
    return Counter(
        Bracket(parse_label(label).category, start, end)
        for start, end, chain in spans_of([tree])
        for label in chain
        if label not in ROOT_LABELS
    )
