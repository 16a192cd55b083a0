"""Fixtures that the whole suite shares."""

import os

import pytest

# The test data is small, so more threads only cost time. This must come before numpy loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from eerecover.model import load_model
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import data_dir
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.sentence import Sentence
from eerecover.trees.corpus import read_corpus
from eerecover.trees.reader import read_tree


@pytest.fixture(scope="session")
def grammar():
    return load_grammar("chinese")


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture(scope="session")
def dev():
    """The treebank's held-out documents, with their automatic parses."""
    return read_corpus([data_dir("treebank") / "dev"])


@pytest.fixture(scope="session")
def lay_out(grammar, model):
    """A function from a bracketed tree to its ``Sentence``."""
    return lambda text: Sentence(read_tree(text), grammar, model.lexicon)


@pytest.fixture(scope="session")
def few_vectors(model):
    """Of the commonest words, for networks that train and save quickly."""
    vectors = model.pronouns.vocabulary.vectors
    return WordVectors(vectors.words[:500], vectors.matrix[:501])
