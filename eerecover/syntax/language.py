"""The model's language: how its words are joined, and noticing text that is not in it."""

import re
from collections.abc import Sequence

from eerecover.syntax.grammar import Grammar

FOREIGN_ADVICE = "the words are not in the model's language; check --encoding, or name another model with --model"
# A word or two of GB18030 can also be valid UTF-8, and then gives letters such as these: 谢谢 becomes лл.
_MISREAD = re.compile("[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u07ff]")
_MIN_FOREIGN_WORDS = 2  # one alone may be a name or an abbreviation


def is_foreign(words: Sequence[str], grammar: Grammar) -> bool:
    """Return whether no word is in the grammar's script, though two are made of letters or one looks misread."""
    text = "".join(words)
    if grammar.script.search(text):
        return False
    return sum(word.isalpha() for word in words) >= _MIN_FOREIGN_WORDS or _MISREAD.search(text) is not None


def join_words(words: Sequence[str], grammar: Grammar) -> str:
    """Return the words as text: with spaces if the grammar's script is Latin, and with none in Chinese."""
    separator = " " if grammar.script.match("a") else ""
    return separator.join(words)
