"""Training the ZPSNN in torch: cross-entropy over a gap's choices, of which several may be right."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from eerecover.encoder.encoder import Encoder
from eerecover.io.corpus import GoldDocument
from eerecover.learn.arithmetic import MASKED, Tensor
from eerecover.pronouns.resolver.problem import Problem
from eerecover.pronouns.resolver.resolver import EncodedProblems, Resolver, shapes
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.antecedents import Answer, known_gaps
from eerecover.training.optimisation import TorchArithmetic, freeze_padding_row, minimise, random_weights, trainable
from eerecover.training.progress import Progress, no_progress

_EPOCHS = 6
_BATCH_SIZE = 64
_LEARNING_RATE = 0.004
_ADAPTING_RATE = 0.0005
_WEIGHT_DECAY = 0.1
_DROPOUT = 0.3
_MIN_FEATURE_USES = 5
_DEVIATIONS = {"features": 0.0, "local": 0.2}  # the standard deviations of the first weights
_HIDDEN_SPEAKERS_SHARE = 0.3  # of the documents, since most users name no speakers
# The pronoun network is nearly always right on its own training trees. So that the ranker learns how far to trust it,
# this share of the gold pronouns is swapped for another one, most often from the same document.
_WRONG_PRONOUN_SHARE = 0.35
_SAME_DOCUMENT_SHARE = 0.8


def fit_resolver(
    corpus: Sequence[GoldDocument],
    grammar: Grammar,
    lexicon: Lexicon,
    vectors: WordVectors,
    seed: int,
    with_pronouns: bool = True,
    progress: Progress = no_progress,
    encoder: Encoder | None = None,
    start: Resolver | None = None,
) -> Resolver:
    """Train a resolver on the documents that have links. There must be some. It reads the ``encoder``, if any.

    Given a ``start``, it goes on gently from that one's weights.
    """
    rng = random.Random(seed)
    examples = _examples(corpus, grammar, lexicon, with_pronouns, rng, encoder)
    problems, pronouns, right_choices = zip(*examples, strict=True)
    untrained = start or _new_resolver(problems, vectors, seed)
    inputs = untrained.encode(problems, pronouns)
    is_right = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in right_choices], batch_first=True)
    weights = trainable(untrained.weights)
    freeze_padding_row(weights["features"])
    batches = []
    for _ in range(_EPOCHS):
        order = rng.sample(range(len(problems)), len(problems))
        batches += [order[start : start + _BATCH_SIZE] for start in range(0, len(order), _BATCH_SIZE)]

    def losses() -> Iterator[tuple[float, Tensor]]:
        for step, rows in enumerate(progress(batches, "antecedents")):
            batch = EncodedProblems._make(array[rows] for array in inputs)
            scores = untrained.scores(batch, TorchArithmetic(weights, _DROPOUT))
            # Minus the log of the probability of all the right choices together.
            loss = scores.logsumexp(dim=1) - scores.masked_fill(~is_right[rows], MASKED).logsumexp(dim=1)
            yield (step + 0.5) / len(batches), loss.mean()

    rate = _ADAPTING_RATE if start else _LEARNING_RATE
    return Resolver(vectors, untrained.features, minimise(weights, losses(), rate, _WEIGHT_DECAY, seed))


def _new_resolver(problems: Sequence[Problem], vectors: WordVectors, seed: int) -> Resolver:
    """Return a resolver with random weights, for the features that the problems have often enough."""
    state_width = 0 if problems[0].states is None else len(problems[0].states) // 2
    uses = Counter(feature for problem in problems for choice in problem.choices for feature in choice.features)
    features = [feature for feature, count in uses.items() if count >= _MIN_FEATURE_USES]
    weights = random_weights(shapes(vectors.matrix.shape[1], len(features), state_width), _DEVIATIONS, seed)
    return Resolver(vectors, features, weights)


def _examples(
    corpus: Sequence[GoldDocument],
    grammar: Grammar,
    lexicon: Lexicon,
    with_pronouns: bool,
    rng: random.Random,
    encoder: Encoder | None,
) -> Iterator[tuple[Problem, str | None, list[bool]]]:
    """Yield each problem that has a right choice, with the pronoun to show and whether each choice is right."""
    for document in corpus:
        document_pronouns = [pronoun for _, _, pronoun, _ in known_gaps(document, grammar, lexicon)]
        for parsed in (False, True) if document.parsed else (False,):
            shown = document._replace(speakers=()) if rng.random() < _HIDDEN_SPEAKERS_SHARE else document
            for mentions, candidate, gold, answer in known_gaps(shown, grammar, lexicon, parsed, encoder):
                wrong = rng.choice(document_pronouns if rng.random() < _SAME_DOCUMENT_SHARE else grammar.pronouns)
                pronoun = None
                if with_pronouns:
                    pronoun = wrong if rng.random() < _WRONG_PRONOUN_SHARE else gold
                problem = mentions.problem(candidate, pronoun)
                is_right = _right_choices(problem, answer)
                if any(is_right):
                    yield problem, pronoun, is_right


def _right_choices(problem: Problem, answer: Answer) -> list[bool]:
    """Return whether each choice is right. Where the answer's party is a choice, no phrase is."""
    is_party = [choice.referent == answer.party for choice in problem.choices]
    if any(is_party):
        return is_party
    return [answer.accepts(choice.referent) for choice in problem.choices]
