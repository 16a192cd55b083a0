"""Files that appear whole or not at all."""

import uuid
from pathlib import Path
from typing import IO, Any

import safer


def open_atomically(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Write beside ``path``, and replace it only if the ``with`` block ends well. A device or pipe is written directly."""
    # safer's own temporary file is private, and a new output would stay so; one that we name follows the umask.
    scratch = path.resolve().with_name(f".{uuid.uuid4().hex}.tmp")
    return safer.open(
        path, mode, temp_file=scratch, make_parents=True, enabled=path.is_file() or not path.exists(), **options
    )
