"""The labelled documents from which the shipped models learn."""

from collections.abc import Sequence
from pathlib import Path

from eerecover.io.corpus import GoldDocument
from eerecover.resources import data_dir
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.turns import Passage, is_held_out
from eerecover.training.corpora import read_gold, read_labelled
from eerecover.training.pronoun_data import LabelledDocument, from_text, from_treebank

_UNRELATED_SENTENCES = "grammar"  # the genre of the examples of constructions


def read_training_trees(text: Path) -> list[GoldDocument]:
    """Return the train parts of the written and the real treebank. The second points into ``text``."""
    treebank = data_dir("treebank")
    return read_gold([treebank / "train", treebank / "real" / "train"], text=text)


def running_text(corpus: list[GoldDocument]) -> list[GoldDocument]:
    """Return the documents whose sentences follow on from each other, which alone can teach what a pronoun means."""
    return [document for document in corpus if document.genre != _UNRELATED_SENTENCES]


def read_training_passages(text: Path, grammar: Grammar, lexicon: Lexicon, files: Sequence[Path] = ()) -> list[Passage]:
    """Return the labelled text that is not held out: all of it, or that of some files."""
    _, passages = read_labelled(files or [data_dir("treebank") / "pronouns"], grammar, lexicon, text=text)
    return [passage for passage in passages if not is_held_out(passage)]


def read_training_documents(
    text: Path, grammar: Grammar, lexicon: Lexicon, parses: bool = True
) -> list[LabelledDocument]:
    """Return the labelled text that is not held out, then the treebanks' train parts.

    ``text`` is the folder that the stand-off labels point into. With ``parses``, the automatic parses are included.
    """
    corpus = running_text(read_training_trees(text))
    if not parses:
        corpus = [document._replace(parsed=[]) for document in corpus]
    documents = [from_text(passage, grammar, lexicon) for passage in read_training_passages(text, grammar, lexicon)]
    return [*documents, *from_treebank(corpus, grammar, lexicon)]
