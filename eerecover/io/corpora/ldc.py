"""The Chinese trees of CTB 5 to 9 and OntoNotes 4 and 5, as the LDC lays them out, and their named splits."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from eerecover.errors import InputError
from eerecover.io.decoding import open_bytes
from eerecover.io.files import CTB_SUFFIXES, TRAINING_SIDECARS, TreeFile, is_named_as_trees
from eerecover.io.folders import walk_folder
from eerecover.resources import data_dir

_CTB = re.compile(r"chtb_(\d{3,4})", re.IGNORECASE)
_NUMBERED = re.compile(r".+_(\d{4})")
_ONTONOTES = (".parse", ".onf")  # the first is read where a document has both
_OPENS_A_TREE = re.compile(rb"\([A-Z][-A-Z0-9=]*\s*\([-A-Z]")
_SEARCHED_BYTES = 1 << 20
_NOT_CHINESE_TREES = {"english", "arabic", "doc", "docs"}  # folders of a release


@cache
def _splits_file() -> dict[str, Any]:
    return tomllib.loads((data_dir("treebank") / "splits.toml").read_text(encoding="utf-8"))


def split_names() -> list[str]:
    """Return the names of the splits in ``treebank/splits.toml``."""
    return list(_splits_file()["splits"])


def is_ldc_folder(folder: Path) -> bool:
    """Return whether the folder holds CTB or OntoNotes as the LDC lays them out."""
    if not folder.is_dir():
        return False
    if any(TreeFile(path, path).suffix in CTB_SUFFIXES for path in folder.rglob("chtb_*")):
        return True
    return any(TreeFile(path, path).suffix in _ONTONOTES for path in folder.rglob("chinese/annotations/**/*_*"))


class Release:
    """One file of trees for each document under a folder, found by its number at any depth.

    ``left_out`` gives the reason for each path under the folder that is none of ``files()``, nor read beside one.
    """

    def __init__(self, folder: Path, encoding: str | None = None) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder; name the one that the LDC's archive unpacks to")
        self._folder = folder
        copies: dict[str, list[TreeFile]] = {}
        self._others: list[TreeFile] = []
        contents = walk_folder(folder)
        left_out = {folder / path: reason for path, reason in contents.left_out.items()}
        for path in contents.files:
            if not _NOT_CHINESE_TREES.isdisjoint(path.parts):
                left_out[folder / path] = "documentation or another language"
                continue
            file = TreeFile(folder / path, path, encoding, in_folder=True)
            ctb = _CTB.fullmatch(file.stem)
            name = f"chtb_{int(ctb[1]):04}" if ctb else str(path.with_name(file.stem))
            wanted = (*CTB_SUFFIXES, *_ONTONOTES, ".mrg") if ctb else _ONTONOTES
            if file.suffix in wanted and _NUMBERED.fullmatch(name):
                copies.setdefault(name, []).append(file)
            elif not ctb and is_named_as_trees(file):
                self._others.append(file)
            else:
                left_out[folder / path] = "not named as the release's trees"
        chosen = {name: _with_trees(files) for name, files in sorted(copies.items())}
        for name, files in copies.items():
            reason = "another form of a document that is read" if chosen[name] else "no trees"
            left_out |= {folder / file.relative: reason for file in files if file is not chosen[name]}
        self._numbered = [(int(name[-4:]), name, file) for name, file in chosen.items() if file]
        if not self._numbered:
            raise InputError(
                f"{folder}: no trees of CTB (chtb_0001.fid, chtb_0001.nw) or OntoNotes (.parse, .onf) under it; "
                "name the folder that the LDC's archive unpacks to"
            )
        read_beside = {file.beside(suffix) for file in self.files() for suffix in TRAINING_SIDECARS}
        self.left_out = {path: reason for path, reason in left_out.items() if path not in read_beside}

    def files(self) -> list[TreeFile]:
        """Return every document's file, and any other files of trees that lie among them."""
        return [file for _, _, file in self._numbered] + self._others

    def part(self, split: str, part: str, warn: Callable[[str], None]) -> list[TreeFile]:
        """Return the files of a split's ``train``, ``dev`` or ``test`` part, with a warning if some are missing."""
        rule = _splits_file()["splits"][split]
        wanted = _numbers(rule[part])
        what = f"the {part} part of the split {split!r}"
        if "digits" in rule:
            files = [file for number, _, file in self._numbered if number % 10 ** rule["digits"] in wanted]
            missing = ""
        else:
            found = {number: file for number, name, file in self._numbered if _CTB.fullmatch(name) and number in wanted}
            files = list(found.values())
            missing = _ranges((wanted & _numbers(_splits_file()["released"])) - set(found))
        if not files:
            numbers = f" (chtb_{missing})" if missing else ""
            raise InputError(
                f"{self._folder}: no file of {what}{numbers}; name the corpus's top folder, or choose another --split"
            )
        if missing:
            warn(f"{self._folder}: {what} lacks chtb_{missing}, so its figures are not comparable with the paper's")
        return files


def _with_trees(copies: list[TreeFile]) -> TreeFile | None:
    """Return the one of a document's files that has its trees, if any has.

    Sister folders hold the same names without trees, and some releases have each file in two encodings.
    """
    copies.sort(key=lambda file: ("bracketed" not in file.relative.parts, file.suffix == ".onf"))
    first = copies[0]
    if "bracketed" in first.relative.parts or first.suffix in _ONTONOTES:
        return first
    return next((file for file in copies if _has_trees(file)), None)


def _has_trees(file: TreeFile) -> bool:
    with open_bytes(file.path, "check its rights") as stream:
        opening = stream.read(_SEARCHED_BYTES).replace(b"\0", b"")  # UTF-16 has a zero beside each ASCII byte
    return _OPENS_A_TREE.search(opening) is not None


def _numbers(ranges: list[list[int]]) -> set[int]:
    """Return the numbers in ranges that include both their ends."""
    return {number for first, last in ranges for number in range(first, last + 1)}


def _ranges(numbers: set[int]) -> str:
    """Return the numbers written as ranges.

    >>> _ranges({1, 2, 3, 900})
    '0001-0003, 0900'
    """
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(f"{first:04}" if first == last else f"{first:04}-{last:04}" for first, last in runs)
