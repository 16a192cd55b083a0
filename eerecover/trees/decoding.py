"""Bytes to text, a piece at a time."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import chardet

from eerecover.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]
_CHUNK = 1 << 17


class DecodedText:
    """The text of a stream, with Unix line ends. ``encoding`` is known once the first piece is read."""

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None) -> None:
        self._stream = stream
        self._name = name
        self.encoding = encoding

    def __iter__(self) -> Iterator[str]:
        first = self._stream.read(_CHUNK)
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
