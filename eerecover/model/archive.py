"""The container of a model: one ``.npz`` of number arrays, with a JSON header stored as bytes. Reading runs no code."""

import io
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.errors import ModelError
from eerecover.io.output import open_atomically

MAX_UNPACKED_BYTES = 2 << 30
Arrays = dict[str, NDArray[Any]]
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # of compression, that any release has written
# What zipfile and numpy raise for bytes that are not theirs. RuntimeError is for a member that looks encrypted.
_BAD_ZIP = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_BAD_ARRAY = (ValueError, TypeError, OverflowError, MemoryError, SyntaxError, TokenError)


def damaged(path: Path, cause: object) -> ModelError:
    """Return the error for a file that is no sound model."""
    return ModelError(
        f"{path}: damaged, or not an eerecover model ({cause}); copy it again, or remake it with eerecover train"
    )


def write_archive(path: Path, header: bytes, arrays: Arrays) -> None:
    """Write the file, replacing ``path`` only once it is whole."""
    members = {"header": np.frombuffer(header, dtype=np.uint8), **arrays}
    try:
        with open_atomically(path, "wb") as stream, zipfile.ZipFile(stream, "w") as archive:
            for name, array in members.items():
                member = zipfile.ZipInfo(f"{name}.npy")
                # Weights hardly shrink, and unpacking them would take a sixth of the time to start.
                member.compress_type = zipfile.ZIP_DEFLATED if name == "header" else zipfile.ZIP_STORED
                with archive.open(member, "w", force_zip64=True) as target:
                    np.save(target, array, allow_pickle=False)
    except OSError as error:
        raise ModelError(
            f"{path}: cannot write it ({error.strerror or error}); check the folder and its rights"
        ) from error


def read_archive(path: Path) -> tuple[bytes, Arrays]:
    """Return the header and the arrays. Integers stay as they are, and floats become finite ``float32``."""
    try:
        arrays = _read_members(path)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise ModelError(
            f"{path}: cannot read the model ({error.strerror}); "
            "use 'default', 'fast', 'bert' or a file from eerecover train"
        ) from error
    except (*_BAD_ZIP, ValueError, MemoryError) as error:
        raise damaged(path, error) from error
    if "header" not in arrays:
        raise damaged(path, "it has no header")
    header = arrays.pop("header").tobytes()
    for name, array in arrays.items():
        if array.dtype.kind == "f":
            with np.errstate(over="ignore"):
                arrays[name] = array.astype(np.float32)
        if array.dtype.kind not in "fiu" or not np.isfinite(arrays[name]).all():
            raise damaged(path, f"its weights are not all numbers, in {name!r}")
    return header, arrays


def _read_members(path: Path) -> Arrays:
    """Return the file's arrays by name, if each has its checksum."""
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise damaged(path, "it unpacks to over 2 GB")
        for member in archive.infolist():
            if member.compress_type not in _METHODS:
                raise damaged(path, f"{member.filename!r} is packed in an unknown way")
            # zipfile tests the checksum only at a member's end, which numpy may never reach if the start is damaged.
            with archive.open(member) as stream:
                content = io.BytesIO(stream.read(member.file_size + 1))
            try:
                arrays[member.filename.removesuffix(".npy")] = np.lib.format.read_array(content, allow_pickle=False)
            except _BAD_ARRAY as error:
                raise damaged(path, error) from error
    return arrays
