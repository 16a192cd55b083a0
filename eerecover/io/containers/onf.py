"""OntoNotes' ``.onf`` reports, where each section has an underlined heading."""

import re
from collections.abc import Iterator

from eerecover.io.containers.blocks import Block, Lines, blocks_of, read_one_tree
from eerecover.io.reader import Record
from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS

_HEADING_LINES = 2  # the heading, and the rule under it
_BROKEN_AT_HYPHEN = re.compile(r"(?<=[A-Za-z]-)\n *(?=[A-Za-z])")


def read_onf(lines: Lines, name: str) -> Iterator[Record]:
    """Yield a record for each tree, with the speaker that was named before it."""
    speaker = None
    blocks = blocks_of(lines, name)
    for block in blocks:
        number, heading = block[0]
        body = block[_HEADING_LINES:]
        if heading.rstrip() == "Speaker information:":
            speaker = _speaker(body)
        elif heading.rstrip() == "Tree:":
            record = read_one_tree(_tree_text(body, blocks), name, number + _HEADING_LINES)
            yield record._replace(starts_document=False, speaker=speaker)
            speaker = None


def _speaker(body: Block) -> str | None:
    """Return the name in a section of speaker information, if it has one."""
    for _, text in body:
        speaker = text.partition("name:")[2].strip()
        if speaker:
            return speaker
    return None


def _tree_text(block: Block, later: Iterator[Block]) -> str:
    """Return the text of a tree. OntoNotes wraps it at 120 columns, which leaves blank lines in a deep one."""
    parts = []
    unclosed = 0
    size = 0
    while block:
        part = "\n".join(text.removeprefix("    ") for _, text in block)
        parts.append(part)
        unclosed += part.count("(") - part.count(")")
        size += len(part)
        if unclosed <= 0 or size > MAX_RECOVERED_CHARACTERS:
            break
        block = next(later, [])
        if block and _has_heading(block):
            break
    return _BROKEN_AT_HYPHEN.sub("", "\n".join(parts))


def _has_heading(block: Block) -> bool:
    """Return whether the block opens a section. All other lines are indented."""
    _, first_line = block[0]
    return not first_line[0].isspace()
