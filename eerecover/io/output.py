"""Files that appear whole or not at all."""

import gzip
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import safer

from eerecover.errors import InputError

_STANDARD_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH  # os.access lets root write anything


def is_stream(path: Path) -> bool:
    """Return whether the path is a device, a pipe or an open descriptor, which is added to and never replaced."""
    return (path.exists() and not path.is_file()) or str(path).startswith(_STANDARD_STREAMS)


def require_writable(path: Path) -> None:
    """Refuse a read-only file. Renaming another over it needs no right to it, so the system would not object."""
    if path.is_file() and not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_BITS):
        raise InputError(f"{path}: this file is read-only; name another output, or make it writable")


def open_atomically(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Write beside ``path``, and replace it if the ``with`` block ends well. A device or a pipe is added to instead."""
    if is_stream(path):
        return path.open(mode.replace("w", "a"), **options)
    require_writable(path)
    # safer's own temporary file is private, and a new output would stay so; one that we name follows the umask.
    scratch = path.resolve().with_name(f".{os.urandom(16).hex()}.tmp")
    return cast(IO[Any], safer.open(path, mode, temp_file=scratch, make_parents=True, **options))


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Open a file to write UTF-8 with Unix line ends. A ``.gz`` is packed, with no date, so that runs agree."""
    if path.suffix.lower() != ".gz":
        with open_atomically(path, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as stream:
            yield stream
        return
    with open_atomically(path, "wb") as raw:
        packed = gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=raw, mtime=0)
        with io.TextIOWrapper(packed, encoding="utf-8", errors="surrogateescape", newline="\n") as stream:
            yield stream
