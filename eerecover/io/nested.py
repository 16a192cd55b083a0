"""Trees as nested lists, and the trees inside any value of lists and dictionaries, such as a parser's JSON."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from eerecover.errors import InputError

# A field of one of these names holds trees even if all its parses have failed.
_TREE_FIELDS = frozenset({"tree", "parse", "con", "constituency"})
_COPIES = frozenset({"binaryParse", "sentimentTree"})  # CoreNLP's other forms of a sentence's tree
_LABEL = re.compile(r"[^\s()]*")
_BRACKETS = re.compile(r"\s*+\(\s*+[!-'*-~]*+\s*+\((?:\s*+[!-'*-~]*+\s*+\()*+\s*+[!-'*-~]++\s.*\)\s*\Z", re.DOTALL)


class FoundTree(NamedTuple):
    """A tree in any form, or None for a failed parse. ``fields`` are those of the dictionary that holds it."""

    tree: Any
    path: str  # from the whole value to the tree, such as .sentences[3].parse
    starts_document: bool = False
    fields: Mapping[Any, Any] = {}


def is_nested_tree(value: Any) -> bool:
    """Return whether a value is a label followed by lists.

    >>> is_nested_tree(["NP", [["NN", ["猫"]]]]), is_nested_tree(["NP", ["NN", "猫"]]), is_nested_tree(["黑", "猫"])
    (True, True, False)
    """
    if not isinstance(value, list | tuple) or len(value) < 2 or not isinstance(value[0], str):
        return False
    label, *rest = value
    return label.isascii() and _LABEL.fullmatch(label) is not None and all(map(_is_list, rest))


def groups_children(node: Any) -> bool:
    """Return whether a node is ``[label, [child, ...]]``, as HanLP has it, and not ``[label, child, ...]``."""
    return len(node) == 2 and _is_list(node[1]) and (len(node[1]) < 2 or _is_list(node[1][0]))


def nested_parts(node: Any) -> tuple[str, list[Any]]:
    """Return the label and the children of a node in either form of nested lists."""
    if not node or not isinstance(node[0], str) or not _LABEL.fullmatch(node[0]):
        raise InputError(f'{repr(node)[:40]} does not start with a label; write a node as ["NN", ["猫"]]')
    children = list(node[1] if groups_children(node) else node[1:])
    if "" in children:
        raise InputError(f"a word under {node[0]} is empty; remove it")
    return node[0], children


def find_trees(value: Any, path: str = "") -> Iterator[FoundTree]:
    """Yield the trees in a value, in order. A dictionary with a list of them is a document.

    Raise ``InputError`` if two fields of a dictionary hold trees, or if only some items of a list do.

    >>> [found.path for found in find_trees({"id": 7, "sentences": [{"parse": "(NP (NN 猫))"}, {"parse": None}]})]
    ['.sentences[0].parse', '.sentences[1].parse']
    """
    if _is_tree(value):
        yield FoundTree(value, path)
    elif _is_list(value):
        yield from _trees_of_items(dict(enumerate(value)), path)
    elif isinstance(value, Mapping) and all(str(key).isdecimal() for key in value):  # a column of a data frame
        yield from _trees_of_items(value, path)
    elif isinstance(value, Mapping):
        yield from _trees_of_fields(value, path)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _is_tree(value: Any) -> bool:
    if isinstance(value, str):
        return _BRACKETS.match(value) is not None
    return hasattr(value, "label") or is_nested_tree(value)


def _trees_of_items(items: Mapping[Any, Any], path: str) -> Iterator[FoundTree]:
    without_tree = None
    has_trees = False
    for key, item in items.items():
        found = list(find_trees(item, f"{path}[{key}]"))
        is_empty_document = isinstance(item, Mapping) and item.get("sentences") == []
        if not found and not is_empty_document and without_tree is None:
            without_tree = key
        has_trees = has_trees or bool(found)
        if has_trees and without_tree is not None:
            raise InputError(f"{path}[{without_tree}] has no tree, but the items beside it do; parse it or remove it")
        yield from found


def _trees_of_fields(fields: Mapping[Any, Any], path: str) -> Iterator[FoundTree]:
    by_field = {key: _trees_of_field(key, field, f"{path}.{key}") for key, field in fields.items()}
    with_trees = [key for key, found in by_field.items() if found and key not in _COPIES]
    if len(with_trees) > 1:
        names = " and ".join(f"{path}.{key}" for key in with_trees[:2])
        raise InputError(f"both {names} hold trees; keep only the one that you mean")
    for key in with_trees:
        first, *others = by_field[key]
        if first.path == f"{path}.{key}":
            yield first._replace(fields=fields)
        else:
            yield first._replace(starts_document=first.starts_document or first.path.startswith(f"{path}.{key}["))
            yield from others


def _trees_of_field(key: Any, field: Any, path: str) -> list[FoundTree]:
    if key in _TREE_FIELDS and (field is None or isinstance(field, str)):
        return [FoundTree(field or None, path)]
    return list(find_trees(field, path))
