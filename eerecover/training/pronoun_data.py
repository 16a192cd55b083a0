"""Documents with their dropped pronouns, from labelled text, from trees, and from deleting overt pronouns."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.empties.ctb.candidates import find_candidates
from eerecover.empties.existing import existing_element
from eerecover.io.corpus import GoldDocument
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

_DELETED = 0.35  # the share of overt pronouns that pre-training hides


class Label(NamedTuple):
    """A dropped pronoun after ``position`` words."""

    position: int
    pronoun: str
    possessive: bool = False
    cues: Sequence[str] = ()


class LabelledLine(NamedTuple):
    words: list[str]
    speaker: str | None
    labels: list[Label]


class LabelledDocument(NamedTuple):
    """A document to learn from. Trees teach no positions, since a treebank marks other gaps than running text."""

    lines: list[LabelledLine]
    teaches_positions: bool = True


def count_labels(lessons: Iterable[LabelledDocument]) -> int:
    return sum(len(line.labels) for lesson in lessons for line in lesson.lines)


def from_text(passage: Passage, grammar: Grammar, lexicon: Lexicon) -> LabelledDocument:
    lines = []
    for text, speaker, marks in passage.turns:
        pieces = segment(text, grammar, lexicon, [mark.offset for mark in marks])
        found = [LabelledLine(piece.words, speaker, []) for piece in pieces]
        for offset, pronoun, possessive in marks:
            number, position = locate(pieces, offset)
            found[number].labels.append(Label(position, pronoun, possessive))
        lines += found
    return LabelledDocument(lines)


def labelled_gaps(
    gold: Node, parse: Node | None, grammar: Grammar, lexicon: Lexicon
) -> tuple[Sentence, list[tuple[Candidate, str]]] | None:
    """A gold tree or its parse, with the place and class of each ``*pro*`` that has one. None if it has no words."""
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


def from_trees(document: GoldDocument, grammar: Grammar, lexicon: Lexicon, parsed: bool = False) -> LabelledDocument:
    context, lines = TreeContext(), []
    for number, gold in enumerate(document.gold):
        if found := labelled_gaps(gold, document.parsed[number] if parsed else None, grammar, lexicon):
            sentence, gaps = found
            context.add(sentence)
            labels = [Label(candidate.gap, pronoun, False, context.cues(candidate)) for candidate, pronoun in gaps]
            lines.append(LabelledLine(sentence.words, document.speaker(number), labels))
    return LabelledDocument(lines, teaches_positions=False)


def from_treebank(corpus: Iterable[GoldDocument], grammar: Grammar, lexicon: Lexicon) -> Iterator[LabelledDocument]:
    """Each document that has pronoun labels, and its parses."""
    for document in corpus:
        if count_labels([lesson := from_trees(document, grammar, lexicon)]):
            yield lesson
            if document.parsed:
                yield from_trees(document, grammar, lexicon, parsed=True)


def delete_pronouns(lesson: LabelledDocument, grammar: Grammar, chance: random.Random) -> LabelledDocument:
    """Unlabelled text with some of its overt pronouns turned into labels."""
    lines, classes, particle = [], grammar.pronoun_class, grammar.persons.possessive
    for words, speaker, _ in lesson.lines:
        kept: list[str] = []
        labels: list[Label] = []
        skip = -1
        for position, word in enumerate(words):
            if word in classes and chance.random() < _DELETED:
                possessive = words[position + 1 : position + 2] == [particle]
                labels.append(Label(len(kept), classes[word], possessive))
                skip = position + possessive
            elif position != skip:
                kept.append(word)
        lines.append(LabelledLine(kept, speaker, labels))
    return LabelledDocument(lines)
