"""The table from traditional to simplified characters, taken from OpenCC. Needs the ``rebuild`` extra."""

import opencc

_CJK_IDEOGRAPHS = range(0x3400, 0xA000)
_BASIC_PLANE_END = 0x10000


def simplified_characters() -> dict[str, str]:
    """Return the simplified form of each traditional character, where that is one character of the basic plane."""
    converter = opencc.OpenCC("t2s")
    table = {}
    for character in map(chr, _CJK_IDEOGRAPHS):
        simplified = converter.convert(character)
        if simplified != character and len(simplified) == 1 and ord(simplified) < _BASIC_PLANE_END:
            table[character] = simplified
    return table
