"""Trees in JSON, JSON Lines and Python's ``repr``: CoreNLP's, HanLP's, nltk's, our own, or any with one tree a row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from eerecover.errors import InputError
from eerecover.io.containers.blocks import read_one_tree
from eerecover.io.containers.json_values import json_values, python_as_json
from eerecover.io.convert import to_node
from eerecover.io.nested import FoundTree, find_trees
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.trees.node import FAILED_PARSE, TOO_DEEP, Node

_NO_CHARACTER = re.compile("[\\0\\ud800-\\udfff]")
_DOCUMENT_FIELDS = ("file", "document", "doc_id", "docId")  # a row in which one of them changes starts a document


def read_python(pieces: Iterable[str], name: str) -> Iterator[Record]:
    """Return a record for each tree of a text in Python's notation."""
    return read_json(python_as_json(pieces, name), name)


def read_json(pieces: Iterable[str], name: str) -> Iterator[Record]:
    """Yield a record for each tree. Its line is the one on which its whole value starts."""
    document = None
    for line, found in _found_trees(pieces, name):
        previous, document = document, [found.fields.get(key) for key in _DOCUMENT_FIELDS]
        starts_document = previous is not None and (found.starts_document or document != previous)
        try:
            tree, speaker, identifier = _node(found), _text(found.fields, "speaker"), _text(found.fields, "id")
        except InputError as error:
            raise InputError(f"{name}:{line}: in {found.path or 'this value'}, {error}") from None
        if _NO_CHARACTER.search(f"{write_tree(tree)}{speaker}{identifier}"):
            raise InputError(f"{name}:{line}: an escape here, such as \\ud83d alone, is no character; remove it")
        markup = "#begin document\n" if starts_document else ""
        yield Record(markup, tree, line, starts_document=starts_document, id=identifier, speaker=speaker)


def _found_trees(pieces: Iterable[str], name: str) -> Iterator[tuple[int, FoundTree]]:
    """Yield each tree with its line. If any value has a tree, each must have one."""
    without_tree = 0
    has_trees = False
    for line, value in json_values(pieces, name):
        try:
            trees = list(find_trees(value))
        except InputError as error:
            raise InputError(f"{name}:{line}: {error}") from None
        except RecursionError:
            raise InputError(f"{name}:{line}: {TOO_DEEP}") from None
        if not trees and not (isinstance(value, Mapping) and value.get("sentences") == []):
            without_tree = without_tree or line
        has_trees = has_trees or bool(trees)
        if has_trees and without_tree:
            raise InputError(f"{name}:{without_tree}: this row has no tree, but others do; parse it or remove it")
        yield from ((line, found) for found in trees)


def _node(found: FoundTree) -> Node:
    if found.tree is None:
        return FAILED_PARSE
    if isinstance(found.tree, str):
        return _read_brackets(found.tree)
    tree = to_node(found.tree)
    _read_brackets(write_tree(tree))  # a phrase with no children, say, could be written and never read again
    return tree


def _read_brackets(text: str) -> Node:
    try:
        return read_one_tree(text, "", 1).tree or FAILED_PARSE
    except InputError as error:
        raise InputError(str(error).partition(": ")[2]) from None  # without its place in the string


def _text(fields: Mapping[Any, Any], key: str) -> str | None:
    """Return a field that is a number or a string, as one line."""
    value = fields.get(key)
    return (" ".join(str(value).split()) or None) if isinstance(value, str | int) else None
