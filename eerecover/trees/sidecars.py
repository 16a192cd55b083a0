"""What files beside a file of trees say about them: who speaks, and what each ``*pro*`` refers to."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.trees.files import TreeFile
from eerecover.trees.lines import TextFile


class Link(NamedTuple):
    """From a ``*pro*`` to the words of its antecedent. Trees count from 0 here, and from 1 in the file."""

    tree: int
    gap: int
    antecedent_tree: int
    start: int
    end: int


def _beside(file: TreeFile, suffix: str) -> TextFile | None:
    return TextFile(path) if file.path and (path := file.path.with_suffix(suffix)).is_file() else None


def read_speakers(file: TreeFile, trees: int | None = None) -> Iterator[str | None]:
    """The lines of ``a.speakers``, one for each tree of ``a.mrg``. A blank one is an unknown speaker."""
    if (sidecar := _beside(file, ".speakers")) is None:
        return
    if trees is None:
        trees = sum(record.tree is not None for record in replace(file).records())
    named = [0, 0]  # the last line with a name, and the last line
    for number, line in sidecar.lines():
        named = [number if line.strip() else named[0], number]
    if not named[0] <= trees <= named[1]:
        raise InputError(
            f"{sidecar.name}: {named[1]} lines, but {file.name} has {trees} trees; give each a speaker, or remove it"
        )
    for _, line in sidecar.lines():
        yield line.strip() or None


def read_links(file: TreeFile) -> dict[int, list[Link]]:
    """The rows of ``a.links``, by tree."""
    links: dict[int, list[Link]] = {}
    if sidecar := _beside(file, ".links"):
        rows = csv.DictReader((line for _, line in sidecar.lines()), delimiter="\t", quoting=csv.QUOTE_NONE)
        try:
            for row in rows:
                tree, gap, target, start, end = (int(row[key]) for key in Link._fields)
                links.setdefault(tree - 1, []).append(Link(tree - 1, gap, target - 1, start, end))
        except (KeyError, TypeError, ValueError, csv.Error) as error:
            raise InputError(
                f"{sidecar.name}:{rows.line_num}: not a link; give a number under each of {', '.join(Link._fields)}, "
                "with tabs between"
            ) from error
    return links
