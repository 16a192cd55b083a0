"""Fixtures that the whole suite shares."""

import pytest

from eerecover.doc import Doc
from eerecover.io.corpus import read_corpus
from eerecover.io.reader import read_tree
from eerecover.model.load import load_model
from eerecover.pronouns.vectors import WordVectors
from eerecover.recoverer import Recoverer
from eerecover.resources import data_dir
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.sentence import Sentence


@pytest.fixture(scope="session")
def grammar():
    return load_grammar("chinese")


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture(scope="session")
def fast():
    return load_model("fast")


@pytest.fixture(scope="session")
def dev():
    """The treebank's held-out documents, with their automatic parses."""
    return read_corpus([data_dir("treebank") / "dev"])


@pytest.fixture(scope="session")
def lay_out(grammar, model):
    """A function from a bracketed tree to its ``Sentence``."""
    return lambda text: Sentence(read_tree(text), grammar, model.lexicon)


@pytest.fixture(scope="session")
def annotate(model):
    """A function from a bracketed tree to its ``Doc`` after the whole pipeline."""
    return lambda text, model=model: next(Recoverer(model).annotate([Doc(read_tree(text))]))


@pytest.fixture(scope="session")
def few_vectors(model):
    """Of the commonest words, for networks that train and save quickly."""
    vectors = model.pronouns.network.vocabulary.vectors
    return WordVectors(vectors.words[:500], vectors.matrix[:501])
