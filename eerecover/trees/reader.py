"""A streaming reader of bracketed trees that keeps the text between them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from eerecover.errors import InputError, NoTreesError
from eerecover.trees.node import FAILED_PARSE, MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_LARGE, Node

MAX_TREE_CHARACTERS = 500_000
MAX_MARKUP_CHARACTERS = 5_000_000
_SKIMMED = Node("(", (), None)  # no text gives this node
_SKIMMED_DEPTH = 40

# Prose has brackets too, so a tree is told by how it opens.
_START = re.compile(
    r"""\((?:
        \s*+[A-Z][!-'*-~]*+\s*+\(                 # (IP (
      | \s*+\(\s*+(?:[()]|[!-'*-~]++[\s(])        # ( (IP ...   (())
      | [a-z][!-'*-~]*+\s*+\([A-Z][!-'*-~]*+\s    # (root (IP ...
      | (?<![^\n]\()(?:ROOT|TOP)?[ ]*\)[ \t]*$    # a failed parse alone on its line: () or (ROOT)
      | (?<![^\n]\()(?P<leaf>[A-Z]{1,5}|_)[ ][^\s()]++\)[ \t]*$  # one tagged word alone on its line
    ) | ^(?P<failure>SENTENCE_SKIPPED_OR_UNPARSABLE)$  # CoreNLP's failed parse
    """,
    re.VERBOSE | re.MULTILINE,
)
# After other text on its line, a tree must also open straight down to a tagged word.
_DESCENT = re.compile(r"(?:\([ ]*+(?:[A-Z_][!-'*-~]*+\s*+)?){1,200}\([^\s()]++\s++[^\s()]++\)")
_TOKEN = re.compile(
    r"""(?:
        \(([^\s()]++)[ ]([^\s()]++)\)             # 1, 2: a tagged word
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
    def __init__(self, offset: int, message: str) -> None:
        self.offset = offset
        self.message = message


def read_records(pieces: Iterable[str], name: str, line: int = 1, skim: bool = False) -> Iterator[Record]:
    """Read trees from text that arrives in pieces of any size. ``name`` and the first ``line`` are for messages.

    With ``skim``, a tree that is plainly well formed is only found, and left for ``parse_skimmed`` to build.
    """
    pieces = iter(pieces)
    text, position = "", 0  # ``line`` is that of the first character of ``held``
    held, more, first, tagged = "", True, True, False
    identifier = None
    while True:
        if more and len(text) - position <= MAX_TREE_CHARACTERS:
            kept = max(position - 1, 0)  # _START looks one character back
            text, more = _refill(text[kept:], pieces)
            position -= kept
        horizon = len(text) - MAX_TREE_CHARACTERS if more else len(text)
        start = _START.search(text, position)
        while start and _is_prose(start, position, tagged or "<" in held):
            start = _START.search(text, start.start() + 1)
        stop = min(start.start(), horizon) if start else horizon
        held += text[position:stop]
        position = stop
        if len(held) > MAX_MARKUP_CHARACTERS:
            raise InputError(f"{name}:{line}: no tree in {MAX_MARKUP_CHARACTERS:,} characters; {_WANTED}")
        if more and (start is None or start.start() > stop):
            continue
        markup, held = held.replace("\ufeff", ""), ""
        if markup != "\n":
            _check_markup(markup, name, line)
            tagged = tagged or "<" in markup
            for wrapper in _WRAPPER.finditer(markup):
                identifier = wrapper[1]
        if start is None:
            if first and markup.strip():
                raise NoTreesError(f"{name}:1: no bracketed tree found; {_WANTED}")
            yield Record(markup, None, line, starts_document=first)
            return
        line += markup.count("\n")
        try:
            if start["failure"]:
                tree, end, verbatim = FAILED_PARSE, start.end(), True
            elif skim and (end := _skim(text, position)):
                tree, verbatim = _SKIMMED, True
            else:
                tree, end, verbatim = _parse(text, position, more)
        except _Malformed as fault:
            line += text.count("\n", position, fault.offset)
            raise InputError(f"{name}:{line}: {fault.message}") from None
        source = text[position:end]
        breaks = source.count("\n")
        starts_document = first or _DOCUMENT.search(markup) is not None
        yield Record(markup, tree, line, source if verbatim else None, breaks > 0, starts_document, identifier)
        position, line, first = end, line + breaks, False


def parse_skimmed(record: Record) -> Record:
    if record.tree == _SKIMMED and record.source:
        return record._replace(tree=_parse(record.source, 0, False)[0])
    return record


@cache
def _plain_tree() -> re.Pattern[str]:
    pattern = word = r"\([^\s()]++ [^\s()]++\)"
    for _ in range(_SKIMMED_DEPTH):
        pattern = rf"(?:{word}|\([^\s()]*+(?:[ \t\n]*+{pattern})++[ \t\n]*+\))"
    return re.compile(pattern)


def _skim(text: str, start: int) -> int:
    """Where a plain tree ends, or 0. A node takes two characters at least, so one this short is under every limit."""
    found = _plain_tree().match(text, start, start + 2 * MAX_NODES)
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


_WANTED = "eerecover reads a parser's trees, such as (IP (VP (VV 走))), so parse plain text first"


def _is_prose(start: re.Match[str], position: int, tagged: bool) -> bool:
    """Whether an opening that looks like a tree's belongs to the text that began at ``position``."""
    text, opening = start.string, start.start()
    if start["leaf"]:  # a header's "(AP Photo)" is no tree: lone words count only in files without tags
        return tagged or text.find("<", position, opening) >= 0
    before = text[max(position, opening - 200) : opening].rpartition("\n")[2].strip("\ufeff \t\u3000\xa0")
    return bool(before) and not before.endswith(">") and not _DESCENT.match(text, opening)


def _refill(text: str, pieces: Iterator[str]) -> tuple[str, bool]:
    """Read on until the largest allowed tree fits with room to spare; also say whether more follows."""
    parts, size = [text], len(text)
    for piece in pieces:
        parts.append(piece)
        size += len(piece)
        if size > MAX_TREE_CHARACTERS * 1.25:
            return "".join(parts), True
    return "".join(parts), False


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


def _parse(text: str, start: int, more: bool) -> tuple[Node, int, bool]:
    """The tree that opens at ``start``, where it ends, and whether its source may be written back as it is."""
    new = tuple.__new__  # skips NamedTuple's Python-level constructor; this loop is most of the time spent reading
    stack: list[tuple[str, list[Node]]] = []
    children: list[Node] = []
    verbatim = True
    size = 0
    limit = start + MAX_TREE_CHARACTERS
    for token in _TOKEN.finditer(text, start, limit):
        group = token.lastindex
        if group == 2:
            children.append(new(Node, (token[1], (), token[2])))
        elif group == 3 or group == 8:
            stack.append((token[group], children))
            children = []
            if len(stack) > MAX_DEPTH:
                raise _unclosed(text, start, token.start()) or _Malformed(start, TOO_DEEP)
            continue
        elif group == 4:
            label, siblings = stack.pop()
            if not children and label and stack:
                raise _Malformed(token.start(), f'"({label[:30]})" needs a tag, a space and a word, as in (NN 猫)')
            siblings.append(new(Node, (label, tuple(children), None)))
            children = siblings
        elif group == 9:
            raise _unclosed(text, start, token.end()) or _Malformed(
                token.start(), f'"{token[9][:30]}" stands outside a word\'s brackets; write it as (TAG word)'
            )
        else:
            tag, word = ("", token[7]) if group == 7 else (token[5], token[6])
            verbatim = verbatim and not any(bracket in tag + word for bracket in "()")
            children.append(Node(tag, (), word))
        size += 1
        if size > MAX_NODES:
            raise _unclosed(text, start, token.start()) or _Malformed(start, TOO_LARGE)
        if not stack:
            end = token.end()
            if fault := _unclosed(text, start, end):
                raise fault
            return children[0], end, verbatim
    if fault := _unclosed(text, start, limit):
        raise fault
    if more or len(text) > limit:
        raise _Malformed(start, f"tree is longer than {MAX_TREE_CHARACTERS:,} characters; check its brackets")
    raise _Malformed(start, f'tree never closes; add {len(stack)} ")"')


def _unclosed(text: str, start: int, end: int) -> _Malformed | None:
    """The fault of a tree that runs on into the next tree or into markup, if it does."""
    line_end = text.find("\n", start, end)
    if line_end < 0:
        return None
    following = _NEXT_ROOT.search(text, start, end)
    stop = following.start() + 1 if following else None
    # Trees with no wrapper, one a line: a whole one, under the same label, follows a line that stays open.
    next_line = text[line_end + 1 : line_end + MAX_TREE_CHARACTERS // 10].lstrip("\n").partition("\n")[0]
    same_label = next_line.partition(" ")[0] == text[start:line_end].partition(" ")[0]
    if same_label and text[line_end - 1] == ")" and next_line.count("(") == next_line.count(")"):
        stop = line_end
    if stop is None:
        return None
    missing = max(text.count("(", start, stop) - text.count(")", start, stop), 1)
    return _Malformed(start, f'tree never closes; add {missing} ")"')
