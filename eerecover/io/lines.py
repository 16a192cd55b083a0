"""Reading a text file line by line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.decoding import DecodedText, open_bytes

MAX_LINE = 1_000_000
TOO_LONG = f"the line has over {MAX_LINE:,} characters; put each sentence or paragraph on a line of its own"


@dataclass
class TextFile:
    """One input; ``-`` is standard input. After reading, ``encoding`` names the encoding that was used.

    With ``line_buffered``, each line from a pipe that stays open is yielded as it arrives.
    ``companion_encoding`` is that of the file that this one lies beside.
    """

    path: str | Path
    encoding: str | None = None
    line_buffered: bool = False
    companion_encoding: str | None = None
    encoding_warning: str | None = None  # known once the file is read

    @property
    def name(self) -> str:
        """What messages call the input."""
        return "<stdin>" if self.path == "-" else str(self.path)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line without its end, numbered from 1."""
        with open_bytes(None if self.path == "-" else Path(self.path), "name a readable text file") as stream:
            text = DecodedText(stream, self.name, self.encoding, self.line_buffered, self.companion_encoding)
            yield from split_lines(text, self.name)
            self.encoding = text.encoding
            self.encoding_warning = text.warning()


def split_lines(pieces: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """Yield each line of a text that arrives in pieces, without its end and numbered from 1."""
    number = 0
    rest = ""
    for piece in pieces:
        *whole, rest = (rest + piece).split("\n")
        if len(whole[0] if whole else rest) > MAX_LINE:
            raise InputError(f"{name}:{number + 1}: {TOO_LONG}")
        for line in whole:
            number += 1
            yield number, line.lstrip("\ufeff")  # files joined with cat have a BOM inside
    rest = rest.lstrip("\ufeff")
    if rest:
        yield number + 1, rest
