"""Training the ZPSNN in torch: cross-entropy over a gap's choices, of which several may be right."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from eerecover.io.corpus import GoldDocument
from eerecover.learn.arithmetic import Tensor
from eerecover.pronouns.resolver.mentions import Problem
from eerecover.pronouns.resolver.resolver import Encoded, Resolver, shapes
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.antecedents import known_gaps
from eerecover.training.optimisation import TorchArithmetic, descend, random_weights, trainable
from eerecover.training.train import Progress, no_progress

_EPOCHS, _BATCH, _RATE, _DROPOUT = 6, 64, 0.004, 0.3
_FEATURE_USES = 5
# The pronoun network is nearly always right on its own training trees. So that the ranker learns how far to trust it,
# this share of the gold pronouns is swapped for another one of the same document, or of any.
_WRONG_PRONOUNS = 0.35


def _examples(
    corpus: Sequence[GoldDocument], grammar: Grammar, lexicon: Lexicon, with_pronouns: bool, chance: random.Random
) -> Iterator[tuple[Problem, str | None, list[bool]]]:
    for document in corpus:
        others = [pronoun for _, _, pronoun, _ in known_gaps(document, grammar, lexicon)]
        for parsed in (False, True) if document.parsed else (False,):
            # Most users name no speakers.
            shown = document._replace(speakers=()) if chance.random() < 0.3 else document
            for mentions, gap, gold, answer in known_gaps(shown, grammar, lexicon, parsed):
                wrong = chance.choice(others if chance.random() < 0.8 else grammar.pronouns)
                pronoun = (wrong if chance.random() < _WRONG_PRONOUNS else gold) if with_pronouns else None
                problem = mentions.problem(gap, pronoun)
                party = answer.party if any(choice.referent == answer.party for choice in problem.choices) else None
                right = [answer.accepts(c.referent) and party in (None, c.referent) for c in problem.choices]
                if any(right):
                    yield problem, pronoun, right


def fit_resolver(
    corpus: Sequence[GoldDocument],
    grammar: Grammar,
    lexicon: Lexicon,
    vectors: WordVectors,
    seed: int,
    with_pronouns: bool = True,
    progress: Progress = no_progress,
) -> Resolver:
    """Train on the documents that have links. There must be some."""
    chance = random.Random(seed)
    problems, pronouns, right = zip(*_examples(corpus, grammar, lexicon, with_pronouns, chance), strict=True)
    uses = Counter(feature for problem in problems for choice in problem.choices for feature in choice.features)
    features = [feature for feature, count in uses.items() if count >= _FEATURE_USES]
    start = Resolver(
        vectors,
        features,
        random_weights(shapes(vectors.matrix.shape[1], len(features)), {"features": 0.0, "local": 0.2}, seed),
    )
    inputs, weights = start.encode(problems, pronouns), trainable(start.weights)
    weights["features"].register_hook(lambda gradient: gradient.index_fill(0, torch.tensor([0]), 0))
    wanted = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in right], batch_first=True)
    orders = [chance.sample(range(len(problems)), len(problems)) for _ in range(_EPOCHS)]
    batches = [order[first : first + _BATCH] for order in orders for first in range(0, len(order), _BATCH)]

    def losses() -> Iterator[tuple[float, Tensor]]:
        for step, rows in enumerate(progress(batches, "antecedents")):
            scores = start.scores(Encoded._make(array[rows] for array in inputs), TorchArithmetic(weights, _DROPOUT))
            loss = scores.logsumexp(dim=1) - scores.masked_fill(~wanted[rows], -1e4).logsumexp(dim=1)
            yield (step + 0.5) / len(batches), loss.mean()

    return Resolver(vectors, features, descend(weights, losses(), _RATE, 0.1, seed))
