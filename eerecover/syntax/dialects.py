"""Any parser's tags, read as the treebank's own."""

import unicodedata

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon


def treebank_tag(grammar: Grammar, lexicon: Lexicon, phrase: str, tag: str, word: str) -> str:
    """The tag that the treebank would give a word under ``phrase``, by the rules of ``dialects.toml``."""
    if tag not in grammar.tags:
        if all(unicodedata.category(character)[0] in "PSZ" for character in word):
            return min(grammar.groups.punctuation)
        known = None if tag in grammar.suffixes else lexicon.tags.get(f"{phrase} {word}")
        tag = known or grammar.foreign_tags.get(tag) or grammar.default_tags.get(phrase) or min(grammar.groups.noun)
    if phrase in grammar.tag_corrections:
        tag = grammar.tag_corrections[phrase].get(tag, tag)
    return grammar.word_tags[tag].get(word, tag) if tag in grammar.word_tags else tag
