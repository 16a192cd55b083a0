"""The output formats of recovery."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import parse_leaf
from eerecover.trees.node import Node, is_empty, walk
from eerecover.writers.analysis import clauses_of, empties_of, picture_of, pronoun_scores_of
from eerecover.writers.conllu import format_conllu
from eerecover.writers.pronoun_styles import restyle
from eerecover.writers.viewer.page import entry

# Each format, with the extension that it gives a file in an output folder. Trees keep their file's name.
FORMATS: dict[str, str | None] = {"mrg": None, "jsonl": ".jsonl", "text": ".txt", "conllu": ".conllu", "html": ".html"}
_FORMAT_OF_SUFFIX = {suffix: form for form, suffix in FORMATS.items()} | {".text": "text", ".htm": "html"}


class Place(NamedTuple):
    """A tree's file, by its path and by a title that no other input has, and the tree's number there."""

    name: str
    title: str
    number: int

    @property
    def sentence_id(self) -> str:
        """CoNLL-U allows it no space, and keeps the slash for parallel treebanks."""
        return re.sub(r"[\s/\\]+", "_", f"{self.title}-{self.number}")


def format_of(name: str) -> str:
    """
    >>> format_of("a.JSONL.gz"), format_of("a.trees")
    ('jsonl', 'mrg')
    """
    return _FORMAT_OF_SUFFIX.get(Path(name.lower().removesuffix(".gz")).suffix, "mrg")


def format_tree(tree: Node, record: Record) -> str:
    """A tree in the layout of the record it came from, and as its very text if nothing has changed."""
    return record.source if record.source is not None and tree == record.tree else write_tree(tree, record.indented)


def format_doc(form: str, doc: Doc, record: Record, place: Place, style: str, grammar: Grammar) -> str:
    if form in ("text", "conllu", "html") and style == "word":  # each has its own way to show a pronoun as a word
        style = "tag"
    tree = restyle(doc.tree, style, grammar)
    if form == "mrg":
        return format_tree(tree, record)
    if form == "text":
        return _text(tree, grammar)
    empties = empties_of(doc)
    if form == "jsonl":
        fields = {"words": doc.words, "tree": write_tree(tree), "empties": [asdict(e) for e in empties]}
        return json.dumps(fields if record.id is None else {"id": record.id, **fields}, ensure_ascii=False) + "\n"
    if style == "none":
        empties = tuple(replace(empty, pronoun=None) for empty in empties)
    if form == "conllu":
        return format_conllu(record, place.sentence_id, tree, empties, grammar)
    picture = picture_of(tree, empties, clauses_of(doc), pronoun_scores_of(doc))
    return entry(f"{place.name}:{record.line}", [tree], {"": picture})


def _text(tree: Node, grammar: Grammar) -> str:
    tokens = []
    for node in walk(tree):
        if node.word is not None:
            pronoun = parse_leaf(node.word).pronoun if is_empty(node) else None
            tokens.append(f"[{pronoun}]" if pronoun in grammar.overt_pronouns else node.word)
    return " ".join(tokens) + "\n"
