"""The table from traditional to simplified characters, taken from OpenCC. Needs the ``rebuild`` extra."""

import opencc


def simplified_characters() -> dict[str, str]:
    converter = opencc.OpenCC("t2s")
    pairs = ((character, converter.convert(character)) for character in map(chr, range(0x3400, 0xA000)))
    return {old: new for old, new in pairs if new != old and len(new) == 1 and ord(new) < 0x10000}
