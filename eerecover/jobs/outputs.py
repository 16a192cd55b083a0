"""Opening a command's output, which is a file or standard output."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from eerecover.errors import InputError
from eerecover.io.output import open_text
from eerecover.writers.viewer import page
from eerecover.writers.viewer.drawing import stacked

MAX_PICTURES = 1000  # in one SVG, which is held whole until its height is known


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    """Open a file that replaces ``path`` once it is whole. None is standard output."""
    if path is None:
        yield sys.stdout
        return
    try:
        with open_text(path) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it ({error.strerror or error}); check the disk and the folder's rights"
        ) from error


@contextmanager
def open_html_output(path: Path | None) -> Iterator[IO[str]]:
    """Open an output for the viewer's entries, and write the rest of the HTML page around them."""
    with open_output(path) as stream:
        stream.write(page.opening())
        yield stream
        stream.write(page.CLOSING)


class _Pictures(io.StringIO):
    """Collects pictures, one a line."""

    count = 0

    def write(self, text: str) -> int:
        self.count += text.count("\n")
        if self.count > MAX_PICTURES:
            raise InputError(f"over {MAX_PICTURES:,} trees are too many for one SVG; write a page with -o OUT.html")
        return super().write(text)


@contextmanager
def open_svg_output(path: Path | None) -> Iterator[IO[str]]:
    """Open an output for pictures, and write them as one SVG."""
    with open_output(path) as stream, _Pictures() as pictures:
        yield pictures
        stream.write(stacked(pictures.getvalue().split("\n")[:-1]) + "\n")
