"""Reading the gold trees and those of one or more systems side by side."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.evaluation.report import Scored
from eerecover.io.files import Listing
from eerecover.io.writer import escape, unescape
from eerecover.jobs.reporting import Reporter, counted
from eerecover.trees.node import Node, is_empty, map_nodes


class NamedInput(NamedTuple):
    """A file or folder as the user named it, with the files that it stands for."""

    name: str
    listing: Listing


def aligned_trees(inputs: Sequence[NamedInput], reporter: Reporter) -> Iterator[tuple[Scored, ...]]:
    """Yield each sentence's tree from each input, of which the first is gold. At the end, name what was not read."""
    names = [name for name, _ in inputs]
    if names.count("-") > 1:
        raise InputError("<stdin>: it can be read only once; name a file for the other trees")
    for trees_before, trees in enumerate(zip_longest(*(_read_trees(listing) for _, listing in inputs))):
        if None in trees:
            unpaired = next(tree for tree in trees if tree is not None)
            raise InputError(
                f"{unpaired.place}: this tree has no partner, as {names[trees.index(None)]} ends "
                f"after {counted(trees_before, 'tree')}; both sides need the same sentences in the same order"
            )
        if any(_is_segmented_otherwise(trees[0], test) for test in trees[1:]):
            trees = tuple(Scored.of(scored.place, in_characters(scored.tree)) for scored in trees)
        for test in trees[1:]:
            _require_same_words(trees[0], test, reporter)
        yield trees
    for _, listing in inputs:
        treeless = [file.path for file in listing.files if file.path and file.in_folder and not file.has_trees]
        reporter.name_left_out(listing.left_out | dict.fromkeys(treeless, "no trees"))


def in_characters(tree: Node) -> Node:
    """Return the tree with each character as a word, so that gaps and spans are counted in characters.

    >>> write_tree(in_characters(read_tree("(IP (NP (-NONE- *pro*)) (VP (VV 下雨)))")))
    '(IP (NP (-NONE- *pro*)) (VP (VV 下) (VV 雨)))'
    """

    def leaves(node: Node) -> list[Node]:
        if node.word is None or is_empty(node):
            return [node]
        return [node._replace(word=character) for character in unescape(node.word)]

    return map_nodes(tree, lambda node: node._replace(children=tuple(chain(*map(leaves, node.children)))))


def _is_segmented_otherwise(gold: Scored, test: Scored) -> bool:
    """Return whether two trees have the same characters, but other words."""
    gold_words, test_words = list(map(escape, gold.parse.words)), list(map(escape, test.parse.words))
    return gold_words != test_words and "".join(gold_words) == "".join(test_words)


def _read_trees(listing: Listing) -> Iterator[Scored]:
    for file in listing.files:
        for record in file.records():
            if record.tree is not None:
                yield Scored.of(f"{file.name}:{record.line}", record.tree)


def _require_same_words(gold: Scored, test: Scored, reporter: Reporter) -> None:
    """Refuse a tree of another sentence. A failed parse only gets a warning."""
    if test.parse.words == gold.parse.words:
        return
    if not test.parse.words:
        reporter.warn(f"{test.place}: a failed parse; its gold empty elements and brackets count as missed")
        return
    pairs = zip_longest(map(escape, gold.parse.words), map(escape, test.parse.words))
    for number, (gold_word, test_word) in enumerate(pairs, 1):
        if gold_word != test_word:
            raise InputError(
                f"{test.place}: word {number} is {test_word or 'missing'} here but {gold_word or 'missing'} "
                f"at {gold.place}; score the same sentences, recovered with --pronoun-style tag or none"
            )
