"""Bytes to text, a piece at a time."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import chardet

from eerecover.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]
_CHUNK = 1 << 17


@contextmanager
def open_bytes(path: Path | None, remedy: str) -> Iterator[BinaryIO]:
    """None is standard input. A file whose name ends in ``.gz`` is unpacked."""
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
    """The text of a stream, with Unix line ends. ``encoding`` is known once the first piece is read."""

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None) -> None:
        self._stream = stream
        self._name = name
        self.encoding = encoding

    def __iter__(self) -> Iterator[str]:
        first = self._stream.read(_CHUNK)
        if first.startswith(b"\x1f\x8b"):
            raise InputError(f"{self._name}: this is gzip data; end the file's name in .gz, or unpack it first")
        named = self.encoding
        self.encoding = codecs.lookup(
            self.encoding
            or chardet.detect(first, include_encodings=_ENCODINGS, no_match_encoding="gb18030")["encoding"]
            or "utf-8"
        ).name
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=True)
        line = 1
        for chunk in chain([first], iter(lambda: self._stream.read(_CHUNK), b""), [b""]):
            try:
                text = decoder.decode(chunk, final=not chunk)
            except UnicodeError as error:
                start = getattr(error, "start", 0)
                if chunk is first and not named:  # in a damaged UTF-8 file, point at the damage
                    start = max(start, len(chunk.decode(errors="replace").partition("\ufffd")[0].encode()))
                raise self._undecodable(line + chunk.count(b"\n", 0, start), named) from error
            if "\0" in text:
                raise self._undecodable(line + text.count("\n", 0, text.index("\0")), named)
            line += text.count("\n")
            yield text

    def _undecodable(self, line: int, named: str | None) -> InputError:
        return InputError(
            f"{self._name}:{line}: not text in {named or 'UTF-8, UTF-16 or GB18030'}; "
            "name the file's encoding with --encoding (such as gb18030, big5 or utf-16-le), or save it as UTF-8"
        )
