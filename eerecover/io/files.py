"""Files and folders of trees."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from eerecover.errors import InputError, NoTreesError
from eerecover.io.brackets.line_ends import CurrentLine, with_line_ends
from eerecover.io.containers.detection import read_container, read_opening
from eerecover.io.decoding import DecodedText, open_bytes
from eerecover.io.folders import walk_folder
from eerecover.io.lines import split_lines
from eerecover.io.prose import ProseReader
from eerecover.io.reader import Record, read_records
from eerecover.io.spoken import SUBTITLE_SUFFIXES, SpokenText

_GENRE_SUFFIXES = (".nw", ".mz", ".bn", ".bc", ".wb", ".df", ".sc", ".cs")  # of CTB 8 and 9
CTB_SUFFIXES = (".fid", *_GENRE_SUFFIXES)  # .fid is CTB 5's
_TREE_SUFFIXES = (".mrg", ".tree", ".trees", ".penn", ".ptb", ".ctb", ".txt", ".parse", *CTB_SUFFIXES)
_CONTAINER_ENDINGS = (".onf", "conll", ".conllu")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")  # beside other trees they may be anything, so a folder passes them over
# What lies beside a file of trees, in our own layout and in OntoNotes.
SPEAKER_SIDECARS = (".speakers", ".speaker")
_COMPANIONS = (*SPEAKER_SIDECARS, ".links", ".coref", ".name", ".parallel", ".prop", ".sense")
TRAINING_SIDECARS = (*SPEAKER_SIDECARS, ".links", ".coref", ".parsed", ".beam")
SIDECARS = (*_COMPANIONS, ".parsed", ".beam")
_CORENLP_ENDINGS = (".out", ".json")  # which it adds to the whole name of the text that it parses
_GENRE_FOLDERS = ("bc", "bn", "mz", "nw", "tc", "wb")  # of OntoNotes


@dataclass
class TreeFile:
    """One input. ``path`` is None for standard input; ``relative`` is its place in the folder that was named."""

    path: Path | None
    relative: Path
    encoding: str | None = None
    in_folder: bool = False
    line_buffered: bool = False  # whether each tree from a pipe is given as it arrives, and then the end of its line
    prose: ProseReader | None = None  # its reader, if it holds raw text and not trees
    spoken: SpokenText | None = None  # and then its lines, once reading has begun
    is_container: bool = False  # known once reading has begun
    has_trees: bool = False  # likewise
    encoding_warning: str | None = None  # known once the file is read

    @property
    def name(self) -> str:
        """What messages call the input."""
        return "<stdin>" if self.path is None else str(self.path)

    @property
    def _unpacked(self) -> Path:
        return self.relative.with_suffix("") if self.relative.suffix.lower() == ".gz" else self.relative

    @property
    def stem(self) -> str:
        """The file's name without its extension or ``.gz``."""
        return self._unpacked.stem

    @property
    def suffix(self) -> str:
        """The file's extension, in lower case and without ``.gz``."""
        return self._unpacked.suffix.lower()

    @property
    def genre(self) -> str:
        """The genre, by CTB's extension or OntoNotes' folder, or else the name up to its last hyphen."""
        if self.suffix in _GENRE_SUFFIXES:
            return self.suffix[1:]
        for folder in (self.path or self.relative).parts[-4:-1]:  # OntoNotes has genre/source/section/file
            if folder in _GENRE_FOLDERS:
                return folder
        return self.stem.rpartition("-")[0] or "other"

    def beside(self, suffix: str) -> Path | None:
        """Return the file of the same name with this extension, if there is one."""
        if self.path is None:
            return None
        path = self.path.with_name(self.stem + suffix)
        return path if path.is_file() else None

    def mirrored(self, suffix: str | None) -> Path:
        """Return the file's place in an output folder. With no new extension, bracketed trees keep their name."""
        if not suffix:
            if not self.suffix.endswith(_CONTAINER_ENDINGS + _JSON_SUFFIXES):
                return self.relative
            suffix = ".mrg"
        is_packed = self._unpacked != self.relative
        if is_packed and suffix not in (".html", ".svg"):  # a browser opens no packed page
            suffix += ".gz"
        return self.relative.with_name(self.stem + suffix)

    def records(self, skim: bool = False) -> Iterator[Record]:
        """Yield the file's records. Afterwards ``encoding`` names the encoding that was used.

        A file with no trees gives nothing if it was found in a folder, and an error if it was named.
        """
        try:
            with open_bytes(self.path, "check the path and its rights") as stream:
                text = DecodedText(stream, self.name, self.encoding, self.line_buffered)
                for record in self._read(iter(text), skim):
                    if record.tree is not None:
                        self.has_trees = True
                    yield record
                self.encoding = text.encoding
                self.encoding_warning = text.warning()
        except NoTreesError:
            if not self.in_folder:
                raise

    def _read(self, text: Iterator[str], skim: bool) -> Iterator[Record]:
        """Return the records of the text, from the reader that its format needs."""
        if self.prose:
            self.spoken = SpokenText(split_lines(text, self.name), self.name, self.prose.speakers, self.line_buffered)
            return self.prose(self.spoken, self.name, self.line_buffered)
        opening = read_opening(text)
        pieces = chain([opening], text)
        contained = read_container(opening, pieces, self.name)
        self.is_container = contained is not None
        if contained is not None:
            return with_line_ends(contained, lambda _: "\n") if self.line_buffered else contained
        if not self.line_buffered:
            return read_records(pieces, self.name, skim=skim)
        line = CurrentLine()
        return with_line_ends(read_records(line.follow(pieces), self.name, skim=skim), line.rest_after)

    def documents(self) -> Iterator[list[Record]]:
        """Yield the records that have a tree, a document at a time."""
        document: list[Record] = []
        for record in self.records():
            if document and (record.starts_document or record.tree is None):
                yield document
                document = []
            if record.tree is not None:
                document.append(record)


