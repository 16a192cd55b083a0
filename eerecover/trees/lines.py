"""Reading a text file line by line."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from eerecover.errors import InputError
from eerecover.trees.decoding import DecodedText

MAX_LINE = 1_000_000
TOO_LONG = f"the line has over {MAX_LINE:,} characters; put each sentence or paragraph on a line of its own"


@dataclass
class TextFile:
    """One input; ``-`` is standard input. After reading, ``encoding`` names the encoding that was used."""

    path: str | Path
    encoding: str | None = None

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == "-" else str(self.path)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line without its end, numbered from 1."""
        number, rest = 0, ""
        try:
            with nullcontext(sys.stdin.buffer) if self.path == "-" else Path(self.path).open("rb") as stream:
                text = DecodedText(stream, self.name, self.encoding)
                for piece in text:
                    *whole, rest = (rest + piece).split("\n")
                    if len(whole[0] if whole else rest) > MAX_LINE:
                        raise InputError(f"{self.name}:{number + 1}: {TOO_LONG}")
                    for line in whole:
                        number += 1
                        yield number, line.lstrip("\ufeff")  # files joined with cat have a BOM inside
                self.encoding = text.encoding
        except OSError as error:
            raise InputError(f"{self.name}: cannot read it ({error.strerror}); name a readable text file") from error
        if rest := rest.lstrip("\ufeff"):
            yield number + 1, rest
