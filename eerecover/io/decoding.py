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

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5"]
# chardet has one name for all forms of Big5. Windows' form is the usual one, and differs in signs such as ～.
_CODECS = {"big5hkscs": "cp950"}
_CHUNK = 1 << 17  # bytes
_GZIP_SIGNATURE = b"\x1f\x8b"
_NOT_TEXT = re.compile("\0")
# Any Big5 is valid GB18030, where its punctuation and commonest characters fall among those for private use.
_NOT_GB18030_TEXT = re.compile("[\0\ue4c6-\ue765]")
# Three Chinese characters or marks as UTF-8 spells them, with only ASCII between.
_CHINESE_IN_UTF8 = re.compile(
    rb"(?<![\x80-\xff])(?:(?:[\xe4-\xe9][\x80-\xbf]|\xe3\x80|\xef\xbc)[\x80-\xbf][\x01-\x7f]*+){3}"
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
    given out as soon as it has arrived.
    """

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None, line_buffered: bool = False) -> None:
        self._stream = cast(io.BufferedIOBase, stream)
        self._name = name
        self._named = encoding
        self._line_buffered = line_buffered
        self._line = 1
        self.encoding = codecs.lookup(encoding or "utf-8").name

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for number, piece in enumerate(self._decode()):
            text = newlines.decode(piece.removeprefix("\ufeff") if number == 0 else piece)
            picked_gb18030 = self.encoding == "gb18030" and not self._named
            not_text = _NOT_GB18030_TEXT if picked_gb18030 else _NOT_TEXT
            junk = not_text.search(text)
            if junk:
                raise self._undecodable(text[: junk.start()])
            self._line += text.count("\n")
            yield text
        yield newlines.decode("", final=True)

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
            self.encoding = _pick_encoding(chunk)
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


def _pick_encoding(data: bytes) -> str:
    """Return the codec that chardet picks."""
    found = chardet.detect(_sample(data), include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False)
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
