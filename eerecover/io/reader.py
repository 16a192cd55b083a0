"""A streaming reader of bracketed trees that keeps the text between them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from eerecover.errors import InputError, NoTreesError
from eerecover.io.brackets import surroundings
from eerecover.io.brackets.buffer import TextBuffer
from eerecover.io.brackets.notations import check_not_escaped, describe_notation
from eerecover.trees.binarisation import may_be_binarised, unbinarise
from eerecover.trees.limits import (
    MAX_RECOVERED_CHARACTERS,
    MAX_RECOVERED_DEPTH,
    MAX_RECOVERED_NODES,
    TOO_LONG,
    exceeded_limit,
)
from eerecover.trees.node import FAILED_PARSE, MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_LARGE, Node

MAX_MARKUP_CHARACTERS = 5_000_000
_SKIMMED = Node("(", (), None)  # no text gives this node
_SKIMMED_DEPTH = 40
_LONGEST_NEXT_LINE = 50_000

_TOKEN = re.compile(
    r"""(?:
        \(([^\s()]++)[ ]([^\s()]++|(?<!ROOT[ ])(?<!TOP[ ])[ \t]++)\)  # 1, 2: a tagged word, or tagged white space
      | \(([^\s()]*+)\s++(?=\([^\s()]++\s)        # 3: a phrase opens
      | (\))                                      # 4: a phrase closes
      # 5, 6: a word that is or holds a bracket or a space, or is laid out oddly
      | \((?!(?:ROOT|TOP)\s)\s*+([^\s()]++|(?<=\()[()])(?:[ \t\n]++|\s)
        ([()]|(?!\([A-Z_-])(?:[^()\n]|\([^\s()]*+\)){1,1000}?)[ \t\n]*+\)
      | \([ ]([^\s()]++)\)                        # 7: a word with no tag
      | \(\s*+([^\s()]*+)                         # 8: any other opening
      | ([^\s()]++)                               # 9: a stray word
    )""",
    re.VERBOSE,
)
_LOOSE_CLOSE = re.compile(r"^[^\S\n]*\)", re.MULTILINE)
_LOOSE_OPEN = re.compile(r"^[^\S\n]*\((?:[A-Z_][!-'*-~]*)?(?:[^\S\n]|\(|$).*", re.MULTILINE)
_NEXT_ROOT = re.compile(r"\)[ \t]*\n+(?:\((?:[ ]?\(|ROOT\b|TOP\b)|</?[A-Za-z]|#)")
_DOCUMENT = re.compile(r"^(?:<DOC[> ]|#begin document)", re.MULTILINE)
_WRAPPER = re.compile(r"""<(?:s|su|seg|segment|msg)\s[^<>]*?\bid=["']?([^\s"'<>]+)|</(?:s|su|seg|segment|msg)>""", re.I)


class Record(NamedTuple):
    """One tree with the text before it. The last record of a file has the closing text and no tree.

    ``source`` is the tree as it was written, or None where raw brackets among its words must be escaped. ``rows``
    are the sentence's lines, if it came in CoNLL-U.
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


class _Malformed(Exception):
    """``cut_short`` says that the text ended too soon, so that more of it may mend the fault."""

    def __init__(self, offset: int, message: str, cut_short: bool = False) -> None:
        self.offset = offset
        self.message = message
        self.cut_short = cut_short


def read_records(pieces: Iterable[str], name: str, line: int = 1, skim: bool = False) -> Iterator[Record]:
    """Read trees from text that arrives in pieces of any size. ``name`` and the first ``line`` are for messages.

    A tree is yielded once the piece that ends its last line has come, and before another piece is asked for.
    With ``skim``, a tree that is plainly well formed is only found, and left for ``parse_skimmed`` to build.
    """
    buffer, first, identifier = TextBuffer(pieces), True, None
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
        if opening["failure"]:
            tree, source, verbatim = FAILED_PARSE, buffer.take(opening.end()), True
        elif opening["bare_root"] is not None:
            tree, source, verbatim = Node(opening["bare_root"]), buffer.take(opening.end()), True
        else:
            tree, source, verbatim = _read_brackets(buffer, name, line, skim)
        breaks = source.count("\n")
        starts_document = first or _DOCUMENT.search(markup) is not None
        yield Record(markup, tree, line, source if verbatim else None, breaks > 0, starts_document, identifier)
        line, first = line + breaks, False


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
    parts: list[str] = []
    size, last_tag = 0, None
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
        end = _skim(text, start, stop) if skim else 0
        if end and not may_be_binarised(text[start:end]):
            return _SKIMMED, buffer.take(end), True
        try:
            tree, end, verbatim = _parse(text, start, stop)
        except _Malformed as fault:
            if fault.cut_short and not buffer.has_room(start):
                buffer.extend()
                continue
            line += text.count("\n", start, fault.offset)
            raise InputError(f"{name}:{line}: {fault.message}") from None
        source = buffer.take(end)
        plain = unbinarise(tree) if may_be_binarised(source) else tree
        is_small = plain is tree and source.count("(") <= MAX_DEPTH and len(source) <= MAX_NODES
        if not is_small and (message := exceeded_limit(plain)):
            raise InputError(f"{name}:{line}: {message}")
        return plain, source, verbatim and (plain is tree or plain == tree)


def parse_skimmed(record: Record) -> Record:
    if record.tree == _SKIMMED and record.source:
        return record._replace(tree=_parse(record.source, 0, len(record.source))[0])
    return record


@cache
def _plain_tree() -> re.Pattern[str]:
    pattern = word = r"\([^\s()]++ [^\s()]++\)"
    for _ in range(_SKIMMED_DEPTH):
        pattern = rf"(?:{word}|\([^\s()]*+(?:[ \t\n]*+{pattern})++[ \t\n]*+\))"
    return re.compile(pattern)


def _skim(text: str, start: int, stop: int) -> int:
    """Where a plain tree ends, or 0. A node takes two characters at least, so one this short is under every limit."""
    found = _plain_tree().match(text, start, min(stop, start + 2 * MAX_NODES))
    return found.end() if found and not _unclosed(text, start, found.end()) else 0


def read_tree(text: str) -> Node:
    """Read a string that holds one tree.

    >>> read_tree("(NP (NN 猫))").children
    (Node(label='NN', children=(), word='猫'),)
    """
    trees = [record.tree for record in read_records([text], "<string>") if record.tree is not None]
    if len(trees) != 1:
        raise InputError(f"<string>:1: found {len(trees)} trees where one is needed; pass one tree at a time")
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


def _parse(text: str, start: int, stop: int) -> tuple[Node, int, bool]:
    """The tree that opens at ``start``, where it ends, and whether its source may be written back as it is."""
    new = tuple.__new__  # skips NamedTuple's Python-level constructor; this loop is most of the time spent reading
    stack: list[tuple[str, list[Node]]] = []
    children: list[Node] = []
    verbatim = True
    size = 0
    limit = min(stop, start + MAX_RECOVERED_CHARACTERS)
    for token in _TOKEN.finditer(text, start, limit):
        group = token.lastindex
        if group == 2:
            children.append(new(Node, (token[1], (), token[2])))
        elif group == 3 or group == 8:
            stack.append((token[group], children))
            children = []
            if len(stack) > MAX_RECOVERED_DEPTH:
                raise _unclosed(text, start, token.start()) or _Malformed(start, TOO_DEEP)
            continue
        elif group == 4:
            label, siblings = stack.pop()
            if not children and label and stack:
                raise _Malformed(token.start(), f'"({label[:30]})" needs a tag, a space and a word, as in (NN 猫)')
            siblings.append(new(Node, (label, tuple(children), None)))
            children = siblings
        elif group == 9:
            message = f'"{token[9][:30]}" stands outside a word\'s brackets; write it as (TAG word)'
            may_close_later = text.find(")", token.end(), limit) < 0
            raise _unclosed(text, start, token.end()) or _Malformed(token.start(), message, may_close_later)
        else:
            tag, word = ("", token[7]) if group == 7 else (token[5], token[6])
            verbatim = verbatim and not any(bracket in tag + word for bracket in "()")
            children.append(Node(tag, (), word))
        size += 1
        if size > MAX_RECOVERED_NODES:
            raise _unclosed(text, start, token.start()) or _Malformed(start, TOO_LARGE)
        if not stack:
            end = token.end()
            if fault := _unclosed(text, start, end):
                raise fault
            return children[0], end, verbatim
    if fault := _unclosed(text, start, limit):
        raise fault
    if stop > limit:
        raise _Malformed(start, TOO_LONG)
    raise _Malformed(start, f'tree never closes; add {len(stack)} ")"', cut_short=True)


def _unclosed(text: str, start: int, end: int) -> _Malformed | None:
    """The fault of a tree that runs on into the next tree or into markup, if it does."""
    line_end = text.find("\n", start, end)
    if line_end < 0:
        return None
    following = _NEXT_ROOT.search(text, start, end)
    stop = following.start() + 1 if following else None
    # Trees with no wrapper, one a line: a whole one, under the same label, follows a line that stays open.
    next_line = text[line_end + 1 : line_end + _LONGEST_NEXT_LINE].lstrip("\n").partition("\n")[0]
    same_label = next_line.partition(" ")[0] == text[start:line_end].partition(" ")[0]
    if same_label and text[line_end - 1] == ")" and next_line.count("(") == next_line.count(")"):
        stop = line_end
    if stop is None:
        return None
    missing = max(text.count("(", start, stop) - text.count(")", start, stop), 1)
    return _Malformed(start, f'tree never closes; add {missing} ")"')
