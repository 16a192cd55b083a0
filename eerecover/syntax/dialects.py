"""Any parser's tags, read as the treebank's own."""

import unicodedata

from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon

_NOT_LETTERS = "PSZ"  # Unicode's major classes of punctuation, symbols and spaces


def treebank_tag(grammar: Grammar, lexicon: Lexicon, phrase: str, tag: str, word: str) -> str:
    """Return the tag that the treebank would give a word under ``phrase``, by the rules of ``dialects.toml``.

    Here are a tag of stanza's, one that it uses more widely than CTB does, and a word that CTB sets apart:

    >>> example("(IP (NP (PRP 她)) (VP (VP (JJ 忙)) (VP (VV 有) (NP (NN 课)))))").tags
    ['PN', 'VA', 'VE', 'NN']
    """
    if tag not in grammar.tags:
        if all(unicodedata.category(character)[0] in _NOT_LETTERS for character in word):
            return min(grammar.groups.punctuation)
        tag = _replace_foreign_tag(grammar, lexicon, phrase, tag, word)
    if phrase in grammar.tag_corrections:
        tag = grammar.tag_corrections[phrase].get(tag, tag)
    if tag in grammar.word_tags:
        tag = grammar.word_tags[tag].get(word, tag)
    return tag


def _replace_foreign_tag(grammar: Grammar, lexicon: Lexicon, phrase: str, tag: str, word: str) -> str:
    """Return the word's usual tag under the phrase, else the tag's equivalent, else the phrase's usual tag.

    >>> example("(PP (_ 沿) (NP (_ 河岸)))").tags
    ['P', 'NN']
    """
    usual = None if tag in grammar.suffixes else lexicon.tags.get(f"{phrase} {word}")
    return usual or grammar.foreign_tags.get(tag) or grammar.default_tags.get(phrase) or min(grammar.groups.noun)
