"""An inventory that was read off a treebank, as the tagger and the decoder use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eerecover.doc import Candidate, Doc
from eerecover.empties.inventory import FeatureExtractor, Linker
from eerecover.empties.learnt.candidates import CandidatePatterns, site_of
from eerecover.empties.learnt.features.extractor import PhraseFeatures
from eerecover.empties.learnt.linker import LearntLinker, read_kind
from eerecover.learn.linear import BinaryModel, LinearModel, constant_model
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site
from eerecover.trees.node import tokens_of


@dataclass(frozen=True)
class LearntInventory:
    """An ``Inventory`` whose places, kinds and links all come from training."""

    patterns: CandidatePatterns
    kinds: Mapping[str, LinearModel] = field(default_factory=dict)
    ranker: BinaryModel = field(default_factory=lambda: constant_model(False))  # of an element's possible antecedents
    types: Sequence[str] = field(init=False)

    def __post_init__(self) -> None:
        subtrees = [read_kind(kind).subtree for classifier in self.kinds.values() for kind in classifier.labels]
        types = {leaf.word or "" for subtree in subtrees for leaf in tokens_of(subtree)}
        object.__setattr__(self, "types", sorted(types))

    @property
    def cases(self) -> Sequence[str]:
        return self.patterns.cases

    def candidates(self, doc: Doc) -> list[Candidate]:
        return self.patterns.candidates(doc.sentence)

    def features(self, doc: Doc, keeps_layers: bool) -> FeatureExtractor:
        return PhraseFeatures(doc.sentence)

    def linker(self, doc: Doc, keeps_layers: bool) -> Linker:
        return LearntLinker(doc, self.kinds, self.ranker)

    def site(self, sentence: Sentence, candidate: Candidate) -> Site:
        return site_of(sentence, candidate)
