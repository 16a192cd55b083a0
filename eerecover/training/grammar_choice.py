"""Choosing the grammar to train with, by the labels of the trees."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.syntax.grammar import Grammar, grammar_names, load_grammar
from eerecover.trees.labels import parse_label
from eerecover.trees.node import walk

DEFAULT_GRAMMAR = "chinese"
_SAMPLED_FILES = 50
_SAMPLED_TREES = 50  # of each file
_CLEAR_LEAD = 1.2  # times as many known labels, which make another grammar the better one


def choose_grammar(name: str | None, files: Iterable[TreeFile], warn: Callable[[str], None]) -> Grammar:
    """Return the named grammar. With no name return the default, unless another knows many more of the labels."""
    labels = list(_sample_labels(files))
    grammars = {other: load_grammar(other) for other in grammar_names()}
    known = {other: _count_known(labels, grammar) for other, grammar in grammars.items()}
    expected = name or DEFAULT_GRAMMAR
    best = max(known, key=lambda other: known[other])
    if known[best] > _CLEAR_LEAD * known[expected]:
        if not name:
            return grammars[best]
        warn(f"these trees have the labels of the grammar {best}, not {name}; check --grammar")
    return grammars[expected]


def _count_known(labels: list[str], grammar: Grammar) -> int:
    known = grammar.tags | grammar.phrases
    return sum(label in known for label in labels)


def _sample_labels(files: Iterable[TreeFile]) -> Iterator[str]:
    """Yield the category of each node of the first trees of the first files that can be read twice."""
    plain_files = (file for file in files if file.path and file.path.is_file())
    for file in islice(plain_files, _SAMPLED_FILES):
        try:
            for record in islice(replace(file).records(), _SAMPLED_TREES):  # a copy, since reading changes it
                if record.tree is not None:
                    yield from (parse_label(node.label).category for node in walk(record.tree))
        except InputError:  # labelled text, or a fault that reading it in earnest will report
            continue
