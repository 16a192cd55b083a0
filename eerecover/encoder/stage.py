"""The stage that reads the words for itself, whatever brackets the parser gave them."""

from collections.abc import Sequence
from dataclasses import dataclass

from eerecover.doc import Context, Doc
from eerecover.encoder.encoder import Encoder


@dataclass(frozen=True)
class EncoderStage:
    """Sets ``Doc.evidence``, unless parsing has done so."""

    encoder: Encoder

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for doc in docs:
            if doc.evidence is None and doc.words:
                doc.evidence = self.encoder.read(doc.words)
