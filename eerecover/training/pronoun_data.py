"""Documents with their dropped pronouns, from labelled text and from trees."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.empties.ctb.candidates import find_candidates
from eerecover.empties.existing import existing_element
from eerecover.encoder.encoder import Encoder
from eerecover.io.corpus import GoldDocument
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import Encoded
from eerecover.pronouns.places import POSSESSIVE
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.text.segmentation import locate, segment
from eerecover.text.turns import Passage
from eerecover.training.instances import project
from eerecover.trees.empties import separate
from eerecover.trees.inventory import list_empties
from eerecover.trees.node import Node


class PronounLabel(NamedTuple):
    """A dropped pronoun after ``position`` words. ``cues`` are what a tree adds to the words."""

    position: int
    pronoun: str  # "" at a *pro* that has no label: the network reads its own guess there, and learns nothing
    role: str = "subject"
    cues: Sequence[str] = ()
    probabilities: Array | None = None  # by class, if a teacher gave the label

    @property
    def possessive(self) -> bool:
        return self.role == POSSESSIVE


class LabelledLine(NamedTuple):
    """A segmented sentence or turn, with its dropped pronouns."""

    words: list[str]
    speaker: str | None
    labels: list[PronounLabel]
    encoded: Encoded | None = None


class LabelledDocument(NamedTuple):
    """A document to learn from. Trees teach no positions, since a treebank marks other gaps than running text."""

    lines: list[LabelledLine]
    teaches_positions: bool = True


def count_labels(documents: Iterable[LabelledDocument]) -> int:
    """Return the number of dropped pronouns in the documents."""
    return sum(len(line.labels) for document in documents for line in document.lines)


def total_words(documents: Iterable[LabelledDocument]) -> int:
    """Return the number of words in the documents."""
    return sum(len(line.words) for document in documents for line in document.lines)


def from_text(passage: Passage, grammar: Grammar, lexicon: Lexicon) -> LabelledDocument:
    """Return a passage segmented into words, with each mark as a label between two of them."""
    lines = []
    for text, speaker, marks in passage.turns:
        pieces = segment(text, grammar, lexicon, [mark.offset for mark in marks])
        sentences = [LabelledLine(piece.words, speaker, []) for piece in pieces]
        for offset, pronoun, possessive in marks:
            number, position = locate(pieces, offset)
            sentences[number].labels.append(PronounLabel(position, pronoun, POSSESSIVE if possessive else "subject"))
        lines += sentences
    return LabelledDocument(lines)


def labelled_gaps(
    gold: Node, parse: Node | None, grammar: Grammar, lexicon: Lexicon
) -> tuple[Sentence, list[tuple[Candidate, str]]] | None:
    """Return a gold tree or its parse as a sentence, with the place and class of each ``*pro*`` that has a class.

    Return None if the tree has no words.
    """
    bare, placements = separate(gold if parse is None else parse)
    if bare is None:
        return None
    sentence = Sentence(bare, grammar, lexicon)
    if parse is None:
        elements = [existing_element(sentence, site, subtree) for site, subtree in placements]
        pairs = [(element.candidate, element.pronoun) for element in elements]
    else:
        placed = project(sentence, find_candidates(sentence), list_empties(gold))
        pairs = [(candidate, empty.leaf.pronoun) for candidate, empty in placed.items()]
    known = [(candidate, pronoun) for candidate, pronoun in pairs if pronoun and pronoun in grammar.pronouns]
    return sentence, sorted(known, key=lambda pair: pair[0].gap)


def labelled_sentences(
    document: GoldDocument, grammar: Grammar, lexicon: Lexicon, parsed: bool = False
) -> Iterator[tuple[int, Sentence, list[tuple[Candidate, str]]]]:
    """Yield the number and the ``labelled_gaps`` of each gold tree that has words or, if ``parsed``, of its parse."""
    for number, gold in enumerate(document.gold):
        parse = document.parsed[number] if parsed else None
        found = labelled_gaps(gold, parse, grammar, lexicon)
        if found is not None:
            yield number, *found


def from_trees(
    document: GoldDocument, grammar: Grammar, lexicon: Lexicon, parsed: bool = False, encoder: Encoder | None = None
) -> LabelledDocument:
    """Return a document's words and pronouns, with the cues of its gold trees or, if ``parsed``, of their parses."""
    context = TreeContext()
    lines = []
    for number, sentence, gaps in labelled_sentences(document, grammar, lexicon, parsed):
        context.add(sentence)
        labels = [PronounLabel(candidate.gap, pronoun, cues=context.cues(candidate)) for candidate, pronoun in gaps]
        encoded = Encoded(encoder.read(sentence.text).compact_states()) if encoder else None
        lines.append(LabelledLine(sentence.words, document.speaker(number), labels, encoded))
    return LabelledDocument(lines, teaches_positions=False)


def from_treebank(corpus: Iterable[GoldDocument], grammar: Grammar, lexicon: Lexicon) -> Iterator[LabelledDocument]:
    """Yield each document that has pronoun labels, from its gold trees and then from its parses, if it has any."""
    for document in corpus:
        labelled = from_trees(document, grammar, lexicon)
        if count_labels([labelled]):
            yield labelled
            if document.parsed:
                yield from_trees(document, grammar, lexicon, parsed=True)
