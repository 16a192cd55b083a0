"""Files and folders of trees."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from eerecover.errors import InputError, NoTreesError
from eerecover.trees.decoding import DecodedText
from eerecover.trees.node import Node
from eerecover.trees.reader import Record, read_records

# Parsers' usual names, then OntoNotes', CTB 5's, and the genres of CTB 8 and 9.
_TREE_SUFFIXES = {
    *(".mrg", ".tree", ".trees", ".penn", ".ptb", ".ctb", ".txt"),
    ".parse",
    ".fid",
    *(".nw", ".mz", ".bn", ".bc", ".wb", ".df", ".sc", ".cs"),
}


@dataclass
class TreeFile:
    """One input. ``path`` is None for standard input; ``relative`` is its place in the folder that was named."""

    path: Path | None
    relative: Path
    encoding: str | None = None
    in_folder: bool = False

    @property
    def name(self) -> str:
        return "<stdin>" if self.path is None else str(self.path)

    def is_at(self, path: Path) -> bool:
        return self.path is not None and path.is_file() and path.samefile(self.path)

    def records(self) -> Iterator[Record]:
        """Stream the file. Afterwards ``encoding`` names the encoding that was used. A folder's notes give nothing."""
        try:
            with nullcontext(sys.stdin.buffer) if self.path is None else self.path.open("rb") as stream:
                text = DecodedText(stream, self.name, self.encoding)
                yield from read_records(text, self.name)
                self.encoding = text.encoding
        except NoTreesError:
            if not self.in_folder:
                raise
        except OSError as error:
            raise InputError(
                f"{self.name}: cannot read it ({error.strerror}); check the path and its rights"
            ) from error

    def documents(self) -> Iterator[list[Node]]:
        """The file's trees, a document at a time."""
        document: list[Node] = []
        for record in self.records():
            if document and (record.starts_document or record.tree is None):
                yield document
                document = []
            if record.tree is not None:
                document.append(record.tree)


def find_files(names: Iterable[str | Path], encoding: str | None = None) -> list[TreeFile]:
    """The inputs behind files, folders and ``-``.

    A folder gives its files with a treebank's extension or, if it has none of those, all its files.
    """
    files = []
    for name in names:
        path = Path(name)
        if name == "-":
            files.append(TreeFile(None, Path("stdin"), encoding))
        elif path.is_dir():
            inside = sorted(found.relative_to(path) for found in path.rglob("*") if found.is_file())
            visible = [found for found in inside if not any(part.startswith(".") for part in found.parts)]
            chosen = [found for found in visible if found.suffix.lower() in _TREE_SUFFIXES] or visible
            if not chosen:
                raise InputError(f"{path}: the folder has no files; name a folder of bracketed trees")
            files += [TreeFile(path / found, found, encoding, in_folder=True) for found in chosen]
        elif path.exists():
            files.append(TreeFile(path, Path(path.name), encoding))
        else:
            raise InputError(f"{path}: no such file or folder; check the path")
    return files
