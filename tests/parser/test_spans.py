"""Trees and labelled spans are two views of one thing."""

import random

from disturbed_trees import disturb

from eerecover.parser.spans import build_phrases, spans_of
from eerecover.trees.node import tokens_of


def test_building_undoes_listing(dev):
    chance = random.Random(0)
    for tree in (disturb(tree, chance, 0.2) for document in dev for tree in document.parsed):
        spans = spans_of([tree])
        chance.shuffle(spans)
        assert build_phrases(tokens_of(tree), spans) == [tree]
