"""The chart: the best tree over a run of words, from the encoder's scores of spans, labels and tags.

A tree's score adds up the log odds of its labelled spans and the log probabilities of its tags, less a penalty for each
child that the treebank never has under such a parent, and for each flaw (``flaws.py``). Only spans that the encoder
thinks possible enter the chart.
"""

import math
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np

from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import PieceScores
from eerecover.learn.linear import Array, log_softmax, softmax
from eerecover.parser.flaws import find_flaws
from eerecover.parser.phrases import Chain, Phrases
from eerecover.parser.spans import Constituent
from eerecover.syntax.sentence import ROOT

_MIN_SPAN_SCORE = -4.0
_MAX_SPANS_A_WORD = 4
_CHAINS_A_SPAN = 3
_CHAIN_MARGIN = 8.0  # in log probability, by which a chain may trail its span's likeliest
_SPAN_BONUS = 0.5  # a doubtful phrase is worth keeping, since leaving it out flattens the tree
_UNKNOWN_CHAIN = -6.0  # the log probability of a chain of the user's that the encoder has no label for
_FLAW = -8.0
_MIN_SUBJECT_SCORE = -2.0  # of an empty subject, for a clause to do without an overt one
_MAX_SEARCHES = 3
_SURE_PHRASE = 4.0  # in log odds
_NO_ROW = (-math.inf, None)

Range = tuple[int, int]


class Prior(NamedTuple):
    """The user's brackets, and what it costs to remove one of them or to add another."""

    chains: Mapping[Range, Chain]
    weight: float


NO_PRIOR = Prior({}, 0.0)


class Bracketing(NamedTuple):
    """A tree, as the tag of each word and its spans. Their labels have function tags."""

    tags: list[str]
    spans: list[Constituent]


class _Analysis(NamedTuple):
    """A word or a phrase, with the best analysis of all that is under it."""

    start: int
    end: int
    score: float
    by_parent: list[float]  # what it adds under each category of parent
    chain: Chain = ()  # a word has none
    children: "_Row" = None


_Row = tuple[_Analysis, "_Row"] | None  # a row of sisters: the last, and the row before it


