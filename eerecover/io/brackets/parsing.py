"""Parsing the brackets of one tree, once it is known where the tree opens."""

import re
from functools import cache

from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS, MAX_RECOVERED_DEPTH, MAX_RECOVERED_NODES, TOO_LONG
from eerecover.trees.node import MAX_NODES, ROOT_LABELS, TOO_DEEP, TOO_LARGE, Node

_SKIMMED_DEPTH = 40  # a deeper tree is parsed in full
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
# A token's kind is the last of those groups that it matches.
_WORD = 2
_OPEN = 3
_CLOSE = 4
_UNTAGGED_WORD = 7
_OTHER_OPEN = 8
_STRAY_WORD = 9
_NEXT_ROOT = re.compile(r"\)[ \t]*\n+(?:\((?:[ ]?\(|ROOT\b|TOP\b)|</?[A-Za-z]|#)")


class MalformedTreeError(Exception):
    """A fault at ``offset`` in a tree's text. With ``cut_short``, more text may yet mend it."""

    def __init__(self, offset: int, message: str, cut_short: bool = False) -> None:
        self.offset = offset
        self.message = message
        self.cut_short = cut_short


def parse_tree(text: str, start: int, stop: int) -> tuple[Node, int, bool]:
    """Return the tree that opens at ``start``, where it ends, and whether its source may be written back as it is."""
    new = tuple.__new__  # skips NamedTuple's Python-level constructor; this loop is most of the time spent reading
    stack: list[tuple[str, list[Node]]] = []  # each open phrase's label, and its earlier sisters
    children: list[Node] = []
    verbatim = True
    size = 0
    limit = min(stop, start + MAX_RECOVERED_CHARACTERS)
    for token in _TOKEN.finditer(text, start, limit):
        group = token.lastindex
        if group == _WORD:
            children.append(new(Node, (token[1], (), token[2])))
        elif group == _OPEN or group == _OTHER_OPEN:  # noqa: SIM109  (this is quicker than "in")
            stack.append((token[group], children))
            children = []
            if len(stack) > MAX_RECOVERED_DEPTH:
                raise _unclosed(text, start, token.start()) or MalformedTreeError(start, TOO_DEEP)
            continue
        elif group == _CLOSE:
            label, siblings = stack.pop()
            if not children and stack and (label or stack[-1][0] not in ROOT_LABELS):
                raise MalformedTreeError(
                    token.start(), f'"({label[:30]})" needs a tag, a space and a word, as in (NN 猫)'
                )
            siblings.append(new(Node, (label, tuple(children), None)))
            children = siblings
        elif group == _STRAY_WORD:
            message = f'"{token[_STRAY_WORD][:30]}" stands outside a word\'s brackets; write it as (TAG word)'
            may_close_later = text.find(")", token.end(), limit) < 0
            raise _unclosed(text, start, token.end()) or MalformedTreeError(token.start(), message, may_close_later)
        else:
            tag, word = ("", token[group]) if group == _UNTAGGED_WORD else token.group(5, 6)
            if any(bracket in tag + word for bracket in "()"):
                verbatim = False
            children.append(Node(tag, (), word))
        size += 1
        if size > MAX_RECOVERED_NODES:
            raise _unclosed(text, start, token.start()) or MalformedTreeError(start, TOO_LARGE)
        if not stack:
            end = token.end()
            if fault := _unclosed(text, start, end):
                raise fault
            return children[0], end, verbatim
    if fault := _unclosed(text, start, limit):
        raise fault
    if stop > limit:
        raise MalformedTreeError(start, TOO_LONG)
    raise MalformedTreeError(start, f'tree never closes; add {len(stack)} ")"', cut_short=True)


def _unclosed(text: str, start: int, end: int) -> MalformedTreeError | None:
    """Return the fault of a tree that runs on into the next tree or into markup, or None if it does not."""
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
    return MalformedTreeError(start, f'tree never closes; add {missing} ")"')


@cache
def _plain_tree() -> re.Pattern[str]:
    """Return a pattern for a tree with nothing unusual in it. It is compiled only when it is needed."""
    pattern = word = r"\([^\s()]++ [^\s()]++\)"
    for _ in range(_SKIMMED_DEPTH):
        pattern = rf"(?:{word}|\([^\s()]*+(?:[ \t\n]*+{pattern})++[ \t\n]*+\))"
    return re.compile(pattern)


def skim_tree(text: str, start: int, stop: int) -> int | None:
    """Return where a plainly well-formed tree ends, without building it, or None if it needs parsing."""
    # A node takes two characters at least, so a tree this short is under every limit.
    found = _plain_tree().match(text, start, min(stop, start + 2 * MAX_NODES))
    if found is None or _unclosed(text, start, found.end()):
        return None
    return found.end()
