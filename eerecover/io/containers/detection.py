"""Telling by a text's opening which format holds its trees, and reading it with that format's reader."""

import re
from collections.abc import Callable, Iterable, Iterator

from eerecover.errors import NoTreesError
from eerecover.io.containers.blocks import Lines
from eerecover.io.containers.conll_2012 import read_conll_2012
from eerecover.io.containers.conllu import CONSTITUENCY, RECOVERED, read_conllu
from eerecover.io.containers.json_trees import read_json, read_python
from eerecover.io.containers.onf import read_onf
from eerecover.io.lines import split_lines
from eerecover.io.reader import Record
from eerecover.trees.limits import MAX_TREE_CHARACTERS

Reader = Callable[[Lines, str], Iterator[Record]]

# Up to the first row, which must hold no bracketed tree, as a row of some other table may.
_OPENING = r"\ufeff?(?:[ \t]*+(?:#[^\n]*+)?\n)*+(?![^\n]{0,5000}?\([A-Z_]++ [^\s()*]++\)\))"
_ONF_HEADING = r"(?:Plain sentence|Treebanked sentence|Tree):"
_UNDECIDED = re.compile(rf"(?:[ \t]*+(?:#[^\n]*+|-++|{_ONF_HEADING})?[ \t]*+\n)*+[^\n]*+")
# A damaged file is CoNLL-U too, or its trees would be read twice: a tree's comment over a row, or over the other one.
_TREE_COMMENT = rf"[ \t]*+\#[ ]*+(?:{RECOVERED}|{CONSTITUENCY})[ ]*+=[^\n]*+\n"
_DAMAGED_CONLLU = re.compile(
    rf"""(?:[^\n]*+\n)*?(?:
        {_TREE_COMMENT}(?:[ \t]*+\#[^\n]*+\n){{0,100}}+[ \t]*+[0-9][-.0-9]*+[ \t,;]
      | (?=[ \t]*+\#[ ]*+{CONSTITUENCY}){_TREE_COMMENT}(?:\#[^\n]*+\n){{0,10}}?[ \t]*+\#[ ]*+{RECOVERED}
    )""",
    re.VERBOSE,
)
_READERS: list[tuple[re.Pattern[str], Reader]] = [
    (_DAMAGED_CONLLU, read_conllu),
    (re.compile(_OPENING + r"[0-9]++(?:[-.][0-9]++)?(?:\t[^\t\n]*+){9}(?:\n|\Z)"), read_conllu),
    (
        re.compile(_OPENING + r"[ \t]*+[^\s(<]\S*+[ \t]++[0-9]++[ \t]++[0-9]++(?:[ \t]++[^ \t\n]++){2}[ \t]++[(*]"),
        read_conll_2012,
    ),
    (re.compile(rf"\ufeff?[-\s]*+{_ONF_HEADING}[ \t]*+\n---"), read_onf),
]

# A row of a table may start as these do, but it has a tab before its tree.
_VALUE = r"[\s\ufeff]*+(?![^\n]*\t[ ]*+\()"
_VALUE_READERS = [
    (re.compile(_VALUE + r"""[\[({\s]*+(?:[A-Za-z]*Tree\(u?['"]|(?<=[\[({])u?')"""), read_python),
    (re.compile(_VALUE + r"""(?:[\[{]\s*+)++(?:"|\Z)"""), read_json),
]


def read_opening(pieces: Iterator[str]) -> str:
    """Return enough of the text for ``read_container``: up to its first line that is no comment, rule or heading."""
    opening = ""
    for piece in pieces:
        opening += piece
        if not _UNDECIDED.fullmatch(opening) or len(opening) > MAX_TREE_CHARACTERS:
            break
    return opening


def read_container(opening: str, pieces: Iterable[str], name: str) -> Iterator[Record] | None:
    """Return the records of a text that opens so, or None if it is plain bracketed trees."""
    for pattern, read_values in _VALUE_READERS:
        if pattern.match(opening):
            return _as_a_file(read_values(pieces, name), name)
    for pattern, read_lines in _READERS:
        if pattern.match(opening):
            return _as_a_file(read_lines(split_lines(pieces, name), name), name)
    return None


def _as_a_file(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Yield the records as a file of brackets would give them: a line break between trees, and a closing record."""
    line = 0
    for record in records:
        if line:
            yield record._replace(markup="\n" + record.markup)
        else:
            yield record._replace(starts_document=True)
        line = record.line
    if not line:
        raise NoTreesError(f"{name}:1: no tree found; give a file that has parses")
    yield Record("\n", None, line)
