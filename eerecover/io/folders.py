"""Walking a folder and the folders that it links to."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Contents:
    """What lies in a folder, at any depth. Paths are relative to it, and ``left_out`` gives each a reason."""

    files: list[Path] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)
    real_folders: set[Path] = field(default_factory=set)  # all that were entered, as absolute paths with no links


def walk_folder(root: Path) -> Contents:
    """Return the visible files under a folder in order, and everything else that is there.

    Each folder is entered once, under its own name if it has one here, and else through the first link to it.
    """
    contents = Contents()
    above = set(root.resolve().parents)
    waiting = deque([Path()])
    while waiting:
        folder = waiting.popleft()
        real = (root / folder).resolve()
        if real in contents.real_folders or real in above:
            contents.left_out[folder] = "links back to the input"
            continue
        contents.real_folders.add(real)
        try:
            names = sorted(entry.name for entry in (root / folder).iterdir())
        except OSError:
            contents.left_out[folder] = "cannot be read"
            continue
        for relative in (folder / name for name in names):
            path = root / relative
            if reason := _obstacle(path):
                contents.left_out[relative] = reason
            elif path.is_file():
                contents.files.append(relative)
            elif path.is_symlink():
                waiting.append(relative)
            else:
                waiting.appendleft(relative)
    contents.files.sort()
    return contents


def _obstacle(path: Path) -> str | None:
    """Return why the path is neither read nor entered, or None."""
    if path.name.startswith("."):
        return "hidden"
    try:
        path.stat()
    except PermissionError:
        return "cannot be read"
    except OSError:
        return "a broken link"
    return None if path.is_file() or path.is_dir() else "not a plain file"
