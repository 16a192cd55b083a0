"""What files beside a file of trees say about them: who speaks, and what each ``*pro*`` refers to."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eerecover.errors import InputError
from eerecover.trees.coref import Link, read_coref
from eerecover.trees.files import TreeFile
from eerecover.trees.lines import TextFile
from eerecover.trees.node import Node


def _beside(file: TreeFile, suffix: str) -> TextFile | None:
    return TextFile(path) if (path := file.beside(suffix)) else None


def read_speakers(file: TreeFile, trees: int | None = None) -> Iterator[str | None]:
    """The lines of ``a.speakers``, one for each tree of ``a.mrg``. A blank one is an unknown speaker."""
    if (sidecar := _beside(file, ".speakers")) is None:
        return
    if trees is None:
        trees = sum(record.tree is not None for record in replace(file).records(skim=True))
    named = [0, 0]  # the last line with a name, and the last line
    for number, line in sidecar.lines():
        named = [number if line.strip() else named[0], number]
    if not named[0] <= trees <= named[1]:
        raise InputError(
            f"{sidecar.name}: {named[1]} lines, but {file.name} has {trees} trees; give each a speaker, or remove it"
        )
    for _, line in sidecar.lines():
        yield line.strip() or None


def read_links(file: TreeFile, trees: Sequence[Node]) -> dict[int, list[Link]]:
    """By tree: the rows of ``a.links``, where trees count from 1, or else what OntoNotes' ``a.coref`` says."""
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
    elif sidecar := _beside(file, ".coref"):
        for link in read_coref(sidecar, trees):
            links.setdefault(link.tree, []).append(link)
    return links
