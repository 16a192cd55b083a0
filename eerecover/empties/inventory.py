"""What the tagger and the decoder need to know about a treebank's empty elements.

There are two inventories: ``ctb`` follows the Chinese Treebank's guidelines, and ``learnt`` reads its knowledge off any
treebank. A model has one of them, which is chosen when it is loaded or trained.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from eerecover.doc import Candidate, Doc, Prediction
from eerecover.learn.linear import LinearModel
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site

FeatureExtractor = Callable[[Candidate], list[str]]


class ScoredCandidate(NamedTuple):
    """A candidate with the probability that it holds an empty element, and the features that said so."""

    candidate: Candidate
    probability: float
    features: list[str]


class Linker(Protocol):
    """The decoder's guide to one sentence. Its methods are called in this order."""

    def legal_candidates(self, scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
        """Return the candidates at which an element would leave the tree legal."""

    def bind_operators(self, scored: list[ScoredCandidate]) -> list[Prediction]:
        """Return the elements that operators bring, each trace co-indexed with its operator."""

    def is_plausible(self, scored: ScoredCandidate) -> bool:
        """Return whether the candidate is worth weighing for any other element."""

    def alternatives(self, rivals: list[ScoredCandidate]) -> list[Prediction]:
        """Return the elements that could fill one role of one phrase, likeliest first; none if it is probably empty."""

    def link(self, bound: list[Prediction], alternatives: list[list[Prediction]]) -> list[Prediction]:
        """Choose among each role's alternatives, and co-index them. Return what the tree does not have already."""


class Inventory(Protocol):
    """The candidates, features and linker of one kind of treebank."""

    @property
    def cases(self) -> Sequence[str]:
        """The kinds of candidate. Each has a detector of its own."""

    @property
    def types(self) -> Sequence[str]:
        """The leaves that can be inserted, such as ``*pro*``."""

    @property
    def kinds(self) -> Mapping[str, LinearModel]:
        """For each role, the classifier of an element's kind, which is its wrapper and its type."""

    def candidates(self, doc: Doc) -> list[Candidate]:
        """Return every place where the sentence could have an empty element."""

    def features(self, doc: Doc, keeps_layers: bool) -> FeatureExtractor:
        """Return the function that describes this sentence's candidates."""

    def linker(self, doc: Doc, keeps_layers: bool) -> Linker:
        """Return the linker for this sentence, which knows the empty elements that it has so far."""

    def site(self, sentence: Sentence, candidate: Candidate) -> Site:
        """Return where an element at the candidate goes in the user's tree."""
