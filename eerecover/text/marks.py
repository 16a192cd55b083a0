"""Pronouns that a line has in square brackets already, as from an earlier run: ``[你]吃饭了吗？``."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.pronoun_forms import pronoun_forms

_BRACKETED = re.compile(r"\[([^\[\]\s]{1,4}?)(?:=[^\[\]]+)?\]")  # perhaps with its antecedent


class MarkedLine:
    """A line, taken apart into its ``text`` and the offsets in that text of its ``marks``.

    The model reads ``text``, so a second run finds the same pronouns as the first, each at a mark.
    """

    def __init__(self, line: str, grammar: Grammar, lexicon: Lexicon) -> None:
        self._clause_ends = grammar.persons.clause_ends - {" "}  # a space may only divide words
        self.marks: list[int] = []
        self.pronouns: list[str] = []  # the class of each
        self._starts: list[int] = []  # of the marks, in the line
        self._removed = [0]  # the characters of the first so many marks
        parts = []
        copied = 0
        for found in _BRACKETED.finditer(line):
            word = found[1].translate(lexicon.simplification).removesuffix(grammar.persons.possessive)
            pronoun = pronoun_forms().familiar if word == pronoun_forms().polite else grammar.spellings.get(word, word)
            if pronoun in grammar.overt_pronouns:
                parts.append(line[copied : found.start()])
                copied = found.end()
                self.pronouns.append(pronoun)
                self._starts.append(found.start())
                self.marks.append(found.start() - self._removed[-1])
                self._removed.append(self._removed[-1] + len(found[0]))
        self.text = "".join([*parts, line[copied:]])

    def in_text(self, offset: int) -> int:
        """Return the offset in ``text`` of an offset in the line."""
        marks_before = bisect_left(self._starts, offset)
        if marks_before == 0:
            return offset
        return max(offset - self._removed[marks_before], self.marks[marks_before - 1])  # it may lie inside a mark

    def in_line(self, offset: int) -> int:
        """Return the offset in the line of an offset in ``text``."""
        return offset + self._removed[bisect_right(self.marks, offset)]

    def taken(self, offsets: Sequence[int]) -> set[int]:
        """Return those of these sorted offsets whose pronoun is marked already.

        A mark stands for the nearest one in its clause, since a person may mark a subject after 昨天 where the model
        puts it before.
        """
        if not self.marks:
            return set()
        ends = [place for place, character in enumerate(self.text) if character in self._clause_ends]
        taken = set()
        for mark in self.marks:
            clause = bisect_left(ends, mark)
            after = bisect_left(offsets, mark)
            beside = offsets[max(after - 1, 0) : after + 1]
            distances = [(abs(offset - mark), offset) for offset in beside if bisect_left(ends, offset) == clause]
            if distances:
                _, nearest = min(distances)
                taken.add(nearest)
        return taken
