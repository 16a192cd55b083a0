"""What files beside a file of trees say about them: who speaks, and what each ``*pro*`` refers to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.corpora.coref import Link, read_coref
from eerecover.io.decoding import encoding_of
from eerecover.io.files import TreeFile
from eerecover.io.lines import TextFile
from eerecover.trees.node import Node

_ONTONOTES_SPEAKERS = ".speaker"


def path_beside(file: TreeFile, suffix: str) -> Path | None:
    """Return the file of the same name with this extension, in small letters or capitals."""
    return file.beside(suffix) or file.beside(suffix.upper())


def _beside(file: TreeFile, suffix: str) -> TextFile | None:
    """Return the file with this extension, to be read in the encoding that the user named, if any."""
    path = path_beside(file, suffix)
    return TextFile(path, file.encoding) if path else None


def read_speakers(file: TreeFile, trees: int | None = None) -> Iterator[str | None]:
    """Yield the speaker of each tree of ``a.mrg``, from ``a.speakers`` or else OntoNotes' ``a.speaker``.

    Each has a line a tree. A blank one is an unknown speaker.
    """
    sidecar = _beside(file, ".speakers") or _beside(file, _ONTONOTES_SPEAKERS)
    if sidecar is None:
        return
    if file.path and file.path.is_file() and not file.encoding:  # a few names cannot tell GB18030 from Big5
        sidecar.companion_encoding = encoding_of(file.path)
    if trees is None:
        trees = sum(record.tree is not None for record in replace(file).records(skim=True))
    lines = 0
    last_named = 0  # blank lines may follow it
    for speaker in _speakers(sidecar):
        lines += 1
        if speaker:
            last_named = lines
    if not last_named <= trees <= lines:
        raise InputError(
            f"{sidecar.name}: {lines} lines, but {file.name} has {trees} trees; give each a speaker, or remove it"
        )
    yield from _speakers(sidecar)


def _speakers(file: TextFile) -> Iterator[str | None]:
    """Yield the name on each line. OntoNotes has it in the third column, after two times."""
    for number, line in file.lines():
        name = line.strip()
        if name and file.name.lower().endswith(_ONTONOTES_SPEAKERS):
            columns = name.split("\t") if name.count("\t") >= 2 else name.split()
            if len(columns) < 3:
                raise InputError(
                    f"{file.name}:{number}: not a line of OntoNotes' speakers; give a start, an end and a name, "
                    "or call a file of names alone .speakers"
                )
            name = columns[2].strip().strip('"')
        yield name or None


def read_links(file: TreeFile, trees: Sequence[Node]) -> dict[int, list[Link]]:
    """Return each tree's links: the rows of ``a.links``, where trees count from 1, or else those of ``a.coref``."""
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
    """Yield the links of a table. A quotation mark joins no cells, since a column of text may hold a lone one."""
    header: list[str] = []
    wanted = f"each of {', '.join(Link._fields)}, with tabs between"
    for number, line in file.lines():
        cells = [cell.strip().strip('"').lower() for cell in line.split("\t")]
        if not any(cells):
            continue
        if not header:
            header = [cell.replace(" ", "_") for cell in cells]
            if not set(header).issuperset(Link._fields):
                raise InputError(f"{file.name}:{number}: not the header; the first line must name {wanted}")
            continue
        try:
            tree, gap, target, start, end = (_whole_number(cells[header.index(key)]) for key in Link._fields)
        except (IndexError, ValueError) as error:
            raise InputError(f"{file.name}:{number}: not a link; give a whole number under {wanted}") from error
        yield Link(tree - 1, gap, target - 1, start, end)


def _whole_number(cell: str) -> int:
    """Return the number in a cell. Spreadsheets and pandas may write 12 as 12.0."""
    number = float(cell)
    if not number.is_integer():
        raise ValueError(f"{cell} is not whole")
    return int(number)
