"""Telling a tree from the text round it. Prose has brackets too, so a tree is told by how and where it opens."""

import re

LOOK_BACK = 200  # characters before a tree that are looked at

_OPENING = re.compile(
    r"""\((?:
        \s*+[A-Z][!-'*-~]*+\s*+\(                       # (IP (
      | \s*+\(\s*+(?:[()]|[!-'*-~]++[\s(])              # ( (IP ...   (())
      | [a-z][!-'*-~]*+\s*+\([A-Z][!-'*-~]*+\s          # (root (IP ...
      | (?:                                             # a tree of one bracket, which no prose follows:
          (?P<bare_root>ROOT|TOP|)[ ]*+                 #   a failed parse, () or (ROOT)
        | (?:[A-Z]{1,5}\$?(?:[-+][A-Z]++)*+|_|-NONE-)   #   or one tagged word
          [ ](?P<word>[^\s()]++|[()])
        )\)(?=[ \u3000]*+(?:$|[\t<("]|(?<=[ ])-?[0-9]++\.[0-9]++$))  #   but for a score
    ) | (?<![^\s>])(?P<failure>SENTENCE_SKIPPED_OR_UNPARSABLE)(?=[ ]*+(?:$|[\t<]))  # CoreNLP's failed parse
    """,
    re.VERBOSE | re.MULTILINE,
)
# After other text on its line, an opening must be one that prose does not have.
_UNMISTAKABLE = re.compile(
    r"""\([ ]?(?:ROOT|TOP|root)\s*+[()]                 # a root
      | (?<![\w(])\([ ]?\([ ]?\)[ ]?\)                  # (())
      | (?:\([ ]*+(?:[A-Z_][!-'*-~]*+\s*+)?){1,200}     # or straight down to
        \((?:[^\s()]++\s++[^\s()]++\)|[A-Z_]++[ ])      # a tagged word, or a tag before an odd word
    """,
    re.VERBOSE,
)
# What stands before a tree on its line and is no prose: nothing, a tag, a column, a key of JSON, or an id.
_NO_PROSE = re.compile(r'(?:^|[>\t]|\|\|\||: ?"|^[!"$-~]*[0-9][!-~]*[ ]|^[!"$-~]*[0-9][,:.|、])[ \ufeff\u3000\xa0]*$')
_TAG = re.compile(r"<(/?[A-Za-z]++)[^<>]*+>")
_SENTENCE_TAGS = ("s", "su", "seg", "segment", "msg", "sentence", "parse", "tree")
# CoreNLP can print each sentence's tree again in other forms.
_COPY = re.compile(r'(?:Binary Constituency parse:|Sentiment-annotated binary tree:|"binaryParse": ?")\s*+\Z')


def find_tree(text: str, position: int, after_tree: bool, tag: str | None) -> re.Match[str] | None:
    """Return the opening of the first tree from ``position`` on.

    ``after_tree`` says that a tree ends there, or the file starts. ``tag`` is the last SGML tag since then.

    >>> find_tree("Trade body (WTO (Geneva)) meets: (IP (VV 走))", 0, True, None)[0]
    '(IP ('
    """
    line_floor = position if after_tree else 0
    while opening := _OPENING.search(text, position):
        start = opening.start()
        tag = last_tag(text[position:start]) or tag
        before = text[max(line_floor, start - LOOK_BACK) : start].rpartition("\n")[2]
        if _is_tree(opening, before, tag):
            return opening
        position = start + 1
    return None


def _is_tree(opening: re.Match[str], before: str, tag: str | None) -> bool:
    """Return whether an opening is a tree's, given the text ``before`` it on its line and the last SGML tag."""
    if opening["failure"] or opening["bare_root"] is not None:
        return _NO_PROSE.search(before) is not None
    if opening["word"]:  # a header's "(AP Photo)" is no tree
        in_header = tag is not None and tag not in _SENTENCE_TAGS and opening["word"].isascii()
        return not in_header and _NO_PROSE.search(before) is not None
    if not before.strip("\ufeff \t\u3000\xa0") or before.rstrip(" ").endswith((">", "\t")):
        return True
    return _UNMISTAKABLE.match(opening.string, opening.start()) is not None


def last_tag(markup: str) -> str | None:
    """Return the name of the last SGML tag, in lower case, with the slash of a closing one."""
    names = _TAG.findall(markup) if "<" in markup else []
    return names[-1].lower() if names else None


def announces_copy(markup: str) -> bool:
    """Return whether the tree after this text is another form of the tree before it."""
    return "inary" in markup and _COPY.search(markup[-LOOK_BACK:]) is not None
