"""Opening a command's output, which is a file or standard output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from eerecover.errors import InputError
from eerecover.io.output import open_text
from eerecover.writers.viewer import page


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
