"""The tagger: one engine for the three views."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from eerecover.clauses.hierarchy import Hierarchy
from eerecover.learn.linear import BinaryModel
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import CASES, Candidate, find_candidates
from eerecover.tagging.grammar_features import GrammarFeatures
from eerecover.tagging.site_features import SiteFeatures
from eerecover.tagging.sites import Sites
from eerecover.tagging.slot_features import Line, filter_features
from eerecover.tagging.views import VIEWS, Window


class Detection(NamedTuple):
    """A candidate with the probability that it holds an empty element, and the features that said so."""

    candidate: Candidate
    probability: float
    features: list[str]


@dataclass(frozen=True)
class Scanner:
    """Walks the windows of a view in order. Training and tagging share it, so both see the same features."""

    view: str
    relations: frozenset[str]  # the dependency relations that features may name
    grammar_features: bool = True
    sites: Sites | None = None  # if the inventory comes from the data

    @property
    def cases(self) -> list[str]:
        return self.sites.cases if self.sites else list(CASES)

    def windows(self, sentence: Sentence, hierarchy: Hierarchy) -> list[Window]:
        candidates = self.sites.candidates(sentence) if self.sites else find_candidates(sentence)
        return VIEWS[self.view](sentence, hierarchy, candidates)

    def scan(
        self,
        sentence: Sentence,
        hierarchy: Hierarchy,
        windows: list[Window],
        keeps_layers: bool,
        judge: Callable[[Candidate, list[str]], float],
    ) -> Iterator[Detection]:
        """Have each candidate judged. What is found in a clause becomes part of its unit in the clause above."""
        describe = SiteFeatures(sentence) if self.sites else GrammarFeatures(sentence, hierarchy, keeps_layers)
        resolved: set[int] = set()
        for window in windows:
            line = Line(sentence, window, resolved, self.relations)
            for candidate in window.candidates:
                features = line.features(candidate.gap)
                if self.grammar_features:
                    features += describe(candidate)
                probability = judge(candidate, features)
                if probability > 0.5 and candidate.role == "subject":
                    resolved.add(candidate.parent)
                yield Detection(candidate, probability, features)


@dataclass(frozen=True)
class Tagger:
    """A detector for each case, behind an optional filter of windows that hold no empty element."""

    scanner: Scanner
    detectors: dict[str, BinaryModel]
    clause_filter: BinaryModel | None = None
    filter_threshold: float = 0.0

    def detect(self, sentence: Sentence, hierarchy: Hierarchy, keeps_layers: bool) -> list[Detection]:
        windows = [window for window in self.scanner.windows(sentence, hierarchy) if self.passes(sentence, window)]
        detections = list(self.scanner.scan(sentence, hierarchy, windows, keeps_layers, self._judge))
        return _one_per_gap(detections) if self.scanner.view == "linear" else detections

    def _judge(self, candidate: Candidate, features: list[str]) -> float:
        return self.detectors[candidate.case].probability(features)

    def passes(self, sentence: Sentence, window: Window) -> bool:
        """Whether the clause filter lets the window through."""
        if self.clause_filter is None or window.is_bound():
            return True
        features = filter_features(sentence, window, self.scanner.relations)
        return self.clause_filter.probability(features) >= self.filter_threshold


def _one_per_gap(detections: list[Detection]) -> list[Detection]:
    """A line of words has one decision a gap (Kong & Zhou 4.1). The outermost candidate takes it."""
    taken: set[int] = set()
    kept = []
    for detection in detections:
        found = detection.probability > 0.5
        kept.append(detection._replace(probability=0.01) if found and detection.candidate.gap in taken else detection)
        if found:
            taken.add(detection.candidate.gap)
    return kept
