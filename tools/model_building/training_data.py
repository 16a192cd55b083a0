"""The labelled documents from which the shipped models learn pronouns."""

from pathlib import Path

from eerecover.resources import data_dir
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.turns import is_held_out
from eerecover.training.corpora import read_labelled
from eerecover.training.pronoun_data import LabelledDocument, from_text, from_treebank


def read_training_documents(
    text: Path, grammar: Grammar, lexicon: Lexicon, parses: bool = True
) -> list[LabelledDocument]:
    """Return the labelled text that is not held out, then the treebank's train part.

    ``text`` is the folder that the stand-off labels point into. With ``parses``, the automatic parses are included.
    """
    treebank = data_dir("treebank")
    corpus, passages = read_labelled([treebank / "train", treebank / "pronouns"], grammar, lexicon, text=text)
    if not parses:
        corpus = [document._replace(parsed=[]) for document in corpus]
    documents = [from_text(passage, grammar, lexicon) for passage in passages if not is_held_out(passage)]
    return [*documents, *from_treebank(corpus, grammar, lexicon)]
