"""The stage that finds empty elements: the tagger scores the candidates, and the decoder chooses among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from eerecover.doc import Context, Doc, Prediction
from eerecover.empties.chains import find_chains
from eerecover.empties.decode import agreed, decode, in_chains, select
from eerecover.empties.inventory import Inventory, ScoredCandidate
from eerecover.empties.tagger import Tagger


@dataclass(frozen=True)
class EmptyElementStage:
    """Adds to ``Doc.predictions`` the empty elements that the tree lacks, each with its type, index and site."""

    tagger: Tagger

    @property
    def inventory(self) -> Inventory:
        return self.tagger.scanner.inventory

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        docs = [doc for doc in docs if doc.bare_tree is not None]
        scores = [[self.tagger.score(doc, keeps_layers) for keeps_layers in doc.keeps_layers] for doc in docs]
        for doc, scorings in zip(docs, scores, strict=True):
            new = self._decide(doc, scorings, context)
            for prediction in new:
                prediction.site = self.inventory.site(doc.sentence, prediction.candidate)
            doc.gains_phrase = any(_brings_phrase(doc, prediction) for prediction in new)
            if doc.gains_phrase:  # the others wait until the tree has been read with its new phrases
                chains = [chain for chain in find_chains(new) if any(_brings_phrase(doc, link) for link in chain)]
                new = in_chains(new, chains)
            doc.predictions += new

    def _decide(self, doc: Doc, scorings: list[list[ScoredCandidate]], context: Context) -> list[Prediction]:
        """Return the elements to add. Where the parser's habits are in doubt, both decodings must have them."""
        types, min_score = context.options["types"], context.options["min_score"]
        wanted = None if types is None else frozenset(types)
        decodings = []
        for keeps_layers, scored in zip(doc.keeps_layers, scorings, strict=True):
            decoded = decode(doc.sentence, scored, self.inventory.linker(doc, keeps_layers))
            decodings.append(select(doc.sentence, decoded, wanted, min_score))
        return decodings[0] if len(decodings) == 1 else agreed(*decodings)


def _brings_phrase(doc: Doc, prediction: Prediction) -> bool:
    """Return whether the element comes with a layer that is more than a second CP over a CP, or VP over a VP."""
    return prediction.site.layer not in (None, doc.sentence.label[prediction.candidate.parent])
