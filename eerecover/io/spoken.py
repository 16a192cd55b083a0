"""What a file of raw text says, line by line and without what is not spoken: plain text, a chat, or subtitles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from eerecover.errors import InputError

if TYPE_CHECKING:
    from eerecover.io.subtitles import Subtitles

SUBTITLE_SUFFIXES = (".srt", ".ass", ".ssa", ".vtt")
MAX_SUBTITLES = 20_000_000  # characters, since such a file is held whole
_FIRST_LINES = {"vtt": re.compile(r"WEBVTT\b"), "ass": re.compile(r"\[Script Info\]", re.IGNORECASE)}
_SUBRIP_TIMES = re.compile(r"\d+:\d\d:\d\d[,.]\d+\s*-->")
# A name and a colon, perhaps after a time. The colon of 10:30 or of an address ends no name.
_NAME = re.compile(
    r"\s*(?:[\[(]?[\d/ -]{0,12}\d:\d\d(?::\d\d)?[\])]?\s*)?"
    r"(?P<name>[^\s：:，。！？；“”《》][^\t：:，。！？；“”《》]{0,19}?)\s*(?:：|:(?!//)(?!(?<=\d:)\d))[ \u3000]*"
)
_MIN_CHAT_LINES = 3
_MIN_CHAT_SHARE = 0.8  # of the lines that are not blank, which open with a name
_MAX_COUNTED_NAMES = 1000


class SpokenLine(NamedTuple):
    """A line, turn or cue."""

    number: int  # of its line in the file, from 1
    speaker: str | None
    text: str
    prefix: str = ""  # what stands before the text in its line: the name, with its tab or colon
    places: Sequence[int] = ()  # in subtitles, where each character stands in the file


class SpokenText:
    """The lines of one file. With ``speakers``, a line opens with a name."""

    def __init__(self, lines: Iterable[tuple[int, str]], name: str, speakers: bool, line_buffered: bool) -> None:
        self._lines = iter(lines)
        self._name = name
        self._speakers = speakers
        self._line_buffered = line_buffered
        self._names: Counter[str | None] = Counter()  # that lines open with, or None
        self.subtitles: Subtitles | None = None  # known once reading has begun

    def __iter__(self) -> Iterator[SpokenLine]:
        subtitle_format = self._subtitle_format()
        for line in self._cues(subtitle_format) if subtitle_format else self._plain_lines():
            if line.text.strip() and len(self._names) < _MAX_COUNTED_NAMES:
                named = _NAME.match(line.text)
                self._names[named and named["name"]] += 1
            yield line

    def warning(self) -> str | None:
        """Return a warning if the text, now read, is plainly a chat whose names were taken for words."""
        lines = self._names.total()
        named = lines - self._names[None]
        is_chat = named >= max(_MIN_CHAT_LINES, _MIN_CHAT_SHARE * lines) and named > len(self._names.keys() - {None})
        if self._speakers or not is_chat:
            return None
        return f"{self._name}: this looks like a chat, whose names were read as words; add --speakers"

    def _subtitle_format(self) -> str | None:
        """Return pysubs2's name of the format that the file's first lines show, or else its extension."""
        opening = []
        for number, line in self._lines:
            opening.append((number, line))
            could_number_a_cue = not line.strip() or line.strip().isdecimal()
            if self._line_buffered or not could_number_a_cue or len(opening) > _MIN_CHAT_LINES:
                break
        self._lines = chain(opening, self._lines)
        last = opening[-1][1].strip() if opening else ""
        for name, pattern in {**_FIRST_LINES, "srt": _SUBRIP_TIMES}.items():
            if pattern.match(last):
                return name
        suffix = PurePath(self._name.lower().removesuffix(".gz")).suffix
        return suffix[1:] if suffix in SUBTITLE_SUFFIXES else None

    def _plain_lines(self) -> Iterator[SpokenLine]:
        for number, line in self._lines:
            if not self._speakers or not line.strip():
                yield SpokenLine(number, None, line)
                continue
            name, tab, text = line.partition("\t")
            named = _NAME.match(line)
            if tab and not (named and line[named.end() : len(name)].strip()):
                yield SpokenLine(number, name, text, name + tab)
            elif named:
                yield SpokenLine(number, named["name"], line[named.end() :], named[0])
            else:
                raise InputError(
                    f"{self._name}:{number}: no speaker here; write a name, a tab or a colon, and the text, "
                    "or leave out --speakers"
                )

    def _cues(self, subtitle_format: str) -> Iterator[SpokenLine]:
        from eerecover.io.subtitles import Subtitles  # plain text need not wait for pysubs2

        lines, size = [], 0
        for number, line in self._lines:
            size += len(line) + 1
            if size > MAX_SUBTITLES:
                raise InputError(
                    f"{self._name}:{number}: subtitles may have {MAX_SUBTITLES:,} characters; divide the file"
                )
            lines.append(line)
        self.subtitles = Subtitles(lines, subtitle_format, self._name)
        if not self.subtitles.has_cues and self.subtitles.source.strip() not in ("", "WEBVTT"):
            raise InputError(f"{self._name}: no cue with its times here; if this is plain text, end its name in .txt")
        for speech in self.subtitles.speeches:
            named = _NAME.match(speech.text) if self._speakers else None
            if named:
                speech = speech.between(named.end(), len(speech.text))._replace(speaker=named["name"])
            if speech.text.strip():
                yield SpokenLine(
                    speech.line, speech.speaker if self._speakers else None, speech.text, places=speech.places
                )
