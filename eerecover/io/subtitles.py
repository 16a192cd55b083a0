"""The spoken Chinese of a SubRip, WebVTT or SubStation Alpha file, and where each of its characters stands.

pysubs2 reads the cues. Its writer would renumber them and drop settings and comments, so pronouns are put into the
file's own text instead.
"""

import html
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import pysubs2
import regex
from pysubs2.formats import FORMAT_IDENTIFIER_TO_FORMAT_CLASS

from eerecover.errors import InputError

_SUBSTATION = ("ass", "ssa")
_FIELDS_BEFORE_TEXT = 9  # of an event of SubStation Alpha
# What is not spoken: style overrides, and in SubRip and WebVTT also tags and ruby.
_OVERRIDES = re.compile(r"\{[^{}]*\}|(?P<space>\\[hn])")
_TAGS = re.compile(r"\{\\[^{}]*\}|<rt>[^<]*</rt>|</?[A-Za-z0-9][^<>]*>|&(?:lrm|rlm);|(?P<entity>&#?\w{1,8};)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_NEW_SPEAKER = regex.compile(r"(?:^|\s)\s*+[-‐–－]\s*+(?![-‐–－\d])")
_CHINESE = regex.compile(r"\p{Han}")
_JAPANESE_OR_KOREAN = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]{2}")
_EVENT_TIMES = re.compile(r"[^,]*(?:,\s*-?\d+:\d+:\d\d?(?:[.,]\d+)?\s*){2},")
_DAMAGED_TIMES = re.compile(r"\s*[\d:]+[\d:.,]*\s*-->")


class Speech(NamedTuple):
    """What one person says in one cue."""

    line: int  # of the file, from 1, on which it starts
    speaker: str | None
    text: str
    places: list[int]  # of each character, in the file's text

    def between(self, start: int, end: int) -> "Speech":
        return self._replace(text=self.text[start:end], places=self.places[start:end])

    def stripped(self) -> "Speech":
        return self.between(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))


class Insertion(NamedTuple):
    """Text that goes into a file at a place, instead of so many of its characters."""

    place: int
    text: str
    replaces: int = 0


class Subtitles:
    """One file. ``speeches`` are in the order of their times."""

    def __init__(self, lines: Sequence[str], subtitle_format: str, name: str) -> None:
        self.source = "".join(f"{line}\n" for line in lines)
        self.format = subtitle_format
        self._name = name
        self._line_starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        starts = list(self._text_starts(lines))
        events = self._events()
        if len(events) != len(starts):  # pysubs2 passes over an event in another section
            raise InputError(f"{name}: some of these subtitles are in the wrong section; put [Events] before them")
        cues = sorted(zip(events, starts, strict=True), key=lambda cue: cue[0].start)
        self.has_cues = bool(cues)
        self.speeches = [speech for event, start in cues if not event.is_comment for speech in self._read(event, start)]

    def with_insertions(self, insertions: Sequence[Insertion]) -> str:
        """Return the file's text with each string put in at its place."""
        parts, copied = [], 0
        for place, text, replaces in sorted(insertions, key=lambda insertion: insertion.place):
            parts += [self.source[copied:place], text]
            copied = max(copied, place + replaces)
        return "".join([*parts, self.source[copied:]])

    def _events(self) -> list[pysubs2.SSAEvent]:
        # A style that pysubs2 cannot read is no reason to refuse the file, so it is not shown them.
        source = re.sub(r"(?m)^\s*Style:.*", "", self.source) if self.format in _SUBSTATION else self.source
        try:
            with warnings.catch_warnings(action="ignore"):
                return pysubs2.SSAFile.from_string(source, self.format, keep_html_tags=True).events
        except (ValueError, pysubs2.Pysubs2Error) as error:
            raise InputError(
                f"{self._name}: cannot read these subtitles ({error}); save them again in a subtitle editor"
            ) from error

    def _text_starts(self, lines: Sequence[str]) -> Iterator[int]:
        """Yield the place from which each cue's text is looked for. Lines are told apart as pysubs2 tells them."""
        for number, line in enumerate(lines, 1):
            if self.format in _SUBSTATION:
                if line.lstrip().startswith(("Dialogue:", "Comment:")):
                    if line.count(",") < _FIELDS_BEFORE_TEXT:
                        raise InputError(
                            f"{self._name}:{number}: this event lacks a field; it needs ten, with Text last"
                        )
                    if not _EVENT_TIMES.match(line):
                        raise InputError(
                            f"{self._name}:{number}: cannot read these times; write two such as 0:01:02.50"
                        )
                    yield self._line_starts[number] - 1 - len(line.split(",", _FIELDS_BEFORE_TEXT)[-1])
            elif len(FORMAT_IDENTIFIER_TO_FORMAT_CLASS[self.format].TIMESTAMP.findall(line)) == 2:  # type: ignore[attr-defined]
                yield self._line_starts[number]
            elif _DAMAGED_TIMES.match(line):
                raise InputError(f"{self._name}:{number}: cannot read these times; write two such as 00:01:02.500")

    def _read(self, event: pysubs2.SSAEvent, place: int) -> list[Speech]:
        """Return a cue's speeches. Its Chinese rows are one, unless a dash or a voice opens another."""
        # pysubs2 gives a cue of WebVTT the notes and the name that follow it.
        text = event.text.partition(r"\N\N")[0] if self.format == "vtt" else event.text
        speeches: list[Speech] = []
        for row in text.split(r"\N"):
            place = self.source.index(row, place)
            voice = _VOICE.search(row)
            whole = self._without_markup(row, place)._replace(speaker=voice[1] if voice else event.name.strip() or None)
            place += len(row)
            if not _CHINESE.search(whole.text) or _JAPANESE_OR_KOREAN.search(whole.text):
                continue
            first, *others = _turns(whole)
            if speeches and not voice:
                last = speeches.pop()
                first = last._replace(text=last.text + first.text, places=last.places + first.places)
            speeches += [speech for speech in (first, *others) if speech.text]
        return speeches

    def _without_markup(self, row: str, place: int) -> Speech:
        characters: list[str] = []
        places: list[int] = []
        copied = 0
        for markup in (_OVERRIDES if self.format in _SUBSTATION else _TAGS).finditer(row):
            meant = {"space": " ", "entity": html.unescape(markup[0])}.get(markup.lastgroup or "", "")
            characters += [row[copied : markup.start()], meant]
            places += [*range(place + copied, place + markup.start()), *[place + markup.start()] * len(meant)]
            copied = markup.end()
        line = bisect_right(self._line_starts, place)
        return Speech(
            line, None, "".join([*characters, row[copied:]]), [*places, *range(place + copied, place + len(row))]
        )


def _turns(row: Speech) -> list[Speech]:
    """Return a row cut at the dashes that mark a change of speaker, without them. The first part may be empty."""
    edges = [0, *(edge for dash in _NEW_SPEAKER.finditer(row.text) for edge in dash.span()), len(row.text)]
    return [row.between(start, end).stripped() for start, end in zip(edges[::2], edges[1::2], strict=True)]
