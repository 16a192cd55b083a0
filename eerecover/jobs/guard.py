"""The rule that guards every command that writes.

No run replaces a file that lies among its inputs, read or not, and no run reads its own output. Among the inputs are
the files that are named, the file behind standard input, the files beside a file of trees, everything in a named
folder, and the model. There are two exceptions: a file of bracketed trees may be rewritten as itself, and a file that
was not named may be replaced if its receipt shows that a run on the same inputs wrote it.

An output folder that holds a named file, as in ``d/*.mrg -o d``, is guarded too, since the user never named the files
that would be replaced there. Only one with a receipt may be.
"""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from eerecover.errors import InputError
from eerecover.io.files import SIDECARS, Listing, TreeFile, list_inputs
from eerecover.io.folders import walk_folder
from eerecover.io.output import is_stream, require_writable
from eerecover.io.receipts import Receipt, digest, is_receipt_file, read_receipt, write_receipt

Identity = tuple[int, int]  # a device and an inode, which all the links to a file share


def identity(source: Path | IO[str] | None) -> Identity | None:
    """Return the identity of the plain file behind a path or an open stream, or None if there is no such file."""
    if source is None:
        return None
    try:
        status = source.stat() if isinstance(source, Path) else os.fstat(source.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def is_rewritten(target: Path | None, sources: Sequence[TreeFile]) -> bool:
    """Return whether the target is the very file that its one source is read from."""
    if target is None or len(sources) != 1 or is_stream(target):
        return False
    return identity(target) is not None and identity(target) == identity(sources[0].path or sys.stdin)


class Guard:
    """The inputs of one run, against which its outputs are checked.

    ``names`` are the files, folders and ``-`` that hold its data. ``output`` is its file or folder, if it has one.
    ``resources`` are what else it reads, such as a model.
    """

    def __init__(
        self, names: Sequence[str | Path], output: Path | None, resources: Iterable[str | Path | None] = ()
    ) -> None:
        self._output = None if output is None else _real(output)
        self._named: set[Identity | None] = set()
        self._nearby: set[Identity | None] = set()  # in a named folder, or beside a named file
        self._folders: set[Path] = set()
        self._parents: set[Path] = set()  # the folders that hold a named file
        self._roots = {_real(Path(name)) for name in names if Path(name).is_dir()}
        self._streams = {identity(sys.stdout), identity(sys.stderr)} - {None}
        for name in [*names, *filter(None, resources)]:
            self._add(name)
        self._named.discard(None)
        self._nearby.discard(None)
        self._origin = digest(sorted(_relative_path(self._output or Path.cwd(), _real(Path(name))) for name in names))

    def _add(self, name: str | Path) -> None:
        path = Path(name)
        if name == "-":
            self._named.add(identity(sys.stdin))
        elif path.is_dir():
            contents = walk_folder(path)
            self._folders |= contents.real_folders
            self._nearby.update(identity(path / found) for found in [*contents.files, *contents.left_out])
        elif path.is_file():
            self._named.add(identity(path))
            self._parents.add(_real(path.parent))
            self._nearby.update(identity(TreeFile(path, path).beside(suffix)) for suffix in SIDECARS)

    def list_inputs(
        self, names: Iterable[str | Path], encoding: str | None, sidecars: Sequence[str] = (), is_text: bool = False
    ) -> Listing:
        """Return the files to read, without the run's own output. ``sidecars`` are the extensions read beside them."""
        listing = list_inputs(names, encoding, sidecars, self._why_not_read, is_text)
        return Listing(
            listing.files, {path: why for path, why in listing.left_out.items() if not is_receipt_file(path)}
        )

    def _why_not_read(self, path: Path) -> str | None:
        if identity(path) in self._streams:
            return "this run's output"
        if self._output is None or not _real(path).is_relative_to(self._output):
            return None
        if self._is_earlier_output(path):
            return "an earlier output"
        is_inner_folder = self._output.is_dir() and not any(root.is_relative_to(self._output) for root in self._roots)
        return "in the output folder" if is_inner_folder else None

    def check(self, target: Path | None, rewrites: Sequence[TreeFile] = ()) -> None:
        """Refuse a target that may not be written. None is standard output.

        ``rewrites`` are the files that go into it, if it will hold bracketed trees. One that turns out to be a
        container of trees is refused, so check again once reading has begun.
        """
        if target is None or is_stream(target):
            self._check_stream(target)
            return
        if identity(target) is None:
            return
        as_itself = is_rewritten(target, rewrites) and not rewrites[0].is_container
        if not as_itself and identity(target) in self._named:
            raise InputError(f"{target}: the output would replace this input; name another output")
        if not as_itself and self._is_guarded(target):
            raise InputError(
                f"{target}: the output would replace this file, which lies among the inputs; "
                "name another output, or remove the file if it is not needed"
            )
        require_writable(target)

    def _check_stream(self, target: Path | None) -> None:
        """Refuse a stream that adds to an input. An empty file in an input folder is what ``>`` leaves, and is none."""
        found = identity(target or sys.stdout)
        is_nearby_input = found in self._nearby and os.stat(target or sys.stdout.fileno()).st_size > 0
        if found in self._named or is_nearby_input:
            raise InputError(
                f"{target or '<stdout>'}: it leads into one of the inputs; send it to another file, or name one with -o"
            )

    def check_work_folder(self, folder: Path) -> None:
        """Refuse a folder for files of trees that a second run would take for input."""
        if self._is_in_a_folder(folder):
            raise InputError(f"{folder}: it lies in a folder of the input; name another folder with --work")

    def record(self, target: Path | None, recipe: str = "", is_needed: bool = False) -> None:
        """Give a finished output its receipt. The caller gives none to an input that was rewritten as itself."""
        if target is not None and not is_stream(target):
            is_among_inputs = self._is_in_a_folder(target) or self._is_derived_beside_an_input(target)
            write_receipt(target, Receipt(self._origin, recipe), is_needed or is_among_inputs)

    def _is_guarded(self, path: Path) -> bool:
        """Return whether a file that was not named lies among the inputs, and is no earlier output."""
        if identity(path) in self._nearby or self._is_in_a_folder(path):
            return not self._is_earlier_output(path)
        return self._is_derived_beside_an_input(path) and read_receipt(path) is None

    def _is_derived_beside_an_input(self, path: Path) -> bool:
        """Return whether the path is in the output folder, and that folder holds a named file."""
        return self._output in self._parents and _real(path.parent) == self._output

    def _is_in_a_folder(self, path: Path) -> bool:
        return not self._folders.isdisjoint([_real(path), *_real(path).parents])

    def _is_earlier_output(self, path: Path) -> bool:
        receipt = read_receipt(path)
        return receipt is not None and receipt.origin == self._origin


def _relative_path(start: Path, end: Path) -> str:
    """Return ``end`` relative to ``start``, which stays true when a project is moved. Across drives it is absolute."""
    return os.path.relpath(end, start) if start.drive == end.drive else str(end)


def _real(path: Path) -> Path:
    """Return the path with its links followed. ``Path.resolve`` raises on a loop of links before Python 3.13."""
    return Path(os.path.realpath(path))