@dataclass
class Listing:
    """The files that a run reads, and the reason for each path in its folders that it leaves out."""

    files: list[TreeFile] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)


def find_files(names: Iterable[str | Path | TreeFile], encoding: str | None = None) -> list[TreeFile]:
    """Return the inputs behind files, folders and ``-``."""
    return list_inputs(names, encoding).files


def list_inputs(
    names: Iterable[str | Path | TreeFile],
    encoding: str | None = None,
    sidecars: Sequence[str] = (),
    why_not_read: Callable[[Path], str | None] = lambda _: None,
    is_text: bool = False,
) -> Listing:
    """Return the inputs behind files, folders and ``-``, and what the folders hold besides.

    A folder gives its files with a treebank's extension or, if it has none of those, all its files. ``sidecars`` are
    the extensions that the caller reads beside them. ``why_not_read`` may give a reason to leave out a folder's file.
    With ``is_text``, a folder gives its .txt files and subtitles or, if it has none, all that are not named as trees.
    """
    listing = Listing()
    for name in names:
        if isinstance(name, TreeFile):
            listing.files.append(name)
            continue
        path = Path(name)
        if name == "-":
            listing.files.append(TreeFile(None, Path("stdin"), encoding))
        elif path.is_dir():
            folder = _list_folder(path, encoding, why_not_read)
            folder = _texts_of(folder) if is_text else _trees_of(folder, sidecars)
            listing.files += folder.files
            listing.left_out |= folder.left_out
        elif path.exists():
            listing.files.append(TreeFile(path, Path(path.name), encoding))
        else:
            raise InputError(f"{path}: no such file or folder; check the path")
    return listing


def visible_files(folder: Path) -> list[Path]:
    """Return the files at any depth, in order, relative to the folder."""
    return walk_folder(folder).files


def _list_folder(folder: Path, encoding: str | None, why_not_read: Callable[[Path], str | None]) -> Listing:
    """Return the files of one folder that may be read, and the reason for each path that may not."""
    contents = walk_folder(folder)
    left_out = {folder / path: reason for path, reason in contents.left_out.items()}
    if not contents.files:
        others = "".join(f", and {path} is left out ({reason})" for path, reason in sorted(left_out.items())[:3])
        raise InputError(f"{folder}: the folder has no files{others}; name the folder of the input")
    left_out |= {folder / path: reason for path in contents.files if (reason := why_not_read(folder / path))}
    readable = (path for path in contents.files if folder / path not in left_out)
    return Listing([TreeFile(folder / path, path, encoding, in_folder=True) for path in readable], left_out)


def _texts_of(folder: Listing) -> Listing:
    """Return those of a folder's files that hold raw text."""
    texts = [file for file in folder.files if file.suffix in (".txt", *SUBTITLE_SUFFIXES)]
    texts = texts or [file for file in folder.files if not is_named_as_trees(file)]
    others = {file.path for file in folder.files} - {file.path for file in texts}
    return Listing(texts, folder.left_out | {path: "not named .txt" for path in others if path})


def _trees_of(folder: Listing, sidecars: Sequence[str]) -> Listing:
    """Return those of a folder's files that hold trees."""
    files = {file.path: file for file in folder.files if file.path}
    left_out = dict(folder.left_out)
    for path, file in files.items():
        if any(Path(f"{path}{ending}") in files for ending in _CORENLP_ENDINGS) and not _holds_a_tree(file):
            left_out[path] = "the text of a parser's output"
    files = {path: file for path, file in files.items() if path not in left_out}
    chosen = _files_of_trees(files)
    read_beside = {file.beside(suffix) for file in chosen.values() for suffix in sidecars}
    for path in files.keys() - chosen.keys() - read_beside:
        is_container = files[path].suffix.endswith(_CONTAINER_ENDINGS)
        left_out[path] = "beside bracketed trees of the same name" if is_container else "no treebank's extension"
    return Listing(list(chosen.values()), left_out)


def _files_of_trees(files: dict[Path, TreeFile]) -> dict[Path, TreeFile]:
    """Return those of a folder's files that are read: the ones with a treebank's extension, or else nearly all."""
    named = {path: file for path, file in files.items() if is_named_as_trees(file, lambda other: other in files)}
    if any(file.suffix in _TREE_SUFFIXES for file in named.values()):
        return {path: file for path, file in files.items() if path in named or path.name.endswith(".txt.out")}
    if named:  # containers alone
        return {path: file for path, file in files.items() if file.suffix not in _COMPANIONS}
    return files


def _holds_a_tree(file: TreeFile) -> bool:
    try:
        return any(record.tree is not None for record in replace(file).records(skim=True))
    except InputError:
        return False


def is_named_as_trees(file: TreeFile, is_read: Callable[[Path], bool] = lambda _: True) -> bool:
    """Return whether the file has the extension of trees, or of a format that holds them.

    A container is passed over where the same document has a plain file of trees that ``is_read``, as in OntoNotes.
    """
    if not file.suffix.endswith(_CONTAINER_ENDINGS):
        return file.suffix in _TREE_SUFFIXES
    suffixes = [suffix + packed for suffix in _TREE_SUFFIXES if suffix != ".txt" for packed in ("", ".gz")]
    plain_files = (file.beside(suffix) for suffix in suffixes)
    return not any(path is not None and is_read(path) for path in plain_files)
