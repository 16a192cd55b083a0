"""Raw text as records, one for each sentence, which the parser then gives their trees."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eerecover.errors import InputError
from eerecover.io.brackets.line_ends import with_line_ends
from eerecover.io.lines import split_lines, split_speaker
from eerecover.io.reader import UNPARSED, RawSentence, Record
from eerecover.io.sentences import sentence_spans

MAX_WHOLE_LINE = 200_000  # characters of a line that must be one tree
_TREE = re.compile(r"\s*\(\s*(?:ROOT|TOP|[A-Z]{1,4}P|FRAG)?\s*\([A-Z_]\S*\s.*\(\S+ [^\s()]+\)")

SpokenLine = tuple[int, str | None, str]  # its number, its speaker and its text


@dataclass(frozen=True)
class ProseReader:
    """How the lines of a text are to be read."""

    lines: bool = False  # each is one sentence
    segmented: bool = False  # so is each, and its spaces divide the words
    speakers: bool = False  # each is a name, a tab and the text

    def __call__(self, pieces: Iterable[str], name: str, line_buffered: bool) -> Iterator[Record]:
        """Yield the records of a file's text, with the markup that puts one tree on each line."""
        records = self._with_markup(self.records(self._spoken_lines(pieces, name), name))
        return with_line_ends(records, lambda _: "\n") if line_buffered else records

    def records(self, lines: Iterable[SpokenLine], name: str) -> Iterator[Record]:
        """Yield a record for each sentence. A blank line starts a new document."""
        starts_document = True
        for number, speaker, line in lines:
            if speaker is None and not line.strip():
                starts_document = True
            for start, end in self._sentence_spans(line, f"{name}:{number}"):
                text = RawSentence(line[start:end], number, start, self.segmented)
                yield Record("", UNPARSED, number, starts_document=starts_document, speaker=speaker, text=text)
                starts_document = False

    def _spoken_lines(self, pieces: Iterable[str], name: str) -> Iterator[SpokenLine]:
        has_text = False
        for number, line in split_lines(pieces, name):
            if not has_text and _TREE.match(line[:1000]):
                raise InputError(f"{name}:{number}: this is a tree already; give it to eerecover recover")
            has_text = has_text or bool(line.strip())
            yield number, *(split_speaker(line, f"{name}:{number}") if self.speakers else (None, line))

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
