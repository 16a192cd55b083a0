"""Raw text as records, one for each sentence, which the parser then gives their trees."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from eerecover.errors import InputError
from eerecover.io.brackets.line_ends import with_line_ends
from eerecover.io.reader import UNPARSED, RawSentence, Record
from eerecover.io.sentences import sentence_spans
from eerecover.io.spoken import SpokenLine, SpokenText

MAX_WHOLE_LINE = 200_000  # characters of a line that must be one tree
_TREE = re.compile(r"\s*\(\s*(?:ROOT|TOP|[A-Z]{1,4}P|FRAG)?\s*\([A-Z_]\S*\s.*\(\S+ [^\s()]+\)")


@dataclass(frozen=True)
class ProseReader:
    """How the lines of a text are to be read."""

    lines: bool = False  # each is one sentence
    segmented: bool = False  # so is each, and its spaces divide the words
    speakers: bool = False  # each opens with a name

    def __call__(self, text: SpokenText, name: str, line_buffered: bool) -> Iterator[Record]:
        """Yield the records of a file's text, with the markup that puts one tree on each line."""
        records = self._with_markup(self.records(_refusing_trees(text, name), name))
        return with_line_ends(records, lambda _: "\n") if line_buffered else records

    def records(self, lines: Iterable[SpokenLine], name: str) -> Iterator[Record]:
        """Yield a record for each sentence. A blank line starts a new document."""
        starts_document = True
        for turn, (number, speaker, line, _, _) in enumerate(lines, 1):
            if speaker is None and not line.strip():
                starts_document = True
            for start, end in self._sentence_spans(line, f"{name}:{number}"):
                text = RawSentence(line[start:end], number, start, turn, self.segmented)
                yield Record("", UNPARSED, number, starts_document=starts_document, speaker=speaker, text=text)
                starts_document = False

    def _sentence_spans(self, line: str, place: str) -> Iterable[tuple[int, int]]:
        if not (self.lines or self.segmented):
            return sentence_spans(line)
        if len(line) > MAX_WHOLE_LINE:
            raise InputError(f"{place}: over {MAX_WHOLE_LINE:,} characters are too many for one tree; divide the line")
        return [(0, len(line))] if line.strip() else []

    @staticmethod
    def _with_markup(records: Iterable[Record]) -> Iterator[Record]:
        markup, line = "", 1
        for record in records:
            yield record._replace(markup=markup)
            markup, line = "\n", record.line
        yield Record(markup, None, line, starts_document=not markup)


def _refusing_trees(lines: Iterable[SpokenLine], name: str) -> Iterator[SpokenLine]:
    has_text = False
    for line in lines:
        if not has_text and _TREE.match(line.text[:1000]):
            raise InputError(f"{name}:{line.number}: this is a tree already; give it to eerecover recover")
        has_text = has_text or bool(line.text.strip())
        yield line


def marked_sentences(
    line: str, number: int, turn: int, marks: Sequence[int], min_score: float = 0.0
) -> Iterator[RawSentence]:
    """Yield the sentences of a line, each with those of the sorted marks that lie before the next one starts.

    >>> [(sentence.text, sentence.marks) for sentence in marked_sentences("走了。看见", 1, 1, [0, 3, 5])]
    [('走了。', (0,)), ('看见', (0, 2))]
    """
    spans = list(sentence_spans(line))
    firsts = [0, *(bisect_left(marks, start) for start, _ in spans[1:]), len(marks)]
    for (start, end), (first, after) in zip(spans, pairwise(firsts), strict=False):
        own = tuple(min(max(mark, start), end) - start for mark in marks[first:after])
        yield RawSentence(line[start:end], number, start, turn, marks=own, min_score=None if marks else min_score)
