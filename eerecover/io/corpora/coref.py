"""OntoNotes' ``.coref`` files, as links from each ``*pro*`` to the nearest earlier mention with words."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.io.lines import TextFile
from eerecover.trees.labels import DROPPED_PRONOUN, parse_leaf
from eerecover.trees.node import Node, is_empty, tokens_of

_FRAME = re.compile(r"</?(DOC|TEXT)\b[^<>]*>")
_MENTION = re.compile(r"(</?COREF\b[^<>]*>)")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class Link(NamedTuple):
    """From a ``*pro*`` to the words of its antecedent. Trees count from 0."""

    tree: int
    gap: int
    antecedent_tree: int
    start: int
    end: int


def read_coref(file: TextFile, trees: Sequence[Node]) -> Iterator[Link]:
    """Yield a link for each ``*pro*`` whose chain has an earlier mention with words.

    A line is a tree, with its empty elements as tokens. The file may stop before the trees do.
    """
    latest: dict[str, tuple[int, int, int]] = {}  # each chain's last mention with words: its tree, start and end
    number = 0
    for line, text in file.lines():
        if _FRAME.search(text):
            latest.clear()  # chains stay within a part
        text = _FRAME.sub("", text)
        if not text.strip():
            continue
        place = f"{file.name}:{line}"
        tokens = len(_MENTION.sub("", text).split())
        leaves = tokens_of(trees[number]) if number < len(trees) else []
        if tokens != len(leaves):
            raise InputError(
                f"{place}: {tokens} tokens here, but tree {number + 1} has {len(leaves)}; "
                "take both files from one release, or remove this one"
            )
        gaps = [0, *accumulate(not is_empty(leaf) for leaf in leaves)]
        for chain, start, end in _mentions(text, place):
            if gaps[end] > gaps[start]:
                latest[chain] = (number, gaps[start], gaps[end])
            elif end > start and chain in latest and parse_leaf(leaves[start].word or "").type == DROPPED_PRONOUN:
                yield Link(number, gaps[start], *latest[chain])
        number += 1


def _mentions(text: str, place: str) -> Iterator[tuple[str, int, int]]:
    """Yield the chain, start and end of each mention of identity, as it closes.

    A mention that covers part of a token has all of it.
    """
    pending: list[tuple[dict[str, str], int]] = []
    begun = 0  # how many tokens have begun
    inside_token = False
    for position, piece in enumerate(_MENTION.split(text)):
        is_text = position % 2 == 0  # text and tags take turns
        if is_text:
            if piece:
                begun += len(piece.split())
                if inside_token and not piece[0].isspace():  # its first token began before the tag
                    begun -= 1
                inside_token = not piece[-1].isspace()
        elif not piece.startswith("</"):
            start = begun - 1 if inside_token else begun
            pending.append((dict(_ATTRIBUTE.findall(piece)), start))
        elif pending:
            attributes, start = pending.pop()
            if attributes.get("TYPE", "IDENT") == "IDENT":
                yield attributes.get("ID", ""), start, begun
        else:
            raise InputError(f"{place}: </COREF> closes nothing; remove it, or add its <COREF>")
    if pending:
        raise InputError(f"{place}: a <COREF> never closes on its line; add </COREF>")
