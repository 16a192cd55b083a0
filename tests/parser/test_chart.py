"""The chart against a search of every tree, on random scores."""

from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest

from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import PieceScores
from eerecover.encoder.schema import Labels
from eerecover.learn.linear import log_softmax
from eerecover.parser import chart
from eerecover.parser.phrases import Phrases
from eerecover.parser.spans import build_phrases
from eerecover.trees.node import Node

LABELS = Labels(
    ("NN", "VV"),
    ("IP", "NP", "VP"),
    (),
    {"ROOT": ("IP",), "IP": ("NP", "VP"), "NP": ("NN", "NP"), "VP": ("VV", "NP", "IP")},
)
WORDS = 5


class RandomLabels:
    def __init__(self, table):
        self.table = table

    def label_spans(self, fences, starts, ends):
        return self.table[starts, ends]


@pytest.mark.parametrize("seed", range(20))
def test_no_tree_scores_higher(monkeypatch, seed, fast):
    generator = np.random.default_rng(seed)
    tags, spans, labels = (
        generator.uniform(-5, 3, shape).astype("f")
        for shape in ((WORDS, 2), (WORDS + 1,) * 2, (WORDS + 1, WORDS + 1, 3))
    )

    def penalty(parent, child):
        return 0 if child in LABELS.children[parent] else -6

    def word_score(word, tag, parent):
        return log_softmax(tags[word])[LABELS.tags.index(tag)] + penalty(parent, tag)

    def own_score(start, end, label, parent):
        return (
            spans[start, end]
            + chart._SPAN_BONUS
            + log_softmax(labels[start, end])[LABELS.phrases.index(label)]
            + penalty(parent, label)
        )

    @cache
    def best_phrase(start, end, parent):
        def inside(label):
            if end == start + 1:
                return max(word_score(start, tag, label) for tag in LABELS.tags)
            cuts = (cut for count in range(1, end - start) for cut in combinations(range(start + 1, end), count))
            return max(sum(best_child(*part, label) for part in pairwise([start, *cut, end])) for cut in cuts)

        return max(own_score(start, end, label, parent) + inside(label) for label in LABELS.phrases)

    def best_child(start, end, parent):
        words = [word_score(start, tag, parent) for tag in LABELS.tags if end == start + 1]
        return max([best_phrase(start, end, parent), *words])

    def score(node, start, parent):
        if node.word:
            return word_score(start, node.label, parent), start + 1
        total, end = 0, start
        for child in node.children:
            part, end = score(child, end, node.label)
            total += part
        return total + own_score(start, end, node.label, parent), end

    encoder = Encoder(RandomLabels(labels), LABELS, fast.grammar, fast.lexicon)
    monkeypatch.setattr(chart, "_MIN_SPAN_SCORE", -6.0)
    monkeypatch.setattr(chart, "_FLAW", 0.0)  # the search around flaws is not exact
    found = chart.Chart(encoder, Phrases(LABELS), PieceScores(tags, np.zeros((WORDS + 1, 0)), spans, None, None)).best(
        0, WORDS
    )
    [tree] = build_phrases([Node(tag, (), "字") for tag in found.tags], found.spans)
    assert score(tree, 0, "ROOT")[0] == pytest.approx(best_phrase(0, WORDS, "ROOT"), abs=1e-3)
