"""The two stages that make brackets: one parses raw text, and the other mends another parser's tree."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from eerecover.doc import Context, Doc
from eerecover.empties.layout import lay_out
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import Evidence
from eerecover.io.reader import RawSentence
from eerecover.parser.chart import Chart
from eerecover.parser.mending import mend
from eerecover.parser.phrases import Phrases
from eerecover.parser.shapes import join_pieces, with_one_subject, with_tagged_subjects, within_depth
from eerecover.parser.spans import build_phrases
from eerecover.parser.words import ParsedPiece, read_in_pieces
from eerecover.syntax.language import is_foreign
from eerecover.syntax.sentence import ROOT
from eerecover.trees.empties import strip
from eerecover.trees.node import EMPTY_TAG, Node

_PHRASES: WeakKeyDictionary[Encoder, Phrases] = WeakKeyDictionary()


def phrases_of(encoder: Encoder) -> Phrases:
    """Return the chart's tables for an encoder, which are built once."""
    if encoder not in _PHRASES:
        _PHRASES[encoder] = Phrases(encoder.labels)
    return _PHRASES[encoder]


class ParseStage:
    """Sets the ``tree``, ``offsets`` and ``evidence`` of each ``Doc`` that has only its text."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._phrases = phrases_of(encoder)

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        # All are read before any is parsed, which keeps the encoder's weights in the processor's cache.
        read = [(doc, doc.text, list(read_in_pieces(doc.text, self._encoder))) for doc in docs if doc.text is not None]
        for doc, sentence, pieces in read:
            self._parse(doc, sentence, pieces)

    def _parse(self, doc: Doc, sentence: RawSentence, pieces: list[ParsedPiece]) -> None:
        grammar = self._encoder.grammar
        trees = [self._tree_of(piece, sentence.text) for piece in pieces]
        doc.tree = Node(ROOT, (with_tagged_subjects(with_one_subject(join_pieces(trees, grammar), grammar), grammar),))
        doc.pauses = frozenset(sentence.start + start for p in pieces for start, end in p.offsets if start == end)
        pieces = [piece.without_spaces() for piece in pieces]
        doc.offsets = [(sentence.start + start, sentence.start + end) for p in pieces for start, end in p.offsets]
        doc.evidence = Evidence([piece.scores for piece in pieces], self._encoder.labels)

    def _tree_of(self, piece: ParsedPiece, text: str) -> Node:
        """Return the best tree of one piece. A space that was read as a comma leaves no word in it."""
        tags, spans = Chart(self._encoder, self._phrases, piece.scores).best(0, len(piece.offsets))
        words = [text[start:end] for start, end in piece.offsets]
        leaves = [Node(tag if word else EMPTY_TAG, (), word) for tag, word in zip(tags, words, strict=True)]
        [tree] = build_phrases(leaves, within_depth(spans))
        return tree if all(words) else strip(tree, keep_function_tags=True, collapse=True)


class MendStage:
    """Under the option ``mend``, changes the brackets that the text speaks against, and sets ``Doc.mending``.

    A tree that has empty elements or indices is somebody's finished work, and stays as it is.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._phrases = phrases_of(encoder)

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        if not context.options["mend"]:
            return
        for doc in docs:
            sentence = doc.sentence
            if doc.evidence is None or doc.text is not None or is_foreign(doc.words, sentence.grammar):
                continue
            if doc.predictions or sentence.indices - {None}:
                continue
            mended = mend(doc, doc.evidence, self._encoder, self._phrases)
            if mended != doc.tree:
                doc.mending = doc.tree, mended
                doc.tree = mended
                lay_out(doc, sentence.grammar, sentence.lexicon)
