"""From a line of text to sentences of words, with jieba."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.persons import Persons

_MAX_UNCUT_WORDS = 40  # a line of more words is cut at the ends of its sentences
_MAX_SENTENCE_WORDS = 120  # and a longer sentence is cut anywhere
_MAX_MEAN_WORD_LENGTH = 2.3  # spaces that are this close together on average divide words, not clauses
# White space, as much text as jieba is given at once, or a lone surrogate, which jieba cannot take.
_RUN = re.compile(r"(?P<space>\s+)|[^\s\ud800-\udfff]{1,500}|\S")


class Piece(NamedTuple):
    """A sentence, in the models' spelling. ``offsets`` has each word's start in the line, then the last one's end."""

    words: list[str]
    offsets: list[int]


def segment(text: str, grammar: Grammar, lexicon: Lexicon, cuts: Iterable[int] = ()) -> list[Piece]:
    """Return a line as one or more sentences of words. No word crosses a space or one of the offsets in ``cuts``."""
    text = text.translate(lexicon.simplification)
    for pattern, character in grammar.respellings:
        text = pattern.sub(character, text)
    keep_spaces = spaces_divide_clauses(text, grammar)
    boundaries = _word_boundaries(text, cuts)
    words = []
    offsets = []
    quoted = False
    for start, end in pairwise(boundaries):
        word = text[start:end]
        if word.isspace():
            if not keep_spaces:
                continue
            word = " "
        elif word == '"':  # the models know only quotation marks that show whether they open or close
            quoted = not quoted
            word = max(grammar.persons.opening_quotes if quoted else grammar.persons.closing_quotes)
        words.append(grammar.spellings.get(word, word))
        offsets.append(start)
    offsets.append(boundaries[-1])
    breaks = [0, *_sentence_breaks(words, grammar.persons), len(words)]
    return [Piece(words[start:end], offsets[start : end + 1]) for start, end in pairwise(breaks)]


def locate(pieces: Sequence[Piece], offset: int) -> tuple[int, int]:
    """Return the number of the piece that an offset lies in, and how many of its words come before the offset.

    >>> locate([Piece(["下雨", "了"], [0, 2, 3]), Piece(["快", "走"], [3, 4, 5])], 4)
    (1, 1)
    """
    number = max(bisect_right(pieces, offset, key=lambda piece: piece.offsets[0]) - 1, 0)
    piece = pieces[number]
    return number, min(bisect_left(piece.offsets, offset), len(piece.words))


def spaces_divide_clauses(text: str, grammar: Grammar) -> bool:
    """Return whether the line's spaces stand for punctuation, as in subtitles, rather than between all its words."""
    chunks = len(text.split())
    return chunks > 1 and len(grammar.script.findall(text)) > _MAX_MEAN_WORD_LENGTH * chunks


def _word_boundaries(text: str, cuts: Iterable[int]) -> list[int]:
    """Return the offsets at which words and inner spaces start, and then the last word's end."""
    import rjieba  # it loads its dictionary, which recovery in trees does not need

    start = len(text) - len(text.lstrip())
    end = len(text.rstrip())
    boundaries = {cut for cut in cuts if start < cut < end} | {end}
    for run in _RUN.finditer(text, start, end):
        if run["space"] or len(run[0]) == 1:
            boundaries.add(run.start())
        else:
            boundaries.update(accumulate(map(len, rjieba.cut(run[0])), initial=run.start()))
    return sorted(boundaries)


def _sentence_breaks(words: list[str], persons: Persons) -> Iterator[int]:
    """Yield the position of each word that starts a new sentence of a long line. A quotation is kept whole."""
    if len(words) <= _MAX_UNCUT_WORDS:
        return
    start = 0
    quoted = False
    has_ended = False
    for position, word in enumerate(words):
        closes_quote = word in persons.closing_quotes
        ends_sentence = word in persons.sentence_ends
        continues = quoted or closes_quote or ends_sentence
        if (has_ended and not continues) or position - start == _MAX_SENTENCE_WORDS:
            start = position
            yield position
        quoted = word in persons.opening_quotes or (quoted and not closes_quote)
        has_ended = ends_sentence or (has_ended and closes_quote)
