"""Which inputs go to which output."""

import os
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.files import Listing, TreeFile
from eerecover.jobs.guard import identity

Targets = dict[Path | None, list[TreeFile]]  # None is standard output


def output_path(name: str | None) -> Path | None:
    """Return the file or folder that ``-o`` names, or None for standard output."""
    return None if name is None or name == "-" else Path(name)


def plan_targets(listing: Listing, output: str | None, suffix: str | None) -> Targets:
    """Return the files that go to each output. In an output folder, files take the extension ``suffix``.

    Where links make two inputs one file and their outputs one file, the second joins what the listing leaves out.
    """
    files = listing.files
    path = output_path(output)
    if path is None or not files:
        return {None: files}
    is_new_folder = files[0].in_folder and not path.suffix and not path.exists()
    if not (path.is_dir() or str(output).endswith(("/", os.sep)) or is_new_folder):
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent} to write it in; create that first")
        return {path: files}
    return _targets_in_folder(listing, path, suffix)


def _targets_in_folder(listing: Listing, folder: Path, suffix: str | None) -> Targets:
    targets: Targets = {}
    sources: dict[str, TreeFile] = {}
    for file in listing.files:
        target = folder / file.mirrored(suffix)
        first = sources.setdefault(os.path.realpath(target), file)
        if first is file:
            targets[target] = [file]
        elif file.path and identity(file.path) == identity(first.path):
            listing.left_out[file.path] = "the same file as another input"
        else:
            raise InputError(f"{target}: both {first.name} and {file.name} would go here; run them apart")
    return targets


def require_file_path(path: Path, content: str) -> None:
    """Refuse a path at which no file can be made, before the long work on its ``content``, such as "a model"."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: cannot write {content} there; name a file in a folder that exists")
