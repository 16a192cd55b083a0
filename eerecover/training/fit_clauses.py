"""Training the comma classifier and argument identification."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from eerecover.clauses.commas import comma_features
from eerecover.clauses.srl import argument_candidates, find_predicates
from eerecover.learn.linear import BinaryModel
from eerecover.syntax.sentence import Sentence
from eerecover.training.fit_linear import Dataset, fit_binary
from eerecover.training.instances import Instance

FOLDS = 3
_STRENGTH = 0.5


class ClauseModels(NamedTuple):
    commas: BinaryModel
    arguments: BinaryModel


def fit_clause_models(
    instances: Iterable[Instance], lay_out: Callable[[Instance], Sentence]
) -> tuple[ClauseModels, list[ClauseModels]]:
    """Return the models to keep, and for each fold of documents, models that have not seen it.

    The tagger learns from the latter's decisions, so that it trusts them only as far as they hold on new trees.
    """
    data = [(Dataset(), Dataset()) for _ in range(FOLDS + 1)]
    for instance in instances:
        others = [pair for fold, pair in enumerate(data) if fold != instance.document % FOLDS]
        add_clause_instances(instance, lay_out(instance), others)
    *held_out, whole = (ClauseModels(*(fit_binary(part, _STRENGTH) for part in pair)) for pair in data)
    return whole, held_out


def add_clause_instances(instance: Instance, sentence: Sentence, pairs: Sequence[tuple[Dataset, Dataset]]) -> None:
    """Add a tree's commas to the first of each pair of datasets, and its candidate arguments to the second."""
    answers = instance.answers
    for comma, features in comma_features(sentence, instance.evidence):
        for commas, _ in pairs:
            commas.add(features, comma in answers.sentence_ends, instance.weight)
    for predicate in find_predicates(sentence):
        for node, features in argument_candidates(sentence, predicate):
            label = (sentence.head[predicate], sentence.head[node]) in answers.arguments
            for _, arguments in pairs:
                arguments.add(features, label, instance.weight)
