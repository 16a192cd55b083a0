"""Training the detectors, the clause filter and the models of kinds."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from eerecover.doc import Candidate, Doc
from eerecover.empties.tagger import Scanner, Tagger
from eerecover.empties.window_features import filter_features
from eerecover.learn.linear import BinaryModel
from eerecover.syntax.sentence import Sentence
from eerecover.training.fit_linear import Dataset, KernelDetector, fit_binary
from eerecover.training.instances import Instance, keeps_layers, project
from eerecover.training.inventories import InventoryTrainer

_FILTER_STRENGTH = 0.5  # scikit-learn's C
_FILTER_LOSS = 0.005  # the share of clauses with an empty element that the filter may drop in training
_CHI_SQUARE = 10.83  # p < 0.001 at one degree of freedom


def related_relations(sentences: Iterable[tuple[Instance, Sentence]]) -> frozenset[str]:
    """Return the dependency relations whose words stand beside an empty element unusually often or seldom (4.1)."""
    total: Counter[str] = Counter()
    beside: Counter[str] = Counter()
    for instance, sentence in sentences:
        gaps = {empty.gap for empty in instance.answers.empties}
        total.update(sentence.relation)
        beside.update(relation for word, relation in enumerate(sentence.relation) if word in gaps or word + 1 in gaps)
    rate = beside.total() / max(total.total(), 1)
    return frozenset(
        relation
        for relation, count in total.items()
        if (beside[relation] - count * rate) ** 2 > _CHI_SQUARE * count * rate * (1 - rate)
    )


class TaggerTrainer:
    """Collects the training instances of one view, and fits the tagger with its inventory."""

    def __init__(self, scanner: Scanner, inventory: InventoryTrainer) -> None:
        self._scanner = scanner
        self._inventory = inventory
        self.detectors = {case: Dataset() for case in scanner.inventory.cases}
        self.filter = Dataset()
        self.occupied_windows: list[list[str]] = []  # their filter features

    def add(self, instance: Instance, doc: Doc) -> None:
        """Learn from one tree. ``doc`` is its sentence with its commas and clauses."""
        scanner, sentence = self._scanner, doc.sentence
        windows = scanner.windows(doc)
        gold = project(sentence, [c for window in windows for c in window.candidates], instance.answers.empties)

        def answer(candidate: Candidate, features: list[str]) -> float:
            return candidate in gold

        features_of_gold = {}
        for candidate, _, features in scanner.scan(doc, windows, keeps_layers(instance, sentence), answer):
            self.detectors[candidate.case].add(features, candidate in gold, instance.weight)
            if candidate in gold:
                features_of_gold[candidate] = features
        self._inventory.add(sentence, gold, features_of_gold, instance.weight)
        if scanner.view != "hybrid":
            return
        for window in windows:
            if not window.is_bound():
                features = filter_features(doc, window, scanner.relations)
                is_occupied = any(candidate in gold for candidate in window.candidates)
                self.filter.add(features, is_occupied, instance.weight)
                if is_occupied:
                    self.occupied_windows.append(features)

    def fit(self, kernel: bool = False) -> Tagger:
        """Return the trained tagger. With ``kernel``, its detectors are the paper's SVMs."""
        strength = self._inventory.strength
        detectors: dict[str, BinaryModel] = {
            case: KernelDetector(data) if kernel and len(set(data.labels)) > 1 else fit_binary(data, strength)
            for case, data in self.detectors.items()
        }
        scanner = replace(self._scanner, inventory=self._inventory.fit())
        if not self.occupied_windows:
            return Tagger(scanner, detectors)
        clause_filter = fit_binary(self.filter, _FILTER_STRENGTH)
        return Tagger(scanner, detectors, clause_filter, filter_threshold(clause_filter, self.occupied_windows))


def filter_threshold(clause_filter: BinaryModel, occupied_windows: list[list[str]]) -> float:
    """Return the probability under which the filter may drop a window, given the features of those it should keep."""
    scores = np.sort([clause_filter.probability(features) for features in occupied_windows])
    return min(float(scores[math.floor(len(scores) * _FILTER_LOSS)]), 0.1)
