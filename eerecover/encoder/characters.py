"""Text as the encoder reads it: one token a character, in one spelling."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# Each mark is read in the form that Chinese text, and BERT's vocabulary, has most often.
_MARKS = str.maketrans(",!?;:()“”‘’—–―…•・｡､", "，！？；：（）「」『』───⋯··。、")
_FOREIGN_LETTER = "x"
PICTURE = "☆"
_UNREADABLE = "□"


def fold(text: str, simplification: Mapping[int, str]) -> str:
    """Return text of the same length, with simplified characters, lower-case letters and one form of each mark.

    >>> fold("Ｗi-Fi 斷了!😭", {ord("斷"): "断"})
    'wi-fi 断了！☆'
    """
    return "".join(map(_fold_character, text.translate(simplification)))


class FoldingTable(dict[int, str]):
    """A table with which ``str.translate`` does what ``fold`` does. It fills as characters are met."""

    def __init__(self, simplification: Mapping[int, str]) -> None:
        self._simplification = simplification

    def __missing__(self, code: int) -> str:
        folded = self[code] = fold(chr(code), self._simplification)
        return folded


@lru_cache(maxsize=16_384)
def _fold_character(character: str) -> str:
    """Return the character that stands for this one. Other alphabets and emoji are each read as one character."""
    category = unicodedata.category(character)
    if category in ("Ll", "Lu", "Lt"):
        plain = unicodedata.normalize("NFKD", character)[0].lower()
        return plain if plain.isascii() else _FOREIGN_LETTER
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("Cs", "Cc", "Co", "Cn"):
        return _UNREADABLE
    if category in ("Mn", "Me", "Cf", "Sk") or (category == "So" and character > "☀"):
        return PICTURE
    if "！" <= character <= "～":
        character = unicodedata.normalize("NFKC", character)
    return character.translate(_MARKS)
