"""The names that the examples in the package's docstrings may use. pytest loads this file as a plug-in."""

import os

import pytest

# The test data is small, so more threads only cost time. This must come before numpy loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")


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
