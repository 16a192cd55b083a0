"""A record on an output file of the run that made it, by which a later run knows the file.

A receipt is an extended attribute, so that an output folder holds nothing but outputs. Where the system has no such
attributes, a run that depends on its receipt keeps it in a hidden file beside the output.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eerecover.io.output import open_atomically

_ATTRIBUTE = "user.eerecover"
_SUFFIX = ".eerecover"


class Receipt(NamedTuple):
    """Digests of which inputs were named (``origin``), and of all that the output depends on (``recipe``)."""

    origin: str
    recipe: str


def digest(*parts: object) -> str:
    """Return a digest of values whose ``repr`` is the same in every run."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Return a digest of the file's bytes."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_receipt_file(path: Path) -> bool:
    """Return whether the path names the hidden file that holds an output's receipt."""
    return path.name.startswith(".") and path.name.endswith(_SUFFIX)


def write_receipt(output: Path, receipt: Receipt, is_needed: bool) -> None:
    """Record the receipt with a digest of the output. Only one that ``is_needed`` may cost a hidden file."""
    with suppress(OSError):  # without a receipt, a later run neither skips the output nor takes it for its own
        data = " ".join([*receipt, file_digest(output)]).encode()
        if not _set_attribute(output, data) and is_needed:
            with open_atomically(_receipt_file(output), "wb") as stream:
                stream.write(data)


def read_receipt(output: Path) -> Receipt | None:
    """Return the file's receipt, or None if it has none or has been changed since."""
    with suppress(OSError, ValueError):
        data = _get_attribute(output) or _receipt_file(output).read_bytes()
        origin, recipe, content = data.decode().split(" ")
        if content == file_digest(output):
            return Receipt(origin, recipe)
    return None


def _receipt_file(output: Path) -> Path:
    return output.with_name(f".{output.name}{_SUFFIX}")


def _set_attribute(path: Path, data: bytes) -> bool:
    """Store the data as an extended attribute, and return whether that worked."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, _ATTRIBUTE, data)
            return True
    return False


def _get_attribute(path: Path) -> bytes | None:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _ATTRIBUTE)
    return None
