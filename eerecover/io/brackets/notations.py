"""Notations for trees that are not read, told apart so that a refusal can name the cause."""

import re

from eerecover.errors import InputError

_READ = (
    "eerecover reads bracketed trees such as (IP (VP (VV 走))), CoNLL-U, CoNLL-2012 columns, OntoNotes' .onf, "
    "CoreNLP's and HanLP's JSON, JSON Lines with a tree in a field, nested lists, and nltk's repr"
)
_WHOLE_FILE = "save it as a file of its own, with no other text or comment"
_SEARCHED = 20_000  # characters at the start of a text that are searched for a notation
_QUOTE_DISTANCE = 50  # characters before a tree that are searched for a quotation mark
# The name of each notation, what shows it, and the remedy.
_NOTATIONS = [
    ("nltk's repr of trees", re.compile(r"""Tree\(['"][^\n]{0,80}?['"], \["""), _WHOLE_FILE),
    ("ZPar's notation", re.compile(r"\( [^\s()]++ [lrse]\*? \( "), "convert it to plain brackets"),
    ("the Sinica Treebank's notation", re.compile(r"[(|][Hh]ead:[A-Z]\w*+[:(]"), "convert it to plain brackets"),
    ("JSON", re.compile(r'^(?:[\[{]\s*+)++"[^"\n]*+"\s*+[:,]', re.MULTILINE), _WHOLE_FILE),
]
_QUOTE_BEFORE = re.compile(r"""["'](?:\\[nt]|[\w ]){0,40}+\Z""")
_ESCAPED_STRING = re.compile(r"""(["'])(?:(?!\1)[^\\\n])*+\\[nrtux"'\\/]""")


def describe_notation(text: str) -> str:
    """Return the advice for a text in which no tree was found."""
    for name, pattern, remedy in _NOTATIONS:
        if pattern.search(text, 0, _SEARCHED):
            return f"this looks like {name}, so {remedy}. {_READ}"
    return f"{_READ}. If this is plain text, give it to eerecover parse"


def check_not_escaped(text: str, start: int, name: str, line: int) -> None:
    """Refuse the tree at ``start`` if it is in a quoted string with escapes, which would be taken for words."""
    if text[start - 1 : start] == "\n":  # most trees start their line
        return
    quote = _QUOTE_BEFORE.search(text, max(start - _QUOTE_DISTANCE, 0), start)
    if quote and _ESCAPED_STRING.match(text, quote.start()):
        raise InputError(
            f"{name}:{line}: this tree is in a string of JSON or Python with escapes such as \\n or \\u6211, "
            f"so {_WHOLE_FILE}, or use plain brackets. {_READ}"
        )
