"""What an encoder that has not seen a training tree makes of its words: evidence, a parse, and a mended parse."""

from eerecover.doc import Context, Doc
from eerecover.empties.layout import lay_out
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import Evidence
from eerecover.io.reader import UNPARSED, RawSentence
from eerecover.io.writer import unescape
from eerecover.parser.mending import mend
from eerecover.parser.stages import ParseStage, phrases_of
from eerecover.syntax.lexicon import Lexicon
from eerecover.trees.node import Node


def own_parse(words: list[str], encoder: Encoder) -> Doc:
    """Return the encoder's own tree over these words, with its evidence."""
    text = " ".join("_".join(unescape(word).split()) for word in words)
    doc = Doc(UNPARSED, text=RawSentence(text, line=1, start=0, segmented=True))
    ParseStage(encoder).annotate([doc], Context())
    return doc


def mended_parse(tree: Node, evidence: Evidence, encoder: Encoder, lexicon: Lexicon) -> Node:
    """Return another parser's tree as ``--mend`` would leave it."""
    doc = Doc(tree)
    lay_out(doc, encoder.grammar, lexicon)
    return mend(doc, evidence, encoder, phrases_of(encoder))