class Chart:
    """The search over one piece of a sentence."""

    def __init__(self, encoder: Encoder, phrases: Phrases, scores: PieceScores, prior: Prior = NO_PRIOR) -> None:
        self._encoder = encoder
        self._phrases = phrases
        self._scores = scores
        self._prior = prior
        by_tag = log_softmax(scores.tags)[:, None, :] + phrases.tag_penalties  # by word, category of parent, and tag
        self._best_tags = by_tag.argmax(axis=2)
        self._word_scores: list[list[float]] = by_tag.max(axis=2).tolist()
        self._options: dict[Range, list[tuple[Chain, float]]] = {}
        self._label_shares: dict[Range, Array] = {}

    def best(self, start: int, end: int, top: Chain | None = None) -> Bracketing:
        """Return the best tree with one phrase over these words. ``top`` fixes the categories of that phrase."""
        self._choose_options(start, end)
        if top:
            self._options[start, end] = [(top, 0.0)]
        root = self._phrases.row(ROOT)
        for _ in range(_MAX_SEARCHES):
            bracketing = Bracketing([], [])
            best = max(self._fill(start, end), key=lambda phrase: phrase.score + phrase.by_parent[root])
            self._trace(best, root, bracketing)
            if not self._penalise_flaws(bracketing, start):
                break
        return bracketing

    def _penalise_flaws(self, bracketing: Bracketing, start: int) -> bool:
        """Lower the score of each flawed phrase of a tree, unless it is the user's. Return whether there was one.

        Few trees have a flaw, so searching those again costs less than a chart that keeps track of heads.
        """
        subject_scores = self._scores.gaps[:, self._phrases.subject_gaps]
        may_drop = (subject_scores.max(axis=1, initial=-np.inf) > _MIN_SUBJECT_SCORE).tolist()
        found = False
        for left, right, category in find_flaws(*bracketing, start, may_drop, self._encoder.grammar):
            if category not in self._prior.chains.get((left, right), ()):
                options = self._options[left, right]
                options[:] = [(chain, score + _FLAW * (category in chain)) for chain, score in options]
                found = True
        return found

    def _choose_options(self, start: int, end: int) -> None:
        """Set the spans that enter the chart, each with its likeliest chains of categories and their scores."""
        spans = self._scores.spans[start : end + 1, start : end + 1]
        starts, ends = np.nonzero(np.triu(spans > _MIN_SPAN_SCORE, 1))
        kept = np.argsort(-spans[starts, ends], kind="stable")[: _MAX_SPANS_A_WORD * (end - start)]
        likely = zip((starts[kept] + start).tolist(), (ends[kept] + start).tolist(), strict=True)
        given = (span for span in self._prior.chains if start <= span[0] and span[1] <= end)
        ranges = sorted({(start, end), *likely, *given}, key=lambda span: (-span[0], span[1]))
        labels = softmax(self._encoder.label_spans(self._scores, [s for s, _ in ranges], [e for _, e in ranges]))
        by_chain = self._phrases.chain_scores(labels)
        likeliest = np.argsort(-by_chain, axis=1, kind="stable")[:, :_CHAINS_A_SPAN]
        scored = zip(likeliest.tolist(), np.take_along_axis(by_chain, likeliest, 1).tolist(), strict=True)
        self._label_shares = dict(zip(ranges, labels, strict=True))
        self._options = {}
        for row, (span, (numbers, scores)) in enumerate(zip(ranges, scored, strict=True)):
            own, lowest = self._scores.spans.item(span) + _SPAN_BONUS, scores[0] - _CHAIN_MARGIN
            chains = {
                self._phrases.chains[n]: score for n, score in zip(numbers, scores, strict=True) if score > lowest
            }
            if self._prior.chains or self._prior.weight:
                chains = self._with_prior(chains, self._prior.chains.get(span, ()), by_chain[row])
            self._options[span] = [(chain, own + score) for chain, score in chains.items()]

    def _with_prior(self, chains: dict[Chain, float], given: Chain, by_chain: Array) -> dict[Chain, float]:
        """Return a span's chains with the user's own, each with the price of the brackets that it keeps and adds."""
        if given:
            number = self._phrases.chain_numbers.get(given)
            chains[given] = _UNKNOWN_CHAIN if number is None else max(by_chain.item(number), 2 * _UNKNOWN_CHAIN)
        priced = {}
        for chain, score in chains.items():
            kept = len(given) if chain == given else len(set(chain).intersection(given))
            priced[chain] = score + self._prior.weight * (kept - (len(chain) - kept))
        return priced

    def _fill(self, start: int, end: int) -> list[_Analysis]:
        """Return the best phrase with each chain over all the words.

        Spans are done from the last start to the first, and shorter ones first. So when a span's turn comes, all that
        is done and ends inside it could be its child. A sure phrase hides all that is under it from larger spans.
        """
        by_end = {word + 1: [_Analysis(word, word + 1, 0.0, self._word_scores[word])] for word in range(start, end)}
        phrases: list[_Analysis] = []
        for left, spans in groupby(self._options.items(), key=lambda item: item[0][0]):
            rows: dict[int, list[tuple[float, _Row]]] = {}  # by parent and length, the best row that starts here
            for (_, right), options in spans:
                if not by_end[right]:  # it ends inside a sure phrase
                    continue
                phrases = []
                for chain, score in options:
                    parent = self._phrases.row(chain[-1])
                    shorter = rows.setdefault(parent, [(0.0, None)])
                    for stop in range(left + len(shorter), right):
                        shorter.append(_best_row(by_end[stop], shorter, left, parent) if by_end[stop] else _NO_ROW)
                    inside, children = _best_row(by_end[right], shorter, left, parent)
                    phrases.append(
                        _Analysis(left, right, score + inside, self._phrases.penalties(chain[0]), chain, children)
                    )
                if options[0][1] > _SURE_PHRASE:
                    by_end |= {stop: [] for stop in range(left + 1, right + 1)}
                by_end[right] += phrases
        return phrases

    def _trace(self, node: _Analysis, parent: int, bracketing: Bracketing) -> None:
        """Add a word, or a phrase and all that is under it."""
        if not node.chain:
            bracketing.tags.append(self._encoder.labels.tags[self._best_tags.item(node.start, parent)])
            return
        labels = self._phrases.with_functions(node.chain, self._label_shares[node.start, node.end], parent)
        bracketing.spans.append(Constituent(node.start, node.end, labels))
        children, row = [], node.children
        while row:
            child, row = row
            children.append(child)
        own = self._phrases.row(node.chain[-1])
        for child in reversed(children):
            self._trace(child, own, bracketing)


def _best_row(lasts: list[_Analysis], shorter: list[tuple[float, _Row]], left: int, parent: int) -> tuple[float, _Row]:
    """Return the best row that ends in one of ``lasts``, given the best rows of each shorter length from ``left``."""
    best, chosen = -math.inf, lasts[0]
    for last in lasts:
        total = shorter[last.start - left][0] + last.score + last.by_parent[parent]
        if total > best:
            best, chosen = total, last
    return best, (chosen, shorter[chosen.start - left][1])
