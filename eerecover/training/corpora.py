"""Labelled files of any kind: trees, text with inline labels, and stand-off labels."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.io.corpus import GoldDocument, read_documents
from eerecover.io.files import TreeFile, find_files
from eerecover.io.lines import TextFile
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.inline import read_inline, read_turn
from eerecover.text.standoff import read_standoff
from eerecover.text.standoff_trees import TextFolder, holds_standoff_trees
from eerecover.text.turns import Passage

_LOOKED_AT = 1000  # lines, for a file's first inline label


class Labelled(NamedTuple):
    """Documents of gold trees, and passages of text with pronoun labels."""

    documents: list[GoldDocument]
    passages: list[Passage]


def read_gold(
    names: Iterable[str | Path | TreeFile], encoding: str | None = None, text: Path | None = None
) -> list[GoldDocument]:
    """Return the documents of files and folders of gold trees. Stand-off ones get their words from ``text``."""
    text_folder = TextFolder(text) if text else None
    documents: list[GoldDocument] = []
    for file in find_files(names, encoding):
        if holds_standoff_trees(file):
            documents += _join(file, text_folder)
        elif not (file.suffix == ".md" and file.in_folder):
            documents += read_documents(file)
    return documents


def _join(file: TreeFile, text: TextFolder | None) -> Iterator[GoldDocument]:
    """Return the documents of a file of stand-off trees, whose name is their genre."""
    if text is None:
        raise InputError(f"{file.name}: stand-off trees need their text; name its folder with --text")
    file.has_trees = True
    return text.join(TextFile(file.name, file.encoding), genre=file.stem)


def read_labelled(
    names: Iterable[str | Path | TreeFile],
    grammar: Grammar,
    lexicon: Lexicon,
    encoding: str | None = None,
    text: Path | None = None,
) -> Labelled:
    """Return the trees and the labelled text of files and folders.

    ``text`` is the folder that stand-off labels point into. Without it, a folder's pronoun labels are passed over.
    """
    found = Labelled([], [])
    text_folder = TextFolder(text) if text else None
    for file in find_files(names, encoding):
        source, name, suffix = TextFile(file.path or "-", encoding), file.stem, file.suffix
        if holds_standoff_trees(file):
            found.documents.extend(_join(file, text_folder))
        elif suffix == ".jsonl" and _points_into_text(source):
            if text:
                found.passages.extend(_check_classes(read_standoff(source, name, text), file, grammar))
            elif not file.in_folder:
                raise InputError(f"{file.name}: stand-off labels need their text; name its folder with --text")
        elif suffix == ".md" and file.in_folder:
            continue
        elif file.path and grammar.pronouns and _has_inline_labels(source, grammar, lexicon):
            found.passages.extend(read_inline(source, name, grammar, lexicon))
        else:
            found.documents.extend(read_documents(file))
    return found


def _points_into_text(file: TextFile) -> bool:
    """Return whether a file of JSON Lines has stand-off labels. Any other may hold trees."""
    return '"sha256"' in next((line for _, line in file.lines() if line.strip()), "")


def _has_inline_labels(file: TextFile, grammar: Grammar, lexicon: Lexicon) -> bool:
    """Return whether one of the file's first lines is text with a pronoun label."""
    try:
        return any(read_turn(line, grammar, lexicon).marks for _, line in islice(file.lines(), _LOOKED_AT))
    except InputError:  # the reader of trees has other limits, and its own messages
        return False


def _check_classes(passages: list[Passage], file: TreeFile, grammar: Grammar) -> list[Passage]:
    """Return the passages, if each of their pronouns is one of the grammar's classes."""
    for mark in (mark for passage in passages for turn in passage.turns for mark in turn.marks):
        if mark.pronoun not in grammar.pronouns:
            raise InputError(f"{file.name}: {mark.pronoun!r} is no class; use one of {' '.join(grammar.pronouns)}")
    return passages
