"""A text as the values of JSON that follow each other in it. Python's notation is first respelt as JSON."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from eerecover.errors import InputError
from eerecover.io.lines import split_lines
from eerecover.trees.node import TOO_DEEP

MAX_VALUE_CHARACTERS = 50_000_000  # one value is held whole, in about ten times as many bytes
_READ_AHEAD_FROM = 1_000_000  # a longer value is tried again only once it has doubled, so time stays linear
_SPACE = re.compile(r"[\s\ufeff]*")
_PYTHON_TOKEN = re.compile(
    r"""(?P<string>u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"))
      | \s\(p=[-+.\w]++\)  # the probability of an nltk tree
      | \b[A-Za-z]*Tree\( | [()] | \b(?:None|True|False)\b""",
    re.VERBOSE,
)
_AS_JSON = {"(": "[", ")": "]", "None": "null", "True": "true", "False": "false"}


def json_values(pieces: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """Yield each value with the line that it starts on, as soon as it has arrived.

    >>> list(json_values(['{"a": 1}\\n[', '2]'], "in"))
    [(1, {'a': 1}), (2, [2])]
    """
    pieces, decoder = iter(pieces), json.JSONDecoder()
    text, start, line, ended = "", 0, 1, False
    while True:
        value_start = _SPACE.match(text, start).end()  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, value_start), value_start
        if ended and start == len(text):
            return
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # No token holds a line's end, so more text can mend only a fault in the last line.
            if ended or "\n" in text[error.pos :]:
                line += text.count("\n", start, error.pos)
                cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
                raise InputError(f"{name}:{line}: broken JSON or Python ({cause}); save the file again") from None
            text, ended = _lengthened(text[start:], pieces, f"{name}:{line}")
            start = 0
            continue
        except RecursionError:
            raise InputError(f"{name}:{line}: {TOO_DEEP}") from None
        except ValueError:
            raise InputError(f"{name}:{line}: a number here has thousands of digits; remove it") from None
        yield line, value
        line, start = line + text.count("\n", start, end), end


def _lengthened(text: str, pieces: Iterator[str], place: str) -> tuple[str, bool]:
    """Return the start of a value with more of the input, and whether that has ended."""
    if len(text) > MAX_VALUE_CHARACTERS:
        raise InputError(
            f"{place}: this value of JSON has over {MAX_VALUE_CHARACTERS:,} characters; "
            "write a document or a sentence on each line, as JSON Lines"
        )
    wanted = min(2 * len(text), MAX_VALUE_CHARACTERS) if len(text) > _READ_AHEAD_FROM else len(text)
    parts, size = [text], len(text)
    for piece in pieces:
        parts.append(piece)
        size += len(piece)
        if size > wanted:
            return "".join(parts), False
    return "".join(parts), True


def python_as_json(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Yield the lines of Python's ``repr`` of lists, dictionaries and nltk trees as JSON. Nothing is run.

    >>> list(python_as_json(["Tree('PU', [')'])"], "in"))
    ['["PU", [")"]]\\n']
    """
    for number, line in split_lines(pieces, name):
        try:
            respelt = _PYTHON_TOKEN.sub(_respell, line)
        except (SyntaxError, ValueError) as error:
            raise InputError(f"{name}:{number}: a string here has a broken escape; save the file again") from error
        yield respelt + "\n"


def _respell(token: re.Match[str]) -> str:
    if string := token["string"]:
        if "\\" not in string:
            return json.dumps(string.removeprefix("u")[1:-1], ensure_ascii=False)
        with warnings.catch_warnings(action="error"):  # an unknown escape
            return json.dumps(ast.literal_eval(string))
    return "[" if token[0].endswith("Tree(") else _AS_JSON.get(token[0], "")
