"""Pronoun labels inside the text, as mZPRT has them: ``<我>_S忘了<我的>_Pa伞``."""

import re
from itertools import islice

from eerecover.errors import InputError
from eerecover.io.lines import TextFile
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.turns import Mark, Passage, Turn

DOCUMENT_MARK = "[doc]"
_LOOKED_AT = 1000  # lines, for a file's first label
_SURE_LABEL = re.compile(r"<[^<>\s!-~]{1,11}>_(?:Pa|UN|[SOPR])")
_TAGGED_WORD = re.compile(r"\([A-Z_]+ [^\s()]+\)\)")
# A word in angle brackets, then its role. mZPRT has labels whose role is missing or has lost its underscore.
_LABEL = re.compile(r"<(?P<word>[^<>\s]{1,11})>(?P<role>_(?:Pa|UN|[SOPR])?|(?:Pa|UN|[SO])(?![A-Za-z]))?")


def read_turn(line: str, grammar: Grammar, lexicon: Lexicon) -> Turn:
    """Return a line without its labels, and the pronouns that they mark.

    A label with a role but none of the classes, such as ``<这>_O``, is left out. Other angle brackets are text.
    """
    parts: list[str] = []
    marks = []
    copied = 0  # characters of the line
    offset = 0  # in the text without labels
    for label in _LABEL.finditer(line):
        word = label["word"].translate(lexicon.simplification)
        pronoun = _pronoun_class(word, grammar)
        has_role = (label["role"] or "").startswith("_")
        if pronoun is None and not has_role:
            continue
        parts.append(line[copied : label.start()])
        offset += len(parts[-1])
        copied = label.end()
        if pronoun is not None:
            marks.append(Mark(offset, pronoun, word.endswith(grammar.persons.possessive)))
    return Turn("".join(parts) + line[copied:], None, tuple(marks))


def _pronoun_class(word: str, grammar: Grammar) -> str | None:
    """Return the class of a label's word, such as 你 for 您的, or None if it has none."""
    stem = word.removesuffix(grammar.persons.possessive).removesuffix(grammar.persons.reflexive)
    stem = grammar.spellings.get(stem, stem)
    pronoun = grammar.pronoun_class.get(stem, stem)
    return pronoun if pronoun in grammar.pronouns else None


def is_labelled_text(file: TextFile) -> bool:
    """Return whether a label comes before any tree in a file's first lines."""
    try:
        for _, line in islice(file.lines(), _LOOKED_AT):
            if _TAGGED_WORD.search(line) or _SURE_LABEL.search(line):
                return not _TAGGED_WORD.search(line)
    except InputError:  # the reader of trees has other limits, and its own messages
        pass
    return False


def read_inline(file: TextFile, name: str, grammar: Grammar, lexicon: Lexicon) -> list[Passage]:
    """Return a file's documents, each of which starts at ``[doc]`` or a blank line."""
    documents: list[list[Turn]] = [[]]
    for _, line in file.lines():
        if line.strip() in ("", DOCUMENT_MARK):
            documents.append([])
        else:
            documents[-1].append(read_turn(line, grammar, lexicon))
    return [Passage(name, turns) for turns in documents if turns]
