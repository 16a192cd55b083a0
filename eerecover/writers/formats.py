"""The output formats of recovery, with one function for each."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from eerecover.doc import Doc
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.parser.mending import Bracket, changes_between
from eerecover.records import Empty
from eerecover.syntax.grammar import Grammar
from eerecover.trees.labels import parse_leaf
from eerecover.trees.node import Node, is_empty, walk
from eerecover.writers.analysis import clauses_of, empties_of, picture_of, pronoun_scores_of
from eerecover.writers.conllu import format_conllu
from eerecover.writers.forest import as_forest
from eerecover.writers.pronoun_styles import restyle
from eerecover.writers.text_drawing import draw_as_text
from eerecover.writers.viewer.drawing import Picture, draw
from eerecover.writers.viewer.entries import Finding, Panel, entry

# Each format, with the extension that it gives a file in an output folder. Trees keep their file's name.
FORMATS: dict[str, str | None] = {
    "mrg": None,
    "jsonl": ".jsonl",
    "text": ".txt",
    "conllu": ".conllu",
    "html": ".html",
    "pretty": ".txt",
    "svg": ".svg",
    "forest": ".tex",
}
_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".txt": "text",
    ".text": "text",
    ".conllu": "conllu",
    ".html": "html",
    ".htm": "html",
    ".svg": "svg",
    ".tex": "forest",
}


class Place(NamedTuple):
    """Where a tree stands among the inputs."""

    name: str  # its file's path
    title: str  # a name for that file that no other input has
    file_number: int  # from 0
    document: int  # in the file, from 0
    number: int  # in the file, from 1

    @property
    def short_title(self) -> str:
        """The title with no folder that lies above the input, for a page that may be shared."""
        path = Path(self.title)
        return f"{path.name} (input {self.file_number + 1})" if path.is_absolute() else self.title

    @property
    def sentence_id(self) -> str:
        """The tree's id in CoNLL-U, which allows no space, and keeps the slash for parallel treebanks."""
        return re.sub(r"[\s/\\]+", "_", f"{self.title}-{self.number}")


class _Recovered(NamedTuple):
    """A recovered tree with all that a format may need: its input, its place, and the style of pronouns."""

    doc: Doc
    record: Record
    place: Place
    style: str
    grammar: Grammar

    def styled_tree(self) -> Node:
        """Return the tree with its pronouns in the chosen style."""
        return restyle(self.doc.tree, self.style, self.grammar)

    def tagged_tree(self) -> Node:
        """Return the tree with every pronoun still an empty leaf, for formats that have their own way to show one."""
        return self.doc.tree if self.style == "word" else self.styled_tree()

    def styled_empties(self) -> tuple[Empty, ...]:
        """Return the records of the empty leaves, with no pronouns if the style shows none."""
        empties = empties_of(self.doc)
        if self.style == "none":
            return tuple(replace(empty, pronoun=None) for empty in empties)
        return empties

    def picture(self, changed: Sequence[Bracket] = ()) -> Picture:
        """Return the tree's picture, with its scores and clauses."""
        doc = self.doc
        return picture_of(self.tagged_tree(), self.styled_empties(), clauses_of(doc), pronoun_scores_of(doc), changed)


def format_of(name: str) -> str:
    """Return the format that a file's extension stands for.

    >>> format_of("a.JSONL.gz"), format_of("a.txt"), format_of("a.trees")
    ('jsonl', 'text', 'mrg')
    """
    return _FORMAT_OF_SUFFIX.get(Path(name.lower().removesuffix(".gz")).suffix, "mrg")


def format_tree(tree: Node, record: Record) -> str:
    """Return a tree in the layout of the record it came from, and as its very text if nothing has changed."""
    if record.source is not None and tree == record.tree:
        return record.source
    return write_tree(tree, record.indented)


def format_doc(form: str, doc: Doc, record: Record, place: Place, style: str, grammar: Grammar) -> str:
    """Return a recovered ``doc`` in one of ``FORMATS``, with its pronouns in the given style."""
    return _WRITERS[form](_Recovered(doc, record, place, style, grammar))


def _as_mrg(recovered: _Recovered) -> str:
    """Return the tree in brackets."""
    return format_tree(recovered.styled_tree(), recovered.record)


def _as_jsonl(recovered: _Recovered) -> str:
    """Return a line of JSON with the words, the tree and its empty elements."""
    doc, place = recovered.doc, recovered.place
    fields: dict[str, object] = {"file": place.name, "document": place.document, "sentence": doc.number}
    if recovered.record.id is not None:
        fields["id"] = recovered.record.id
    if doc.speaker is not None:
        fields["speaker"] = doc.speaker
    if doc.text:
        fields["line"] = doc.text.line
    fields["words"] = doc.words
    if doc.text:
        fields["offsets"] = doc.offsets
    fields["tree"] = write_tree(recovered.styled_tree())
    fields["empties"] = [asdict(empty) for empty in empties_of(doc)]
    if doc.mending:
        changes = changes_between(*doc.mending)._asdict()
        fields["mended"] = {name: [bracket._asdict() for bracket in brackets] for name, brackets in changes.items()}
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _as_text(recovered: _Recovered) -> str:
    """Return a line of words and empty elements, with each restored pronoun in square brackets."""
    tokens = []
    for node in walk(recovered.tagged_tree()):
        if node.word is not None:
            pronoun = parse_leaf(node.word).pronoun if is_empty(node) else None
            tokens.append(f"[{pronoun}]" if pronoun in recovered.grammar.overt_pronouns else node.word)
    return " ".join(tokens) + "\n"


def _as_conllu(recovered: _Recovered) -> str:
    """Return a sentence of CoNLL-U, with an empty node for each empty element."""
    tree = recovered.tagged_tree()
    empties = recovered.styled_empties()
    return format_conllu(recovered.record, recovered.place.sentence_id, tree, empties, recovered.grammar)


def _as_html(recovered: _Recovered) -> str:
    """Return the tree's entry in the viewer's page."""
    doc = recovered.doc
    findings = [Finding(empty.score, empty.antecedent) for empty in recovered.styled_empties()]
    if doc.mending:
        before, changes = doc.mending[0], changes_between(*doc.mending)
        panels = [
            Panel("Mended", recovered.tagged_tree(), recovered.picture(changes.added), findings),
            Panel("As it came", before, draw(before, [], changed=changes.removed)),
        ]
    else:
        panels = [Panel("", recovered.tagged_tree(), recovered.picture(), findings)]
    return entry(f"{recovered.place.short_title}:{recovered.record.line}", panels, sentence=doc.number)


def _as_svg(recovered: _Recovered) -> str:
    """Return the tree's picture on one line. Its output joins the pictures into one."""
    return recovered.picture().svg + "\n"


def _as_forest(recovered: _Recovered) -> str:
    """Return the tree for LaTeX, and a blank line."""
    return as_forest(recovered.styled_tree()) + "\n\n"


def _as_pretty(recovered: _Recovered) -> str:
    """Return the tree drawn as text, and a blank line."""
    return draw_as_text(recovered.styled_tree()) + "\n\n"


_WRITERS: dict[str, Callable[[_Recovered], str]] = {
    "mrg": _as_mrg,
    "jsonl": _as_jsonl,
    "text": _as_text,
    "conllu": _as_conllu,
    "html": _as_html,
    "pretty": _as_pretty,
    "svg": _as_svg,
    "forest": _as_forest,
}
