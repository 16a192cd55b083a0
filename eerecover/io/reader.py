"""A streaming reader of bracketed trees that keeps the text between them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eerecover.errors import InputError, NoTreesError
from eerecover.io.brackets import surroundings
from eerecover.io.brackets.buffer import TextBuffer
from eerecover.io.brackets.notations import check_not_escaped, describe_notation
from eerecover.io.brackets.parsing import MalformedTreeError, parse_tree, skim_tree
from eerecover.trees.binarisation import may_be_binarised, unbinarise
from eerecover.trees.limits import (
    exceeded_limit,
)
from eerecover.trees.node import FAILED_PARSE, MAX_DEPTH, MAX_NODES, Node

MAX_MARKUP_CHARACTERS = 5_000_000
UNPARSED = Node(")", (), None)
_SKIMMED = Node("(", (), None)  # no text gives either node

_LOOSE_CLOSE = re.compile(r"^[^\S\n]*\)", re.MULTILINE)
_LOOSE_OPEN = re.compile(r"^[^\S\n]*\((?:[A-Z_][!-'*-~]*)?(?:[^\S\n]|\(|$).*", re.MULTILINE)
_LOOSE_WORD = re.compile(r"\([A-Z]{1,5} [^\s!-~]++\)")
_DOCUMENT = re.compile(r"^(?:<DOC[> ]|#begin document)", re.MULTILINE)
_WRAPPER = re.compile(r"""<(?:s|su|seg|segment|msg)\s[^<>]*?\bid=["']?([^\s"'<>]+)|</(?:s|su|seg|segment|msg)>""", re.I)


class RawSentence(NamedTuple):
    """A sentence that is still to be parsed."""

    text: str
    line: int  # from 1
    start: int  # the characters before it in its line
    turn: int = 0  # one more than for the text before it, whatever lines lie between, as in subtitles
    segmented: bool = False  # whether its spaces divide the words
    marks: tuple[int, ...] = ()  # sorted offsets in ``text`` at which the user wants a pronoun; no word crosses one
    min_score: float | None = None  # of the pronouns that will be written into it, if any will

    @property
    def expected_nodes(self) -> int:
        """About how many nodes its tree will have."""
        return 2 * len(self.text)


class Record(NamedTuple):
    """One tree with the text before it. The last record of a file has the closing text and no tree.

    ``source`` is the tree as it was written, or None where raw brackets among its words must be escaped. ``rows``
    are the sentence's lines, if it came in CoNLL-U. A record of prose has its ``text``, and ``UNPARSED`` as its tree.
    """

    markup: str
    tree: Node | None
    line: int
    source: str | None = None
    indented: bool = False
    starts_document: bool = False
    id: str | None = None
    speaker: str | None = None
    rows: tuple[str, ...] = ()
    text: RawSentence | None = None


def read_records(pieces: Iterable[str], name: str, line: int = 1, skim: bool = False) -> Iterator[Record]:
    """Read trees from text that arrives in pieces of any size. ``name`` and the first ``line`` are for messages.

    A tree is yielded once the piece that ends its last line has come, and before another piece is asked for.
    With ``skim``, a tree that is plainly well formed is only found, and left for ``parse_skimmed`` to build.
    """
    buffer = TextBuffer(pieces)
    first = True
    identifier = None
    while True:
        markup, opening = _read_markup(buffer, name, line)
        if markup != "\n":
            for wrapper in _WRAPPER.finditer(markup):
                identifier = wrapper[1]
        if opening is None:
            if first and markup.strip():
                raise NoTreesError(f"{name}:1: no bracketed tree found; {describe_notation(markup)}")
            yield Record(markup, None, line, starts_document=first)
            return
        line += markup.count("\n")
        tree, source, verbatim = _read_opened_tree(buffer, opening, name, line, skim)
        breaks = source.count("\n")
        starts_document = first or _DOCUMENT.search(markup) is not None
        yield Record(markup, tree, line, source if verbatim else None, breaks > 0, starts_document, identifier)
        line += breaks
        first = False


def _read_opened_tree(
    buffer: TextBuffer, opening: re.Match[str], name: str, line: int, skim: bool
) -> tuple[Node, str, bool]:
    """Return what ``_read_brackets`` does, also for a failed parse, which is all in its opening."""
    if opening["failure"]:
        return FAILED_PARSE, buffer.take(opening.end()), True
    if opening["bare_root"] is not None:
        return Node(opening["bare_root"]), buffer.take(opening.end()), True
    return _read_brackets(buffer, name, line, skim)


def _read_markup(buffer: TextBuffer, name: str, line: int) -> tuple[str, re.Match[str] | None]:
    """Return the text before the next tree, and how that tree opens, if there is one. A tree's copies are text."""
    markup = ""
    while True:
        text, opening = _read_to_tree(buffer, name, line, MAX_MARKUP_CHARACTERS - len(markup))
        if text != "\n":
            _check_markup(text, name, line)
        if opening is None or not surroundings.announces_copy(text):
            return markup + text, opening
        line += text.count("\n")
        _, copy, _ = _read_brackets(buffer, name, line, skim=True)
        line += copy.count("\n")
        markup += text + copy


def _read_to_tree(buffer: TextBuffer, name: str, line: int, limit: int) -> tuple[str, re.Match[str] | None]:
    """Return the text up to the next opening of a tree, and that opening, or None at the end of the input."""
    parts: list[str] = []
    size = 0
    last_tag = None
    while True:
        opening = surroundings.find_tree(buffer.text, buffer.position, size == 0, last_tag)
        if opening and opening.end() > buffer.usable_end(opening.start()):
            opening = None
        parts.append(buffer.take(opening.start() if opening else buffer.settled_end()))
        size += len(parts[-1])
        if size > limit:
            advice = describe_notation("".join(parts))
            raise InputError(f"{name}:{line}: no tree in {MAX_MARKUP_CHARACTERS:,} characters; {advice}")
        if opening or buffer.ended:
            return "".join(parts).replace("\ufeff", ""), opening
        last_tag = surroundings.last_tag(parts[-1]) or last_tag
        buffer.extend()


def _read_brackets(buffer: TextBuffer, name: str, line: int, skim: bool) -> tuple[Node, str, bool]:
    """Return the tree that opens here, its source, and whether that may be written back as it is."""
    while True:
        text, start = buffer.text, buffer.position
        stop = buffer.usable_end(start)
        check_not_escaped(text, start, name, line)
        end = skim_tree(text, start, stop) if skim else None
        if end and not may_be_binarised(text[start:end]):
            return _SKIMMED, buffer.take(end), True
        try:
            tree, end, verbatim = parse_tree(text, start, stop)
        except MalformedTreeError as fault:
            if fault.cut_short and not buffer.has_room(start):
                buffer.extend()
                continue
            line += text.count("\n", start, fault.offset)
            raise InputError(f"{name}:{line}: {fault.message}") from None
        source = buffer.take(end)
        plain = unbinarise(tree) if may_be_binarised(source) else tree
        # Most trees are too short to be over any limit, and need no measuring.
        is_small = plain is tree and source.count("(") <= MAX_DEPTH and len(source) <= MAX_NODES
        message = None if is_small else exceeded_limit(plain)
        if message:
            raise InputError(f"{name}:{line}: {message}")
        return plain, source, verbatim and (plain is tree or plain == tree)


def parse_skimmed(record: Record) -> Record:
    """Return the record with its tree built, if ``read_records`` only skimmed it."""
    if record.tree == _SKIMMED and record.source:
        tree, _, _ = parse_tree(record.source, 0, len(record.source))
        return record._replace(tree=tree)
    return record


def read_tree(text: str) -> Node:
    """Read a string that holds one tree.

    >>> read_tree("(NP (NN 猫))").children
    (Node(label='NN', children=(), word='猫'),)
    """
    records = list(read_records([text], "<string>"))
    trees = [record.tree for record in records if record.tree is not None]
    # A file keeps the text round its trees, but here a word that was taken for such text would be lost.
    found = len(trees) + sum(len(_LOOSE_WORD.findall(record.markup)) for record in records)
    if found != 1:
        raise InputError(f"<string>:1: found {found} trees where one is needed; pass one tree at a time")
    return trees[0]


def _check_markup(markup: str, name: str, line: int) -> None:
    """Refuse pieces of a broken tree, which would otherwise pass as text between trees."""
    if found := _LOOSE_CLOSE.search(markup):
        line += markup.count("\n", 0, found.end())
        raise InputError(f'{name}:{line}: ")" closes nothing; remove it, or add the "(" that is missing before it')
    for found in _LOOSE_OPEN.finditer(markup):
        if found[0].count("(") != found[0].count(")"):
            line += markup.count("\n", 0, found.end())
            raise InputError(
                f'{name}:{line}: "{found[0].strip()[:30]}" is part of no tree; balance the brackets here or above, '
                "and give each word its own bracket and tag"
            )
