"""CoNLL-2012's columns, where each word's row has its bit of the parse."""

import re
from collections.abc import Iterator
from itertools import groupby

from eerecover.errors import InputError
from eerecover.io.containers.blocks import Block, Lines, blocks_of, read_one_tree
from eerecover.io.reader import Record
from eerecover.io.writer import escape

_PARSE_BIT = re.compile(r"(?:\([^\s()*]*)*\*\)*")
_WORD_COLUMN = 3
_TAG_COLUMN = 4
_PARSE_COLUMN = 5
_SPEAKER_COLUMN = 9


def read_conll_2012(lines: Lines, name: str) -> Iterator[Record]:
    """Yield a record for each sentence. The line that begins a document is the markup of its first tree."""
    markup = ""
    for block in blocks_of(lines, name):
        for is_boundary, run in groupby(block, lambda line: line[1].startswith(("#begin document", "#end document"))):
            if is_boundary:
                markup += "".join(f"{text.rstrip()}\n" for _, text in run if text.startswith("#begin"))
                continue
            rows = [(number, text) for number, text in run if text[0] != "#"]
            if rows:
                yield _read_sentence(rows, name)._replace(markup=markup, starts_document=bool(markup))
                markup = ""


def _read_sentence(rows: Block, name: str) -> Record:
    """Return the tree and the speaker of one sentence's rows."""
    brackets = [_brackets_of(_columns(text), f"{name}:{number}") for number, text in rows]
    first_line, first_row = rows[0]
    record = read_one_tree(" ".join(brackets), name, first_line)
    columns = _columns(first_row)
    speaker = columns[_SPEAKER_COLUMN].strip("-") if len(columns) > _SPEAKER_COLUMN else ""
    return record._replace(source=None, speaker=speaker or None)


def _columns(row: str) -> list[str]:
    return re.split(r"[ \t]+", row.strip(" \t"))


def _brackets_of(columns: list[str], place: str) -> str:
    """Return a row's part of the bracketed tree.

    >>> _brackets_of(["a", "0", "0", "猫", "NN", "(IP(NP*)"], "a:1")
    '(IP (NP (NN 猫))'
    """
    if len(columns) <= _PARSE_COLUMN or not _PARSE_BIT.fullmatch(columns[_PARSE_COLUMN]):
        raise InputError(
            f"{place}: not a row of CoNLL-2012; it needs a word, a tag and a parse bit such as (NP*) in columns 4 to 6"
        )
    opening, closing = columns[_PARSE_COLUMN].split("*")
    leaf = f"({escape(columns[_TAG_COLUMN])} {escape(columns[_WORD_COLUMN])})"
    return f"{opening.replace('(', ' (')} {leaf}{closing}".lstrip()
