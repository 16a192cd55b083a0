"""CTB's inventory, as the tagger and the decoder use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from eerecover.doc import Candidate, Doc
from eerecover.empties.ctb.candidates import CASES, find_candidates, site_of
from eerecover.empties.ctb.features.extractor import ConstructionFeatures
from eerecover.empties.ctb.linker import CtbLinker
from eerecover.empties.inventory import FeatureExtractor, Linker
from eerecover.learn.linear import LinearModel
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site
from eerecover.trees.labels import TYPES


@dataclass(frozen=True)
class CtbInventory:
    """An ``Inventory`` whose places and links follow the guidelines. Only the kinds are trained."""

    kinds: Mapping[str, LinearModel] = field(default_factory=dict)
    # For a clause with nothing before its VP that could be the subject, in trees that keep their unary layers.
    min_subject_probability: float = 0.5
    cases: Sequence[str] = tuple(CASES)
    types: Sequence[str] = TYPES

    def candidates(self, doc: Doc) -> list[Candidate]:
        return find_candidates(doc.sentence, doc.evidence)

    def features(self, doc: Doc, keeps_layers: bool) -> FeatureExtractor:
        return ConstructionFeatures(doc, keeps_layers)

    def linker(self, doc: Doc, keeps_layers: bool) -> Linker:
        return CtbLinker(doc, self.kinds, self.min_subject_probability if keeps_layers else 0.5)

    def site(self, sentence: Sentence, candidate: Candidate) -> Site:
        return site_of(sentence, candidate)
