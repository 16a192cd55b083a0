"""What files beside a file of trees say about them: who speaks, and what each ``*pro*`` refers to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from eerecover.errors import InputError
from eerecover.trees.coref import Link, read_coref
from eerecover.trees.files import TreeFile
from eerecover.trees.lines import TextFile
from eerecover.trees.node import Node


def _beside(file: TreeFile, suffix: str) -> TextFile | None:
    """Return the file with this extension, to be read in the encoding that the user named, if any."""
    return TextFile(path, file.encoding) if (path := file.beside(suffix)) else None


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
    found: Iterable[Link] = ()
    if sidecar := _beside(file, ".links"):
        found = _table_of_links(sidecar)
    elif sidecar := _beside(file, ".coref"):
        found = read_coref(sidecar, trees)
    links: dict[int, list[Link]] = {}
    for link in found:
        links.setdefault(link.tree, []).append(link)
    return links


def _table_of_links(file: TextFile) -> Iterator[Link]:
    """A quotation mark joins no cells, since a column of text may hold a lone one."""
    header: list[str] = []
    wanted = f"each of {', '.join(Link._fields)}, with tabs between"
    for number, line in file.lines():
        cells = [cell.strip().strip('"').lower() for cell in line.split("\t")]
        if not any(cells):
            continue
        if not header:
            header = cells
            if not set(header).issuperset(Link._fields):
                raise InputError(f"{file.name}:{number}: not the header; the first line must name {wanted}")
            continue
        try:
            tree, gap, target, start, end = (int(cells[header.index(key)]) for key in Link._fields)
        except (IndexError, ValueError) as error:
            raise InputError(f"{file.name}:{number}: not a link; give a whole number under {wanted}") from error
        yield Link(tree - 1, gap, target - 1, start, end)
