"""The output formats of recovery."""

import json
from dataclasses import asdict

from eerecover.analysis import empties_of, words_of
from eerecover.pipeline import Result
from eerecover.pronouns.styles import restyle
from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import parse_leaf
from eerecover.trees.node import Node, is_empty, walk
from eerecover.trees.reader import Record
from eerecover.trees.writer import write_tree

# Each format, with the extension that it gives a file in an output folder. Trees keep their file's name.
FORMATS: dict[str, str | None] = {"mrg": None, "jsonl": ".jsonl", "text": ".txt"}


def format_tree(tree: Node, record: Record) -> str:
    """A tree in the layout of the record it came from, and as its very text if nothing has changed."""
    return record.source if record.source is not None and tree == record.tree else write_tree(tree, record.indented)


def format_result(form: str, result: Result, record: Record, style: str, grammar: Grammar) -> str:
    if form == "text":  # it has its own way to show a pronoun as a word
        return _text(restyle(result.tree, "tag" if style == "word" else style, grammar), grammar)
    tree = restyle(result.tree, style, grammar)
    if form == "mrg":
        return format_tree(tree, record)
    entry = {"words": words_of(result), "tree": write_tree(tree), "empties": [asdict(e) for e in empties_of(result)]}
    return json.dumps(entry if record.id is None else {"id": record.id, **entry}, ensure_ascii=False) + "\n"


def _text(tree: Node, grammar: Grammar) -> str:
    tokens = []
    for node in walk(tree):
        if node.word is not None:
            pronoun = parse_leaf(node.word).pronoun if is_empty(node) else None
            tokens.append(f"[{pronoun}]" if pronoun in grammar.overt_pronouns else node.word)
    return " ".join(tokens) + "\n"
