"""Files and folders of trees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from eerecover.errors import InputError, NoTreesError
from eerecover.trees.containers import read_container
from eerecover.trees.decoding import DecodedText, open_bytes
from eerecover.trees.lines import split_lines
from eerecover.trees.reader import Record, read_records

# CTB 5's, then the genres of CTB 8 and 9.
CTB_SUFFIXES = (".fid", ".nw", ".mz", ".bn", ".bc", ".wb", ".df", ".sc", ".cs")
_TREE_SUFFIXES = (".mrg", ".tree", ".trees", ".penn", ".ptb", ".ctb", ".txt", ".parse", *CTB_SUFFIXES)
_CONTAINER_ENDINGS = (".onf", "conll", ".conllu")
# What lies beside a container in OntoNotes, and in our own layout.
_COMPANIONS = (".coref", ".name", ".parallel", ".prop", ".sense", ".speaker", ".speakers", ".links")
_GENRE_FOLDERS = ("bc", "bn", "mz", "nw", "tc", "wb")  # of OntoNotes


@dataclass
class TreeFile:
    """One input. ``path`` is None for standard input; ``relative`` is its place in the folder that was named."""

    path: Path | None
    relative: Path
    encoding: str | None = None
    in_folder: bool = False
    is_container: bool = False  # known once reading has begun

    @property
    def name(self) -> str:
        return "<stdin>" if self.path is None else str(self.path)

    @property
    def _unpacked(self) -> Path:
        return self.relative.with_suffix("") if self.relative.suffix.lower() == ".gz" else self.relative

    @property
    def stem(self) -> str:
        return self._unpacked.stem

    @property
    def suffix(self) -> str:
        """In lower case, and without ``.gz``."""
        return self._unpacked.suffix.lower()

    @property
    def genre(self) -> str:
        """By CTB's extension or OntoNotes' folder, or else the name up to its last hyphen."""
        if self.suffix in CTB_SUFFIXES[1:]:
            return self.suffix[1:]
        folders = (name for name in (self.path or self.relative).parts[-4:-1] if name in _GENRE_FOLDERS)
        return next(folders, None) or self.stem.rpartition("-")[0] or "other"

    def beside(self, suffix: str) -> Path | None:
        """The file of the same name with this extension, if there is one."""
        return path if self.path and (path := self.path.with_name(self.stem + suffix)).is_file() else None

    def mirrored(self, suffix: str | None) -> Path:
        """Its place in an output folder. With no new extension, bracketed trees keep their name."""
        suffix = suffix or (".mrg" if self.suffix.endswith(_CONTAINER_ENDINGS) else None)
        packed = ".gz" if self._unpacked != self.relative and suffix != ".html" else ""
        return self.relative.with_name(self.stem + suffix + packed) if suffix else self.relative

    def is_at(self, path: Path) -> bool:
        return self.path is not None and path.is_file() and path.samefile(self.path)

    def records(self, skim: bool = False) -> Iterator[Record]:
        """Stream the file. Afterwards ``encoding`` names the encoding that was used. A folder's notes give nothing."""
        try:
            with open_bytes(self.path, "check the path and its rights") as stream:
                text = DecodedText(stream, self.name, self.encoding)
                rest = iter(text)
                pieces = chain([opening := next(rest)], rest)
                contained = read_container(opening, split_lines(pieces, self.name), self.name)
                self.is_container = contained is not None
                yield from contained or read_records(pieces, self.name, skim=skim)
                self.encoding = text.encoding
        except NoTreesError:
            if not self.in_folder:
                raise

    def documents(self) -> Iterator[list[Record]]:
        """The records that have a tree, a document at a time."""
        document: list[Record] = []
        for record in self.records():
            if document and (record.starts_document or record.tree is None):
                yield document
                document = []
            if record.tree is not None:
                document.append(record)


def find_files(names: Iterable[str | Path | TreeFile], encoding: str | None = None) -> list[TreeFile]:
    """The inputs behind files, folders and ``-``.

    A folder gives its files with a treebank's extension or, if it has none of those, all its files.
    """
    files = []
    for name in names:
        if isinstance(name, TreeFile):
            files.append(name)
            continue
        path = Path(name)
        if name == "-":
            files.append(TreeFile(None, Path("stdin"), encoding))
        elif path.is_dir():
            visible = [TreeFile(path / found, found, encoding, in_folder=True) for found in visible_files(path)]
            if not visible:
                raise InputError(f"{path}: the folder has no files; name a folder of bracketed trees")
            files += _choose(visible)
        elif path.exists():
            files.append(TreeFile(path, Path(path.name), encoding))
        else:
            raise InputError(f"{path}: no such file or folder; check the path")
    return files


def visible_files(folder: Path) -> list[Path]:
    """At any depth, in order, relative to the folder."""
    inside = sorted(found.relative_to(folder) for found in folder.rglob("*") if found.is_file())
    return [found for found in inside if not any(part.startswith(".") for part in found.parts)]


def _choose(files: list[TreeFile]) -> list[TreeFile]:
    named = list(filter(is_named_as_trees, files))
    if any(file.suffix in _TREE_SUFFIXES for file in named):
        return named
    return [file for file in files if not (named and file.suffix in _COMPANIONS)]


def is_named_as_trees(file: TreeFile) -> bool:
    """A container is passed over where the same document has a plain file of trees, as in OntoNotes."""
    if file.suffix.endswith(_CONTAINER_ENDINGS):
        return not any(file.beside(s + packed) for s in _TREE_SUFFIXES if s != ".txt" for packed in ("", ".gz"))
    return file.suffix in _TREE_SUFFIXES
