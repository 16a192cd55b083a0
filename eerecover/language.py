"""Noticing trees that are not in the model's language."""

from collections.abc import Sequence

from eerecover.syntax.grammar import Grammar

FOREIGN_ADVICE = "the words are not in the model's language; check --encoding, or name another model with --model"


def is_foreign(words: Sequence[str], grammar: Grammar) -> bool:
    """Whether there are at least two words made of letters, and none is in the grammar's script."""
    return grammar.script.search("".join(words)) is None and sum(word.isalpha() for word in words) >= 2
