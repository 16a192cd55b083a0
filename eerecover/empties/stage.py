"""The stage that finds empty elements: the tagger scores the candidates, and the decoder chooses among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eerecover.doc import Context, Doc, Prediction
from eerecover.empties.chains import find_chains
from eerecover.empties.decode import agreed, decode, in_chains, select
from eerecover.empties.inventory import Inventory, ScoredCandidate
from eerecover.empties.tagger import Tagger
from eerecover.encoder.trust import looks_sound


class _Scoring(NamedTuple):
    """A tagger's scores for one tree, with that tagger's inventory, which is to type and link them."""

    candidates: list[ScoredCandidate]
    inventory: Inventory


@dataclass(frozen=True)
class EmptyElementStage:
    """Adds to ``Doc.predictions`` the empty elements that the tree lacks, each with its type, index and site."""

    tagger: Tagger
    for_sound_trees: Tagger | None = None  # with an encoder: one that leans less on it, and more on the brackets

    @property
    def inventory(self) -> Inventory:
        return self.tagger.scanner.inventory

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        docs = [doc for doc in docs if doc.bare_tree is not None]
        scores = [[self._score(doc, keeps_layers) for keeps_layers in doc.keeps_layers] for doc in docs]
        for doc, scorings in zip(docs, scores, strict=True):
            new = self._decide(doc, scorings, context)
            for prediction in new:
                prediction.site = self.inventory.site(doc.sentence, prediction.candidate)
            doc.gains_phrase = doc.has_proposals or any(_brings_phrase(doc, prediction) for prediction in new)
            if doc.gains_phrase:  # the others wait until the tree has been read with its new phrases
                chains = [chain for chain in find_chains(new) if any(_brings_phrase(doc, link) for link in chain)]
                new = in_chains(new, chains)
            doc.predictions += new

    def _score(self, doc: Doc, keeps_layers: bool) -> _Scoring:
        tagger = self._tagger_for(doc, keeps_layers)
        return _Scoring(tagger.score(doc, keeps_layers), tagger.scanner.inventory)

    def _tagger_for(self, doc: Doc, keeps_layers: bool) -> Tagger:
        if self.for_sound_trees is None or doc.evidence is None or doc.has_proposals:
            return self.tagger
        return self.for_sound_trees if looks_sound(doc.sentence, doc.evidence, keeps_layers) else self.tagger

    def _decide(self, doc: Doc, scorings: list[_Scoring], context: Context) -> list[Prediction]:
        """Return the elements to add. Where the parser's habits are in doubt, both decodings must have them."""
        types, min_score = context.options["types"], context.options["min_score"]
        wanted = None if types is None else frozenset(types)
        decodings = []
        for keeps_layers, (scored, inventory) in zip(doc.keeps_layers, scorings, strict=True):
            decoded = decode(doc.sentence, scored, inventory.linker(doc, keeps_layers))
            decodings.append(select(doc.sentence, decoded, wanted, min_score))
        return decodings[0] if len(decodings) == 1 else agreed(*decodings)


def _brings_phrase(doc: Doc, prediction: Prediction) -> bool:
    """Return whether the element needs a proposed phrase, or a layer that is more than a second CP or VP."""
    sentence, candidate = doc.sentence, prediction.candidate
    if sentence.is_proposed(candidate.parent) and candidate.role in ("subject", "operator"):
        return True
    return prediction.site.layer not in (None, sentence.label[candidate.parent])
