"""What the formats that hold trees have in common: blocks of lines, each with one tree."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from eerecover.errors import InputError, NoTreesError
from eerecover.io.reader import Record, read_records
from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS

# Each line comes with its number.
Lines = Iterable[tuple[int, str]]
Block = list[tuple[int, str]]

_MAX_SENTENCE_CHARACTERS = 5 * MAX_RECOVERED_CHARACTERS  # CoNLL-U has two trees, the text and the rows


def blocks_of(lines: Lines, name: str) -> Iterator[Block]:
    """Yield the runs of lines between blank ones."""
    for has_text, run in groupby(lines, lambda line: bool(line[1].strip())):
        if not has_text:
            continue
        block = []
        size = 0
        for number, text in run:
            block.append((number, text))
            size += len(text)
            if size > _MAX_SENTENCE_CHARACTERS:
                raise InputError(f"{name}:{block[0][0]}: this sentence never ends; put a blank line after each")
        yield block


def read_one_tree(text: str, name: str, line: int) -> Record:
    """Return the record of a text that must be one bracketed tree and nothing else."""
    try:
        record, *rest = read_records([text], name, line)
    except NoTreesError:
        rest = []
    if len(rest) != 1 or record.markup.strip() or rest[0].markup.strip():
        raise InputError(f"{name}:{line}: this is not one bracketed tree; check its brackets and tags")
    return record
