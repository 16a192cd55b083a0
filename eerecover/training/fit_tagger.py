"""Training the detectors, the clause filter and the models of kinds."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from eerecover.clauses.hierarchy import Hierarchy
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.syntax.grammar import ROLES
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate
from eerecover.tagging.slot_features import filter_features
from eerecover.tagging.tagger import Scanner, Tagger
from eerecover.training.fit_linear import Dataset, KernelDetector, fit_binary, fit_multiclass
from eerecover.training.instances import Instance, keeps_layers, kind_of, project
from eerecover.training.inventory import link_examples

DETECTOR_STRENGTH = 0.5
KIND_STRENGTH = 0.5
_LEARNT_STRENGTH = 2.0  # of all the models of an inventory that comes from the data, which has many rare cases
_FILTER_LOSS = 0.005  # the share of clauses with an empty element that the filter may drop in training
_CHI_SQUARE = 10.83  # p < 0.001 at one degree of freedom


def related_relations(sentences: Iterable[tuple[Instance, Sentence]]) -> frozenset[str]:
    """The dependency relations whose words stand beside an empty element more or less often than chance (4.1)."""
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


class TaggerData:
    """Collects the instances of one view."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._detectors = {case: Dataset() for case in scanner.cases}
        self._kinds = {role: Dataset() for role in ROLES}
        self._filter, self._links = Dataset(), Dataset()
        self._occupied: list[list[str]] = []

    def add(self, instance: Instance, sentence: Sentence, hierarchy: Hierarchy) -> None:
        scanner = self._scanner
        windows = scanner.windows(sentence, hierarchy)
        gold = project(sentence, [c for window in windows for c in window.candidates], instance.answers.empties)

        def answer(candidate: Candidate, features: list[str]) -> float:
            return candidate in gold

        for candidate, _, features in scanner.scan(
            sentence, hierarchy, windows, keeps_layers(instance, sentence), answer
        ):
            self._detectors[candidate.case].add(features, candidate in gold, instance.weight)
            if candidate in gold and (scanner.sites or candidate.role != "operator"):
                self._kinds[candidate.role].add(features, kind_of(gold[candidate], sentence.grammar), instance.weight)
        for features, right in link_examples(sentence, gold) if scanner.sites else ():
            self._links.add(features, right, instance.weight)
        if scanner.view == "hybrid":
            for window in filter(lambda window: not window.is_bound(), windows):
                features = filter_features(sentence, window, scanner.relations)
                occupied = any(candidate in gold for candidate in window.candidates)
                self._filter.add(features, occupied, instance.weight)
                if occupied:
                    self._occupied.append(features)

    def fit_links(self) -> BinaryModel | None:
        """The ranker of antecedents, if the grammar has no rules for them."""
        return fit_binary(self._links, _LEARNT_STRENGTH) if self._scanner.sites else None

    def fit(self, kernel: bool = False) -> tuple[Tagger, dict[str, LinearModel]]:
        """The tagger, and the model of kinds for each role that the treebank fills."""
        strength, kind_strength = (_LEARNT_STRENGTH,) * 2 if self._scanner.sites else (DETECTOR_STRENGTH, KIND_STRENGTH)
        detectors: dict[str, BinaryModel] = {
            case: KernelDetector(data) if kernel and len(set(data.labels)) > 1 else fit_binary(data, strength)
            for case, data in self._detectors.items()
        }
        kinds = {role: fit_multiclass(data, kind_strength) for role, data in self._kinds.items() if data.labels}
        if not self._occupied:
            return Tagger(self._scanner, detectors), kinds
        clause_filter = fit_binary(self._filter, DETECTOR_STRENGTH)
        scores = np.sort([clause_filter.probability(features) for features in self._occupied])
        threshold = min(float(scores[math.floor(len(scores) * _FILTER_LOSS)]), 0.1)
        return Tagger(self._scanner, detectors, clause_filter, threshold), kinds
