"""Bytes to text, a piece at a time."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import chardet

from eerecover.errors import InputError

_UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# The codecs for Chinese, each with chardet's name for it. Much that is valid in one is valid in the other.
_CHINESE_ENCODINGS = {"gb18030": "gb18030", "cp950": "big5"}
_FEW_CHARACTERS = 8  # different ones that are not ASCII: with no more, chardet may take one of those for the other
# chardet has one name for all forms of Big5. Windows' form is the usual one, and differs in signs such as ～.
_CODECS = {"big5hkscs": "cp950"}
_CHUNK = 1 << 17  # bytes
_GZIP_SIGNATURE = b"\x1f\x8b"
_NOT_TEXT = re.compile("\0")
_NOT_TEXT_IF_PICKED = {
    # Any Big5 is valid GB18030, where its punctuation and commonest characters fall among those for private use.
    "gb18030": re.compile("[\0\ue4c6-\ue765]"),
    # GB18030's full stop is an opening bracket in Big5, which would not end a line or phrase and stay open.
    "cp950": re.compile(r"\0|\ufe5d(?=\n|\)\))(?![^\ufe5e]{0,500}\ufe5e)"),
}
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_HAN = re.compile("[\u4e00-\u9fff]")
_GB18030_AS_UTF8 = re.compile("[\u00c0-\u07ff]")  # what a character becomes if its two bytes are valid UTF-8 too
_UTF8_CHARACTER = rb"(?:[\xe4-\xe9][\x80-\xbf]|\xe3\x80|\xef\xbc)[\x80-\xbf]"  # a Chinese character or mark
# Three of them with only ASCII between, or two that are all that a line has besides ASCII.
_CHINESE_IN_UTF8 = re.compile(
    rb"(?<![\x80-\xff])(?:%b[\x01-\x7f]*+){3}|^[^\n\x80-\xff]*+(?:%b[^\n\x80-\xff]*+){2}$"
    % (_UTF8_CHARACTER, _UTF8_CHARACTER),
    re.MULTILINE,
)


@contextmanager
def open_bytes(path: Path | None, remedy: str) -> Iterator[BinaryIO]:
    """Open a file, or standard input for None. A ``.gz`` is unpacked. ``remedy`` is the advice if it is unreadable."""
    try:
        if path is None:
            yield sys.stdin.buffer
        else:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
                yield cast(BinaryIO, stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot unpack it ({error}); copy it again, or drop .gz if it is plain") from error
    except OSError as error:
        raise InputError(f"{path or '<stdin>'}: cannot read it ({error.strerror}); {remedy}") from error


class DecodedText:
    """The text of a stream in pieces, with Unix line ends.

    Unless it is named, ``encoding`` is picked at the first byte that is not ASCII. With ``line_buffered``, a line is
    given out as soon as it has arrived. ``companion_encoding`` is that of a longer file from the same source; if it
    is GB18030 or Big5, the other of the two is not picked.
    """

    def __init__(
        self,
        stream: BinaryIO,
        name: str,
        encoding: str | None = None,
        line_buffered: bool = False,
        companion_encoding: str | None = None,
    ) -> None:
        self._stream = cast(io.BufferedIOBase, stream)
        self._name = name
        self._named = encoding
        self._line_buffered = line_buffered
        self._companion_encoding = companion_encoding
        self._characters: set[str] = set()  # that are not ASCII, gathered until they are more than a few
        self._line = 1
        self.encoding = codecs.lookup(encoding or "utf-8").name

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for number, piece in enumerate(self._decode()):
            text = newlines.decode(piece.removeprefix("\ufeff") if number == 0 else piece)
            not_text = _NOT_TEXT if self._named else _NOT_TEXT_IF_PICKED.get(self.encoding, _NOT_TEXT)
            junk = not_text.search(text)
            if junk:
                raise self._undecodable(text[: junk.start()])
            self._line += text.count("\n")
            if len(self._characters) <= _FEW_CHARACTERS:
                self._characters.update(_NOT_ASCII.findall(text))
            yield text
        yield newlines.decode("", final=True)

    def warning(self) -> str | None:
        """Return a warning if the text, now read, was too short for its encoding to be sure."""
        if self._named or len(self._characters) > _FEW_CHARACTERS:
            return None
        characters = "".join(self._characters)
        may_be_mixed = self.encoding == "utf-8" and _HAN.search(characters) and _GB18030_AS_UTF8.search(characters)
        if self.encoding not in _CHINESE_ENCODINGS and not may_be_mixed:
            return None
        return (
            f"{self._name}: read as {self.encoding}, which is a guess from so few characters; "
            "if the words are wrong, name the encoding with --encoding (such as gb18030 or cp950)"
        )

    def _read(self) -> bytes:
        return self._stream.read1(_CHUNK) if self._line_buffered else self._stream.read(_CHUNK)

    def _decode(self) -> Iterator[str]:
        """Yield the text in pieces, up to the first byte that cannot be decoded."""
        chunk = self._read()
        if chunk.startswith(_GZIP_SIGNATURE):
            raise InputError(f"{self._name}: this is gzip data; end the file's name in .gz, or unpack it first")
        if not self._named:
            while chunk and chunk.isascii() and b"\0" not in chunk:
                yield chunk.decode("ascii")
                chunk = self._read()
            chunk = self._lengthen(chunk)
            self.encoding = _pick_encoding(chunk, self._companion_encoding)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        while True:
            state = decoder.getstate()
            try:
                yield decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                # The error counts its bytes in what the codec saw, which ends where the chunk does.
                damaged = len(error.object) - error.start if isinstance(error, UnicodeDecodeError) else len(chunk)
                decoder.setstate(state)
                yield decoder.decode(chunk[: max(len(chunk) - damaged, 0)])
                raise self._undecodable() from error
            if not chunk:
                return
            chunk = self._read()

    def _lengthen(self, chunk: bytes) -> bytes:
        """Return the chunk with enough after its first byte that is not ASCII to tell the encoding by."""
        if not self._line_buffered:
            return chunk + self._read()
        while chunk.rpartition(b"\n")[0].isascii() and b"\0" not in chunk and len(chunk) < _CHUNK:
            more = self._read()
            if not more:
                break
            chunk += more
        return chunk

    def _undecodable(self, before: str = "") -> InputError:
        """Return the error for a fault that follows ``before`` in the current piece."""
        line = self._line + before.count("\n")
        return InputError(
            f"{self._name}:{line}: not text in {self._named or self.encoding}; if the file is cut short or mixes "
            "encodings, mend this line, or else name its encoding with --encoding (such as gb18030, cp950 or big5hkscs)"
        )


def encoding_of(path: Path) -> str:
    """Return the encoding that is picked for a file, reading no more of it than that takes."""
    with open_bytes(path, "check the path and its rights") as stream:
        text = DecodedText(stream, str(path))
        for piece in text:
            if not piece.isascii():
                break
        return text.encoding


def _pick_encoding(data: bytes, companion_encoding: str | None) -> str:
    """Return the codec that chardet picks."""
    chinese = list(_CHINESE_ENCODINGS.values())
    if companion_encoding in _CHINESE_ENCODINGS:
        chinese = [_CHINESE_ENCODINGS[companion_encoding]]
    candidates = _UNICODE_ENCODINGS + chinese
    found = chardet.detect(_sample(data), include_encodings=candidates, no_match_encoding="utf-8", compat_names=False)
    name = codecs.lookup(found["encoding"] or "utf-8").name  # None is chardet's answer for data that is no text
    return _CODECS.get(name, name)


def _sample(data: bytes) -> bytes:
    """Return the bytes that say most about the encoding: each line that is not ASCII, once.

    Damaged UTF-8 is often valid GB18030, and chardet rules UTF-8 out at the first bad byte. So where there is Chinese
    in UTF-8, that alone is the sample, and the strict decoder goes on to find the damage.
    """
    if data.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    if chinese := _CHINESE_IN_UTF8.search(data):
        return chinese[0]
    return b"\n".join(dict.fromkeys(line for line in data.splitlines() if not line.isascii()))
