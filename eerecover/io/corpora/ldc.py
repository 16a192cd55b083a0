"""The Chinese trees of CTB 5 to 9 and OntoNotes 4 and 5, as the LDC lays them out, and their named splits."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from eerecover.errors import InputError
from eerecover.io.decoding import open_bytes
from eerecover.io.files import CTB_SUFFIXES, TreeFile, is_named_as_trees, visible_files
from eerecover.resources import data_dir

_CTB = re.compile(r"chtb_(\d{3,4})", re.IGNORECASE)
_NUMBERED = re.compile(r".+_(\d{4})")
_ONTONOTES = (".parse", ".onf")  # the first is read where a document has both
_NOT_CHINESE_TREES = {"english", "arabic", "doc", "docs"}  # folders of a release


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((data_dir("treebank") / "splits.toml").read_text(encoding="utf-8"))


def split_names() -> list[str]:
    return list(_table()["splits"])


def is_ldc_folder(folder: Path) -> bool:
    return folder.is_dir() and (
        any(TreeFile(path, path).suffix in CTB_SUFFIXES for path in folder.rglob("chtb_*"))
        or any(TreeFile(path, path).suffix in _ONTONOTES for path in folder.rglob("chinese/annotations/**/*_*"))
    )


class Release:
    """One file of trees for each document under a folder, found by its number at any depth."""

    def __init__(self, folder: Path, encoding: str | None = None) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder; name the one that the LDC's archive unpacks to")
        self._folder = folder
        copies: dict[str, list[TreeFile]] = {}
        self._others: list[TreeFile] = []
        for path in visible_files(folder):
            file = TreeFile(folder / path, path, encoding, in_folder=True)
            wanted: tuple[str, ...]
            if ctb := _CTB.fullmatch(file.stem):
                name, wanted = f"chtb_{int(ctb[1]):04}", (*CTB_SUFFIXES, *_ONTONOTES, ".mrg")
            else:
                name, wanted = str(path.with_name(file.stem)), _ONTONOTES
            if not _NOT_CHINESE_TREES.isdisjoint(path.parts):
                continue
            if file.suffix in wanted and _NUMBERED.fullmatch(name):
                copies.setdefault(name, []).append(file)
            elif not ctb and is_named_as_trees(file):
                self._others.append(file)
        chosen = {name: _with_trees(files) for name, files in sorted(copies.items())}
        self._numbered = [(int(name[-4:]), name, file) for name, file in chosen.items() if file]
        if not self._numbered:
            raise InputError(
                f"{folder}: no trees of CTB (chtb_0001.fid, chtb_0001.nw) or OntoNotes (.parse, .onf) under it; "
                "name the folder that the LDC's archive unpacks to"
            )

    def files(self) -> list[TreeFile]:
        """With any other files of trees that lie among the release's."""
        return [file for _, _, file in self._numbered] + self._others

    def part(self, split: str, part: str, warn: Callable[[str], None]) -> list[TreeFile]:
        """``train``, ``dev`` or ``test``. A part that lacks some files is used, with a warning that names them."""
        rule = _table()["splits"][split]
        wanted, what = _numbers(rule[part]), f"the {part} part of the split {split!r}"
        if "digits" in rule:
            files = [file for number, _, file in self._numbered if number % 10 ** rule["digits"] in wanted]
            missing = ""
        else:
            found = {number: file for number, name, file in self._numbered if _CTB.fullmatch(name) and number in wanted}
            files, missing = list(found.values()), _ranges((wanted & _numbers(_table()["released"])) - set(found))
        if not files:
            raise InputError(
                f"{self._folder}: no file of {what}{missing and f' (chtb_{missing})'}; "
                "name the corpus's top folder, or choose another --split"
            )
        if missing:
            warn(f"{self._folder}: {what} lacks chtb_{missing}, so its figures are not comparable with the paper's")
        return files


def _with_trees(copies: list[TreeFile]) -> TreeFile | None:
    """Sister folders hold the same names untreed, and some releases have each file in two encodings."""
    copies.sort(key=lambda file: ("bracketed" not in file.relative.parts, file.suffix == ".onf"))
    first = copies[0]
    if "bracketed" in first.relative.parts or first.suffix in _ONTONOTES:
        return first
    return next((file for file in copies if _has_trees(file)), None)


def _has_trees(file: TreeFile) -> bool:
    with open_bytes(file.path, "check its rights") as stream:
        return re.search(rb"\([A-Z][-A-Z0-9=]*\s*\([-A-Z]", stream.read(1 << 20).replace(b"\0", b"")) is not None


def _numbers(ranges: list[list[int]]) -> set[int]:
    return {number for first, last in ranges for number in range(first, last + 1)}


def _ranges(numbers: set[int]) -> str:
    """
    >>> _ranges({1, 2, 3, 900})
    '0001-0003, 0900'
    """
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]:04}" + (f"-{run[-1]:04}" if run[1:] else "") for run in runs)
