"""The tagger: for each candidate, the probability that it holds an empty element (Kong & Zhou 4 and 5)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from eerecover.doc import Candidate, Doc
from eerecover.empties.inventory import Inventory, ScoredCandidate
from eerecover.empties.views import VIEWS, Window
from eerecover.empties.window_features import WindowFeatures, filter_features
from eerecover.errors import ModelError
from eerecover.learn.linear import BinaryModel

_OVERRULED = 0.01  # the probability of a candidate whose gap another has taken


@dataclass(frozen=True)
class Scanner:
    """Walks the windows of a view in order. Training and tagging share it, so both see the same features."""

    inventory: Inventory
    view: str
    relations: frozenset[str]  # the dependency relations that features may name
    grammar_features: bool = True  # whether to use the inventory's features beside the paper's

    def windows(self, doc: Doc) -> list[Window]:
        """Return the sentence's windows, each with the candidates that lie in it."""
        return VIEWS[self.view](doc, self.inventory.candidates(doc))

    def scan(
        self, doc: Doc, windows: list[Window], keeps_layers: bool, judge: Callable[[Candidate, list[str]], float]
    ) -> Iterator[ScoredCandidate]:
        """Yield each candidate as ``judge`` scores it. An empty subject found in a clause shows in the clause above."""
        inventory_features = self.inventory.features(doc, keeps_layers)
        with_empty_subject: set[int] = set()
        for window in windows:
            window_features = WindowFeatures(doc.sentence, window, with_empty_subject, self.relations)
            for candidate in window.candidates:
                features = window_features.of_gap(candidate.gap)
                if self.grammar_features:
                    features += inventory_features(candidate)
                probability = judge(candidate, features)
                if probability > 0.5 and candidate.role == "subject":
                    with_empty_subject.add(candidate.parent)
                yield ScoredCandidate(candidate, probability, features)


@dataclass(frozen=True)
class Tagger:
    """A detector for each case of candidate, behind an optional filter of windows that hold no empty element."""

    scanner: Scanner
    detectors: dict[str, BinaryModel]
    clause_filter: BinaryModel | None = None
    filter_threshold: float = 0.0

    def __post_init__(self) -> None:
        missing = set(self.scanner.inventory.cases) - set(self.detectors)
        if missing:
            raise ModelError(f"the tagger has no detector for {min(missing)!r}")

    def score(self, doc: Doc, keeps_layers: bool) -> list[ScoredCandidate]:
        """Return the candidates of the windows that pass the filter, each with its probability."""
        windows = [window for window in self.scanner.windows(doc) if self.passes(doc, window)]
        scored = list(self.scanner.scan(doc, windows, keeps_layers, self._judge))
        return _one_per_gap(scored) if self.scanner.view == "linear" else scored

    def _judge(self, candidate: Candidate, features: list[str]) -> float:
        """Return the probability that the detector of the candidate's case gives it."""
        return self.detectors[candidate.case].probability(features)

    def passes(self, doc: Doc, window: Window) -> bool:
        """Return whether the clause filter lets the window through (Kong & Zhou 5.3).

        With an encoder it keeps each clause that the decoder may require to have a subject: a bare one, and any in our
        own parse.
        """
        if self.clause_filter is None or doc.text is not None or window.is_bound():
            return True
        if doc.evidence is not None and any(candidate.case == "bare" for candidate in window.candidates):
            return True
        features = filter_features(doc, window, self.scanner.relations)
        return self.clause_filter.probability(features) >= self.filter_threshold


def _one_per_gap(scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """Keep one decision a gap, as a line of words allows (Kong & Zhou 4.1). The outermost candidate takes it."""
    taken: set[int] = set()
    kept = []
    for entry in scored:
        if entry.probability <= 0.5:
            kept.append(entry)
        elif entry.candidate.gap in taken:
            kept.append(entry._replace(probability=_OVERRULED))
        else:
            kept.append(entry)
            taken.add(entry.candidate.gap)
    return kept
