"""The model file: one ``.npz`` of number arrays, with a JSON header stored as bytes. Reading it runs no code."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eerecover.errors import ModelError
from eerecover.output import open_atomically

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 2 << 30
Arrays = dict[str, NDArray[Any]]


def damaged(path: Path, cause: object) -> ModelError:
    return ModelError(
        f"{path}: damaged, or not an eerecover model ({cause}); copy it again, or remake it with eerecover train"
    )


def write_archive(path: Path, header: dict[str, Any], arrays: Arrays) -> None:
    """Write atomically."""
    text = json.dumps({"format": FORMAT_VERSION, **header}, ensure_ascii=False, separators=(",", ":"))
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), dtype=np.uint8), **arrays}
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


def read_archive(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The header and every array in float32, all read and checked now."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to over 2 GB")
        with np.load(path, allow_pickle=False) as members:
            arrays = {name: members[name] for name in members.files}
        header = json.loads(arrays.pop("header").tobytes())
        version = header["format"]
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{path}: model format {version} is from a newer release, and this one reads up to {FORMAT_VERSION}; "
                "upgrade eerecover"
            )
        floats = {name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"}
        if len(floats) < len(arrays) or not all(np.isfinite(array).all() for array in floats.values()):
            raise ValueError("its weights are not all numbers")
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ModelError(
            f"{path}: cannot read the model ({error.strerror}); use 'default', 'bert' or a file from eerecover train"
        ) from error
    # zipfile raises RuntimeError for a member that looks encrypted or packed in an unknown way.
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise damaged(path, error) from error
    return header, floats
