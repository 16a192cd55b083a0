"""Pronoun labels inside the text, as mZPRT has them: ``<我>_S忘了<我的>_Pa伞``."""

import re

from eerecover.io.lines import TextFile
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.turns import Mark, Passage, Turn

# mZPRT has labels whose role is missing or has lost its underscore.
_LABEL = re.compile(r"<([^<>\s]{1,11})>(_(?:Pa|UN|[SOPR])?|(?:Pa|UN|[SO])(?![A-Za-z]))?")


def read_turn(line: str, grammar: Grammar, lexicon: Lexicon) -> Turn:
    """A label with a role but none of the classes, such as ``<这>_O``, is left out. Other angle brackets are text."""
    pieces: list[str] = []
    marks = []
    done = length = 0
    for label in _LABEL.finditer(line):
        word = label[1].translate(lexicon.simplification)
        stem = word.removesuffix(grammar.persons.possessive).removesuffix(grammar.persons.reflexive)
        stem = grammar.spellings.get(stem, stem)
        pronoun = grammar.pronoun_class.get(stem, stem)
        if pronoun in grammar.pronouns or (label[2] or "").startswith("_"):
            pieces.append(line[done : label.start()])
            done, length = label.end(), length + len(pieces[-1])
            if pronoun in grammar.pronouns:
                marks.append(Mark(length, pronoun, word.endswith(grammar.persons.possessive)))
    return Turn("".join(pieces) + line[done:], None, tuple(marks))


def read_inline(file: TextFile, name: str, grammar: Grammar, lexicon: Lexicon) -> list[Passage]:
    """``[doc]`` or a blank line starts a document."""
    documents: list[list[Turn]] = [[]]
    for _, line in file.lines():
        if line.strip() in ("", "[doc]"):
            documents.append([])
        else:
            documents[-1].append(read_turn(line, grammar, lexicon))
    return [Passage(name, turns) for turns in documents if turns]
