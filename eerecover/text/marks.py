"""Pronouns that a line has in square brackets already, as from an earlier run: ``[你]吃饭了吗？``."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon

_BRACKETED = re.compile(r"\[([^\[\]\s]{1,4})\]")


class MarkedLine:
    """``text`` is the line without its marked pronouns, and ``marks`` has their offsets in that text.

    The model reads ``text``, so a second run finds the same pronouns as the first, each at a mark.
    """

    def __init__(self, line: str, grammar: Grammar, lexicon: Lexicon) -> None:
        self._clause_ends = grammar.persons.clause_ends - {" "}  # a space may only divide words
        self.marks: list[int] = []
        self._starts: list[int] = []  # of the marks, in the line
        self._removed = [0]  # the characters of the first so many marks
        parts, done = [], 0
        for found in _BRACKETED.finditer(line):
            word = found[1].translate(lexicon.simplification).removesuffix(grammar.persons.possessive)
            if grammar.spellings.get(word, word) in grammar.overt_pronouns:
                parts.append(line[done : found.start()])
                done = found.end()
                self._starts.append(found.start())
                self.marks.append(found.start() - self._removed[-1])
                self._removed.append(self._removed[-1] + len(found[0]))
        self.text = "".join([*parts, line[done:]])

    def in_text(self, offset: int) -> int:
        """Return the offset in ``text`` of an offset in the line."""
        before = bisect_left(self._starts, offset)
        return max(offset - self._removed[before], self.marks[before - 1]) if before else offset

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
            after, clause = bisect_left(offsets, mark), bisect_left(ends, mark)
            beside = offsets[max(after - 1, 0) : after + 1]
            distances = [(abs(offset - mark), offset) for offset in beside if bisect_left(ends, offset) == clause]
            if distances:
                taken.add(min(distances)[1])
        return taken
