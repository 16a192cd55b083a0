"""Stand-off trees: labels that point into a folder of text, and hold none of it (see treebank/real/README.md)."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from eerecover.errors import InputError, needs_extra
from eerecover.io.corpora.coref import Link
from eerecover.io.corpus import GoldDocument, same_words
from eerecover.io.files import TreeFile
from eerecover.io.lines import TextFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import escape
from eerecover.text.standoff import read_source
from eerecover.text.turns import Turn, checksum
from eerecover.trees.node import Node, is_empty, map_nodes, overt_words

Position = Annotated[int, Meta(ge=0)]
TreeNumber = Annotated[int, Meta(ge=1)]
_TREES_KEY = re.compile(r'\A(?=.*"sha256").*"trees"\s*:')


class StandoffTree(Struct, omit_defaults=True):
    """A sentence that starts after ``start`` characters of a line. In its trees, each word is given by its length."""

    line: Position
    start: Position
    tree: str
    parsed: str | None = None
    beam: str | None = None


class StandoffDocument(Struct, omit_defaults=True):
    """One line of a file of stand-off trees. ``links`` are rows as in a ``.links`` file."""

    source: Annotated[str, Meta(pattern=r"^[\w-]+$")]
    id: str
    sha256: str
    trees: list[StandoffTree]
    links: list[tuple[TreeNumber, Position, TreeNumber, Position, Position]] = []
    traditional: bool = False  # whether its text is to be put into traditional characters


def holds_standoff_trees(file: TreeFile) -> bool:
    """Return whether this is a ``.jsonl`` file whose first record has trees, where pronoun labels have pronouns."""
    if file.suffix != ".jsonl" or file.path is None:
        return False
    lines = (line for _, line in TextFile(file.path, file.encoding).lines() if line.strip())
    return _TREES_KEY.search(next(lines, "")) is not None


def read_standoff_documents(file: TextFile) -> Iterator[tuple[int, StandoffDocument]]:
    """Yield each document's labels, with the number of its line."""
    for number, line in file.lines():
        if line.strip():
            try:
                yield number, msgspec.json.decode(line, type=StandoffDocument)
            except msgspec.DecodeError as error:
                raise InputError(f"{file.name}:{number}: not a record of stand-off trees ({error}); mend it") from error


class TextFolder:
    """The text that stand-off trees point into. Each source is read once."""

    def __init__(self, folder: Path, convert: bool = True) -> None:
        """Without ``convert``, no passage is put into traditional characters."""
        self._folder = folder
        self._convert = convert
        self._documents = cache(self._read_source)

    def _read_source(self, source: str) -> Mapping[str, list[Turn]]:
        """Return the lines of each document of one source, by its id."""
        return {name: passage.turns for name, passage in read_source(self._folder, source)}

    def turns(self, record: StandoffDocument) -> list[Turn]:
        """Return the lines of the document that a record labels."""
        turns = self._documents(record.source).get(record.id)
        if turns is None:
            raise InputError(f"{record.source} has no document {record.id!r}")
        if checksum(turn.text for turn in turns) != record.sha256:
            raise InputError("the text has changed")
        return turns

    def join(self, file: TextFile, genre: str) -> Iterator[GoldDocument]:
        """Yield the documents of a file of stand-off trees with their words. Each is named by genre and number."""
        for count, (number, record) in enumerate(read_standoff_documents(file), 1):
            record.traditional = record.traditional and self._convert
            try:
                turns = self.turns(record)
            except InputError as error:
                raise InputError(
                    f"{file.name}:{number}: these trees fit no document in {self._folder} ({error}); "
                    "name the folder of the text that was labelled"
                ) from error
            try:
                yield _join(record, turns, f"{genre}-{count:03}", genre)
            except InputError as error:
                raise InputError(f"{file.name}:{number}: these labels are damaged ({error}); mend them") from error


def _join(record: StandoffDocument, turns: list[Turn], name: str, genre: str) -> GoldDocument:
    """Return a record's document, with the words that its trees have in these lines."""
    gold, parsed, beam, speakers = [], [], [], []
    for entry in record.trees:
        if entry.line >= len(turns):
            raise InputError(f"it has no line {entry.line}")
        text = "".join(turns[entry.line].text[entry.start :].split())
        if record.traditional:
            text = _in_traditional_characters(text)
        gold.append(with_words(read_tree(entry.tree), text))
        speakers.append(turns[entry.line].speaker)
        if entry.parsed:
            parsed.append(with_words(read_tree(entry.parsed), text))
        if entry.beam:
            beam.append(with_words(read_tree(entry.beam), text))
    if {len(parsed), len(beam)} - {0, len(gold)}:
        raise InputError("only some of its trees have a parse")
    if not all(map(same_words, gold, parsed)) or not all(map(same_words, gold, beam)):
        raise InputError("the words of a parse differ from those of its tree")
    if any(max(tree, target) > len(gold) for tree, _, target, _, _ in record.links):
        raise InputError("a link leads past its last tree")
    links = [Link(tree - 1, gap, target - 1, start, end) for tree, gap, target, start, end in record.links]
    return GoldDocument(name, gold, parsed, speakers if any(speakers) else [], links, genre, beam)


def with_words(tree: Node, text: str) -> Node:
    """Return a stand-off tree with its words, which are the first characters of the text.

    >>> write_tree(with_words(read_tree("(IP (NP (-NONE- *pro*)) (VP (VV 2) (AS 1)))"), "下雨了。"))
    '(IP (NP (-NONE- *pro*)) (VP (VV 下雨) (AS 了)))'
    """
    lengths = overt_words(tree)
    if not all(length.isdecimal() and 0 < float(length) <= len(text) for length in lengths):
        raise InputError("a word is not given by a length that fits its line")
    if sum(map(int, lengths)) > len(text):
        raise InputError("a tree is longer than its line")
    done = 0

    def fill(node: Node) -> Node:
        nonlocal done
        if node.word is None or is_empty(node):
            return node
        start, done = done, done + int(node.word)
        return node._replace(word=escape(text[start:done]))

    return map_nodes(tree, fill)


def _in_traditional_characters(text: str) -> str:
    """Return the text as Taiwan writes it, character for character."""
    converted: str = _converter().convert(text)
    if len(converted) != len(text):
        raise InputError("OpenCC changes the length of a line")
    return converted


@cache
def _converter() -> Any:
    """Return OpenCC's converter, which is loaded on use."""
    with needs_extra("joining the passages in traditional characters", "train"):
        import opencc
    return opencc.OpenCC("s2tw")
