"""The names that the examples in the package's docstrings may use. pytest loads this file as a plug-in."""

import os

import pytest

# The test data is small, so more threads only cost time. This must come before numpy loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def words_of(sentence, node):
    """Return the words under a node, or None for no node."""
    return None if node is None else " ".join(sentence.text[sentence.start[node] : sentence.end[node]])


def find(sentence, label, words=None):
    """Return the leftmost, highest node with this label and, if they are given, these words."""
    nodes = [node for node, category in enumerate(sentence.label) if category == label]
    if words is not None:
        nodes = [node for node in nodes if words_of(sentence, node) == words]
    return min(nodes, key=lambda node: (sentence.start[node], -node))


def place(sentence, role, label, words=None, *, position=0, case=""):
    """Return a ``Candidate`` before child ``position`` of the node that ``find`` gives."""
    from eerecover.doc import Candidate

    parent = find(sentence, label, words)
    return Candidate(role, parent, position, sentence.gap(parent, position), None, case)


def element(leaf_type, candidate):
    """Return a ``Prediction`` of this type, in an NP."""
    from eerecover.doc import Prediction
    from eerecover.trees.node import EMPTY_TAG, Node

    return Prediction(candidate, Node("NP", (Node(EMPTY_TAG, (), leaf_type),)), leaf_type, 1.0)


def show(sentence, candidates):
    """Print the sentence once for each candidate, with its case (or else its role) in its place."""
    for candidate in candidates:
        words = list(sentence.text)
        words.insert(candidate.gap, f"[{candidate.case or candidate.role}]")
        print(*words)


@pytest.fixture(scope="session", autouse=True)
def _doctest_names(doctest_namespace):
    """``chinese`` and ``english`` are the grammars, and ``example`` makes a ``Sentence`` of a bracketed tree."""
    from eerecover.io.reader import read_tree
    from eerecover.io.writer import write_tree
    from eerecover.syntax.grammar import load_grammar
    from eerecover.syntax.lexicon import Lexicon
    from eerecover.syntax.sentence import Sentence

    chinese, english = load_grammar("chinese"), load_grammar("english")

    def example(text, grammar=chinese):
        return Sentence(read_tree(text), grammar, Lexicon())

    doctest_namespace.update(
        chinese=chinese, english=english, example=example, read_tree=read_tree, write_tree=write_tree
    )
    doctest_namespace.update(element=element, find=find, place=place, show=show, words_of=words_of)
