"""The options that name a licence holder's corpus or a grammar, which ``train`` and ``experiment`` share."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

from eerecover.errors import InputError
from eerecover.io.corpora.ldc import split_names
from eerecover.io.files import TreeFile
from eerecover.syntax.grammar import Grammar, grammar_names, load_grammar
from eerecover.trees.labels import parse_label
from eerecover.trees.node import walk

DEFAULT_GRAMMAR = "chinese"
_SAMPLE = 50  # files, and trees of each


def add_grammar(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--grammar", choices=grammar_names(), help="default: the one whose labels the trees have")


def add_split(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--split", choices=split_names(), help=meaning)


def choose_grammar(name: str | None, files: Iterable[TreeFile], warn: Callable[[str], None]) -> Grammar:
    """The one that is named or else the default, unless another knows many more of the trees' labels."""
    labels: list[str] = []
    for file in islice((file for file in files if file.path and file.path.is_file()), _SAMPLE):
        try:
            for record in islice(replace(file).records(), _SAMPLE):
                labels += [parse_label(node.label).category for node in walk(record.tree)] if record.tree else []
        except InputError:  # labelled text, or a fault that reading it in earnest will report
            continue
    grammars = {other: load_grammar(other) for other in grammar_names()}
    known = {other: sum(map((g.tags | g.phrases).__contains__, labels)) for other, g in grammars.items()}
    best = max(known, key=known.__getitem__)
    better = known[best] > 1.2 * known[name or DEFAULT_GRAMMAR]
    if name and better:
        warn(f"these trees have the labels of the grammar {best}, not {name}; check --grammar")
    return grammars[name or (best if better else DEFAULT_GRAMMAR)]
