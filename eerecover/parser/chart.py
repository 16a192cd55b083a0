"""The chart: the best tree over a run of words, from the encoder's scores of spans, labels and tags.

A tree's score adds up the log odds of its labelled spans and the log probabilities of its tags, less a penalty for each
child that the treebank never has under such a parent, and for each flaw (``flaws.py``). Only spans that the encoder
thinks possible enter the chart.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import PieceScores
from eerecover.learn.linear import Array, log_softmax
from eerecover.parser.flaws import find_flaws
from eerecover.parser.phrases import Chain, Phrases
from eerecover.parser.spans import Constituent
from eerecover.syntax.sentence import ROOT

_MIN_SPAN_SCORE = -6.0
_MAX_SPANS_A_WORD = 6
_CHAINS_A_SPAN = 3
_SPAN_BONUS = 0.5  # a doubtful phrase is worth keeping, since leaving it out flattens the tree
_UNKNOWN_CHAIN = -6.0  # the log probability of a chain of the user's that the encoder has no label for
_FLAW = -8.0
_MIN_SUBJECT_SCORE = -2.0  # of an empty subject, for a clause to do without an overt one
_MAX_SEARCHES = 3
_NOTHING = -1e9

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


class Chart:
    """The search over one piece of a sentence."""

    def __init__(self, encoder: Encoder, phrases: Phrases, scores: PieceScores, prior: Prior = NO_PRIOR) -> None:
        self._encoder = encoder
        self._phrases = phrases
        self._scores = scores
        self._prior = prior
        # By word, category of its parent, and tag.
        self._tag_scores = log_softmax(scores.tags)[:, None, :] + phrases.tag_penalties
        self._options: dict[Range, list[tuple[Chain, float]]] = {}
        self._label_scores: dict[Range, Array] = {}
        # For each category of parent: by start and end, the best row of children; by span, the best single child, and
        # the best row that is more than one phrase.
        size = len(scores.tags) + 1
        self._rows = np.full((size, size, len(phrases.categories)), _NOTHING, dtype=np.float32)
        self._child: dict[int, dict[int, Array]] = {}  # by end, then start
        self._inside: dict[Range, Array] = {}

    def best(self, start: int, end: int, top: Chain | None = None) -> Bracketing:
        """Return the best tree with one phrase over these words. ``top`` fixes the categories of that phrase."""
        self._choose_options(start, end)
        if top:
            self._options[start, end] = [(top, 0.0)]
        for _ in range(_MAX_SEARCHES):
            self._rows.fill(_NOTHING)
            self._fill(start, end)
            bracketing = Bracketing([], [])
            self._trace_phrase(start, end, self._phrases.row(ROOT), bracketing)
            if not self._penalise_flaws(bracketing, start):
                break
        return bracketing

    def _penalise_flaws(self, bracketing: Bracketing, start: int) -> bool:
        """Lower the score of each flawed phrase of a tree, unless it is the user's. Return whether there was one.

        Few trees have a flaw, so searching those again costs less than a chart that keeps track of heads.
        """
        subjects = [kind.startswith("subject") for kind in self._encoder.labels.gaps]
        may_drop = [max(row, default=_NOTHING) > _MIN_SUBJECT_SCORE for row in self._scores.gaps[:, subjects].tolist()]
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
        ranges = sorted({(start, end), *likely, *given})
        labels = log_softmax(self._encoder.label_spans(self._scores, [s for s, _ in ranges], [e for _, e in ranges]))
        by_chain = self._phrases.chain_scores(labels)
        likeliest = np.argsort(-by_chain, axis=1, kind="stable")[:, :_CHAINS_A_SPAN].tolist()
        self._label_scores = dict(zip(ranges, labels, strict=True))
        self._options = {
            span: self._options_of(span, row, numbers)
            for span, row, numbers in zip(ranges, by_chain.tolist(), likeliest, strict=True)
        }

    def _options_of(self, span: Range, by_chain: list[float], likeliest: list[int]) -> list[tuple[Chain, float]]:
        """Return the chains that a span may have, each with its score against the span's being no phrase."""
        scores = {self._phrases.chains[number]: by_chain[number] for number in likeliest}
        given = self._prior.chains.get(span, ())
        if given:
            number = self._phrases.chain_numbers.get(given)
            scores[given] = _UNKNOWN_CHAIN if number is None else max(by_chain[number], 2 * _UNKNOWN_CHAIN)
        span_score = self._scores.spans.item(span) + _SPAN_BONUS
        options = []
        for chain, score in scores.items():
            kept = len(given) if chain == given else len(set(chain).intersection(given))
            options.append((chain, span_score + score + self._prior.weight * (kept - (len(chain) - kept))))
        return options

    def _fill(self, start: int, end: int) -> None:
        """Fill the chart from left to right. Shorter spans that end at a word are done before longer ones."""
        rows, words = self._rows, self._tag_scores.max(axis=2)
        starts_by_end: dict[int, set[int]] = {right: {right - 1} for right in range(start + 1, end + 1)}
        for left, right in self._options:
            starts_by_end[right].add(left)
        for right, lefts in starts_by_end.items():
            rows[right - 1, right] = words[right - 1]
            self._child[right] = {}
            for left in sorted(lefts, reverse=True):
                inside = self._inside[left, right] = rows[left, right].copy()
                child = inside if right == left + 1 else np.full_like(inside, _NOTHING)
                for chain, score in self._options.get((left, right), ()):
                    child = np.maximum(child, self._as_child(chain, score, inside))
                self._child[right][left] = child
                np.maximum(inside, child, out=rows[left, right])
                longer = rows[start:left, right]
                np.maximum(longer, rows[start:left, left] + child, out=longer)

    def _as_child(self, chain: Chain, score: float, inside: Array) -> Array:
        """Return the score of a phrase with all that is under it, for each category of parent."""
        total: Array = self._phrases.penalties(chain[0]) + (score + inside.item(self._phrases.row(chain[-1])))
        return total

    def _trace_phrase(self, start: int, end: int, parent: int, bracketing: Bracketing) -> None:
        """Add the best phrase over a span, and all that is under it."""
        inside = self._inside[start, end]
        chain, _ = max(
            self._options[start, end], key=lambda option: self._as_child(option[0], option[1], inside)[parent]
        )
        labels = self._phrases.with_functions(chain, self._label_scores[start, end], parent)
        bracketing.spans.append(Constituent(start, end, labels))
        row = self._phrases.row(chain[-1])
        if end == start + 1:
            self._trace_word(start, row, bracketing)
            return
        for left, right in reversed(self._children_from_the_right(start, end, row)):
            if right == left + 1 and self._child[right][left][row] <= self._inside[left, right][row]:
                self._trace_word(left, row, bracketing)
            else:
                self._trace_phrase(left, right, row, bracketing)

    def _children_from_the_right(self, start: int, end: int, row: int) -> list[Range]:
        """Return the best division of a span into two or more children."""
        children: list[Range] = []
        while end > start:
            scores = {
                left: child.item(row) + (self._rows.item(start, left, row) if left > start else 0.0)
                for left, child in self._child[end].items()
                if left > start or (left == start and children)
            }
            left = max(scores, key=scores.__getitem__)
            children.append((left, end))
            end = left
        return children

    def _trace_word(self, word: int, parent: int, bracketing: Bracketing) -> None:
        bracketing.tags.append(self._encoder.labels.tags[int(self._tag_scores[word, parent].argmax())])
