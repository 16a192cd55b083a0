"""The files that the benchmark runs on."""

import random
from collections.abc import Iterator
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path

import eerecover
from eerecover.io.corpus import read_corpus
from eerecover.io.reader import read_tree
from eerecover.io.sentences import sentence_spans
from eerecover.io.writer import write_tree
from eerecover.resources import data_dir
from eerecover.text.standoff import read_source, source_names
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, is_empty, map_nodes, overt_words

JOINED = 10  # sentences in a long one
_DOCUMENT = 20  # sentences that are taken from each
_LENGTHS = range(10, 121)  # in characters; others are mostly headings, tables and code
_OPEN_CLASSES = ("NN", "NR", "VV", "VA", "JJ")
_FIRST_HANZI = 0x4E00
_HANZI = 20_000
_RENAMED = 0.12  # the share of words given a new form, so that the vocabulary keeps growing as a real one does


def draw_sentences(text: Path | None, count: int) -> list[str]:
    """Return sentences of open text, a document of each source in turn. Without that, they are the treebank's."""
    if text is None:
        trees = (tree for document in read_corpus([data_dir("treebank")]) for tree in document.gold)
        return ["".join(overt_words(tree)) for tree in islice(cycle(trees), count)]
    rounds = zip_longest(*(_documents(text, source) for source in source_names(text)), fillvalue=())
    return list(islice(chain.from_iterable(chain.from_iterable(rounds)), count))


def _documents(text: Path, source: str) -> Iterator[list[str]]:
    for _, passage in read_source(text, source):
        sentences = (turn.text[start:end] for turn in passage.turns for start, end in sentence_spans(turn.text))
        yield list(islice((sentence for sentence in sentences if len(sentence) in _LENGTHS), _DOCUMENT))


def parse_plainly(sentences: list[str]) -> list[Node]:
    """Return a tree for each sentence, as a parser that has no empty elements would give it."""
    return [strip(read_tree(parsed.tree)) for parsed in eerecover.parse(sentences, lines=True)]


def long_sentences(sentences: list[str]) -> list[str]:
    """Return the same words, with commas between every ten sentences."""
    groups = (sentences[start : start + JOINED] for start in range(0, len(sentences), JOINED))
    return ["，".join(sentence.rstrip("。！？") for sentence in group) + "。" for group in groups]


def long_trees(trees: list[Node]) -> list[Node]:
    """Return the same words, with every ten trees joined under one clause."""
    groups = (trees[start : start + JOINED] for start in range(0, len(trees), JOINED))
    return [Node("", (Node("IP", tuple(tree.children[0] for tree in group)),)) for group in groups]


def varied_gold_trees(count: int) -> list[Node]:
    """Return trees of the treebank over and over, with varied words."""
    generator = random.Random(0)

    def vary(node: Node) -> Node:
        if node.word is None or is_empty(node) or node.label not in _OPEN_CLASSES or generator.random() > _RENAMED:
            return node
        rank = int(_HANZI ** generator.random())  # by Zipf's law
        return node._replace(word=node.word[0] + chr(_FIRST_HANZI + rank))

    trees = (tree for document in read_corpus([data_dir("treebank")]) for tree in document.gold)
    return [map_nodes(tree, vary) for tree in islice(cycle(trees), count)]


def write_lines(path: Path, lines: list[str] | list[Node]) -> Path:
    """Write a sentence or a tree on each line."""
    path.write_text("".join(f"{line if isinstance(line, str) else write_tree(line)}\n" for line in lines), "utf-8")
    return path
