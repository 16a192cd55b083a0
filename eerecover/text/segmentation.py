"""From a line of text to sentences of words, with jieba."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon

_LONG = 40  # a line of more words is cut at the ends of its sentences
_LONGEST = 120  # and a longer sentence is cut anywhere
_WORD_LENGTH = 2.3  # spaces that are this close together on average divide words, not clauses
_RUN = re.compile(r"(\s+)|[^\s\ud800-\udfff]{1,500}|\S")


class Piece(NamedTuple):
    """A sentence, in the models' spelling. ``offsets`` has each word's start in the line, then the last one's end."""

    words: list[str]
    offsets: list[int]


def segment(text: str, grammar: Grammar, lexicon: Lexicon, cuts: Iterable[int] = ()) -> list[Piece]:
    """At least one piece. No word crosses a space or one of the offsets in ``cuts``."""
    import rjieba  # it loads its dictionary, which recovery in trees does not need

    text = text.translate(lexicon.simplification)
    for pattern, character in grammar.respellings:
        text = pattern.sub(character, text)
    chunks = text.split()
    keep_spaces = len(chunks) > 1 and len(grammar.script.findall(text)) > _WORD_LENGTH * len(chunks)
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    edges = {cut for cut in cuts if first < cut < last} | {last}
    for run in _RUN.finditer(text, first, last):
        whole = run[1] or len(run[0]) == 1
        edges.update([run.start()] if whole else accumulate(map(len, rjieba.cut(run[0])), initial=run.start()))
    words, offsets, quoted = [], [], False
    for start, end in pairwise(sorted(edges)):
        word = text[start:end]
        if word.isspace():
            if not keep_spaces:
                continue
            word = " "
        elif word == '"':
            quoted = not quoted
            word = min(grammar.persons.opening_quotes if quoted else grammar.persons.closing_quotes)
        words.append(grammar.spellings.get(word, word))
        offsets.append(start)
    offsets.append(last)
    stops = [0, *_stops(words, grammar), len(words)]
    return [Piece(words[start:end], offsets[start : end + 1]) for start, end in pairwise(stops)]


def _stops(words: list[str], grammar: Grammar) -> Iterator[int]:
    if len(words) <= _LONG:
        return
    persons, start, quoted, ended = grammar.persons, 0, False, False
    for position, word in enumerate(words):
        closes = word in persons.closing_quotes
        if position - start == _LONGEST or (ended and not (quoted or closes or word in persons.sentence_ends)):
            start = position
            yield position
        quoted = word in persons.opening_quotes or (quoted and not closes)
        ended = word in persons.sentence_ends or (ended and closes)


def locate(pieces: Sequence[Piece], offset: int) -> tuple[int, int]:
    """The piece that an offset lies in, and the number of its words before it."""
    number = max(bisect_right(pieces, offset, key=lambda piece: piece.offsets[0]) - 1, 0)
    return number, min(bisect_left(pieces[number].offsets, offset), len(pieces[number].words))
