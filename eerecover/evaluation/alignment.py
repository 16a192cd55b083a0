"""Reading the gold trees and those of one or more systems side by side."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from eerecover.errors import InputError
from eerecover.evaluation.scored import Scored, characters_of
from eerecover.io.files import Listing
from eerecover.io.writer import unescape
from eerecover.jobs.reporting import Reporter, counted
from eerecover.trees.labels import parse_label, parse_leaf
from eerecover.trees.node import FAILED_PARSE, Node, is_empty, map_nodes

MAX_JOINED_CHARACTERS = 20_000  # between two places at which all sides end a sentence


class NamedInput(NamedTuple):
    """A file or folder as the user named it, with the files that it stands for."""

    name: str
    listing: Listing


class _Side:
    """The trees of one input, of which ``taken`` are those of the stretch of text that is being aligned."""

    def __init__(self, source: NamedInput) -> None:
        self.name = source.name
        self.taken: list[Scored] = []
        self.text = ""
        self.count = 0  # of all the trees that have been taken
        self._trees = _read_trees(source.listing)
        self.next = next(self._trees, None)

    def take(self) -> None:
        assert self.next is not None
        self.taken.append(self.next)
        self.text += "".join(map(characters_of, self.next.words))
        self.count += 1
        self.next = next(self._trees, None)

    def give(self, gold: "_Side") -> Scored:
        """Return the taken trees as one, and start a new stretch."""
        taken, self.taken, self.text = self.taken, [], ""
        if len(taken) == 1:
            return taken[0]
        if not taken:
            return Scored.of(self.name, gold.taken[0].title, FAILED_PARSE)
        return Scored.of(taken[0].place, taken[0].title, _joined([scored.tree for scored in taken]), len(taken))


def aligned_trees(inputs: Sequence[NamedInput], reporter: Reporter) -> Iterator[tuple[Scored, ...]]:
    """Yield each shortest stretch of text that all inputs have whole trees of. The first input is gold.

    At the end, name what was not read.
    """
    if [name for name, _ in inputs].count("-") > 1:
        raise InputError("<stdin>: it can be read only once; name a file for the other trees")
    gold, *systems = sides = list(map(_Side, inputs))
    while any(side.next for side in sides):
        _take_stretch(gold, systems, reporter)
        tests = [system.give(gold) for system in systems]
        trees = (gold.give(gold), *tests)
        words = list(map(unescape, trees[0].words))
        if any(test.words and list(map(unescape, test.words)) != words for test in tests):
            trees = tuple(scored.in_characters() for scored in trees)
        yield trees
    for _, listing in inputs:
        treeless = [file.path for file in listing.files if file.path and file.in_folder and not file.has_trees]
        reporter.name_left_out(listing.left_out | dict.fromkeys(treeless, "no trees"))


def _take_stretch(gold: _Side, systems: list[_Side], reporter: Reporter) -> None:
    """Take trees from each side until all have the same text. A failed parse stands for one gold tree."""
    if gold.next is None:
        raise _no_partner(next(system.next for system in systems if system.next), gold)
    gold.take()
    failed = [system for system in systems if system.next and not system.next.words]
    for system in failed:
        system.take()
        if gold.text:
            reporter.warn(
                f"{system.taken[0].place}: a failed parse; its gold empty elements and brackets count as missed"
            )
    sides = [gold, *(system for system in systems if system not in failed)]
    while len({side.text for side in sides}) > 1:
        shortest, *_, longest = sorted(sides, key=lambda side: len(side.text))
        for system in sides[1:]:
            _require_same_characters(gold, system)
        if shortest.next is None:
            raise _no_partner(longest.taken[-1], shortest)
        if len(longest.text) > MAX_JOINED_CHARACTERS and shortest.taken:
            raise InputError(
                f"{gold.taken[0].place}: the sides share no end of a sentence in {MAX_JOINED_CHARACTERS:,} characters; "
                "parse with --lines, from a sentence a line"
            )
        shortest.take()
    if failed and len(gold.taken) > 1:
        raise InputError(
            f"{failed[0].taken[0].place}: a failed parse amid other sentence breaks; score this system alone"
        )


def _no_partner(tree: Scored, ended: _Side) -> InputError:
    return InputError(
        f"{tree.place}: this tree has no partner, as {ended.name} ends after {counted(ended.count, 'tree')}; "
        "both sides need the same text in the same order"
    )


def _require_same_characters(gold: _Side, test: _Side) -> None:
    """Refuse two sides whose texts part before either ends."""
    if gold.text.startswith(test.text) or test.text.startswith(gold.text):
        return
    offset = next(offset for offset, character in enumerate(gold.text) if character != test.text[offset])
    (gold_place, _, gold_word), (place, number, word) = _word_at(gold, offset), _word_at(test, offset)
    raise InputError(
        f"{place}: word {number} is {word} here but {gold_word} at {gold_place}; "
        "score the same text, recovered with --pronoun-style tag or none"
    )


def _word_at(side: _Side, offset: int) -> tuple[str, int, str]:
    """Return the word that holds a character of the stretch, after its tree's place and its number there."""
    for scored in side.taken:
        for number, word in enumerate(scored.words, 1):
            offset -= len(characters_of(word))
            if offset < 0:
                return scored.place, number, word
    raise AssertionError("the offset lies in the text")


def _joined(trees: Sequence[Node]) -> Node:
    """Return the trees under one root, with new indices so that no two trees share one."""
    unused = count(1)

    def renumbered(tree: Node) -> Node:
        indices: dict[int, int] = {}

        def new(index: int | None) -> int | None:
            if index is not None and index not in indices:
                indices[index] = next(unused)
            return None if index is None else indices[index]

        def change(node: Node) -> Node:
            label = parse_label(node.label)
            if is_empty(node):
                leaf = parse_leaf(node.word or "")
                return node._replace(word=str(leaf._replace(coindex=new(leaf.coindex))))
            if label.coindex is None:
                return node
            return node._replace(label=str(label._replace(coindex=new(label.coindex))))

        return map_nodes(tree, change)

    return Node("", tuple(map(renumbered, trees)))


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


def _read_trees(listing: Listing) -> Iterator[Scored]:
    for file in listing.files:
        for record in file.records():
            if record.tree is not None:
                yield Scored.of(f"{file.name}:{record.line}", f"{file.relative}:{record.line}", record.tree)
