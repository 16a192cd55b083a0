"""The part of a grammar that tells who a word can refer to (``persons.toml``)."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from eerecover.syntax.grammar_schema import PersonsTable

_LONGEST_WORD = 8  # no longer word has a trait
_LONGEST_SET_PHRASE = 12
_PAUSE = re.compile(r"\W")
_TITLES = ("feminine", "masculine", "women", "people")  # these outrank a name, as in 王先生


class Gender(NamedTuple):
    """The traits that are evidence for a feminine pronoun, and the pronoun that is used without any."""

    evidence: frozenset[str]
    otherwise: str


def _word_sets(table: Mapping[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in table.items()}


class Persons:
    """Tells the person, number, gender and animacy of words, as one *trait* a word."""

    def __init__(self, table: PersonsTable, pronoun_class: Mapping[str, str], common: Container[str] = ()) -> None:
        """No word in ``common`` is taken for a name."""
        self._table, self._pronoun_class, self._common = table, pronoun_class, common
        self.clause_ends = frozenset(table.clause_ends)
        self.sentence_ends = frozenset(table.sentence_ends)
        self.opening_quotes = frozenset(table.opening_quotes)
        self.closing_quotes = frozenset(table.closing_quotes)
        self._before_quotes = table.before_quotes
        self.specifiers = frozenset(table.specifiers.split())
        self.speaker = table.speaker
        self.hearer = table.hearer
        self.possessive = table.possessive
        self.reflexive = table.reflexive
        self.questions = frozenset(table.questions.split())
        self.commands = frozenset(table.commands.split())
        self.constrains_words = table.constrains_words
        self.is_possessed = re.compile(table.possessed).fullmatch
        self.equatives = frozenset(table.equatives.split())
        self.imperatives = frozenset(table.imperatives.split())
        self.prefixes = frozenset(table.prefixes.split())
        self.particles = frozenset(table.particles.split())
        self._set_phrase = re.compile(table.set_phrases)
        self._openings = tuple(table.openings.split())
        self.stand_ins = table.stand_ins
        surnames, foreign = re.escape(table.names.surnames), re.escape(table.names.foreign)
        self._name = re.compile(f"[{surnames}][^\\W\\da-zA-Z]{{1,2}}|[{foreign}]{{2,}}")
        self._feminine = frozenset(table.names.feminine)
        self._patterns = re.compile("|".join(f"(?P<{trait}>{pattern})" for trait, pattern in table.traits.items()))
        self.traits = ["", *dict.fromkeys(pronoun_class.values()), *table.traits]
        self.of_party = _word_sets(table.of_party)
        self.parties = frozenset().union(*self.of_party.values())
        self.things = frozenset(table.things.split())
        self.genders = {
            name: Gender(frozenset(gender.evidence.split()), gender.otherwise) for name, gender in table.genders.items()
        }
        self.agreement = dict.fromkeys(self.traits, frozenset(pronoun_class.values())) | _word_sets(table.agreement)
        self.predicates = {name: _word_sets(by_role) for name, by_role in table.predicates.items()}
        self.trait = lru_cache(maxsize=50_000)(self._trait)
        self.noun_trait = lru_cache(maxsize=50_000)(self._noun_trait)

    def __reduce__(self) -> tuple[Any, ...]:
        return Persons, (self._table, self._pronoun_class, self._common)

    def knowing(self, common: Container[str]) -> "Persons":
        """Return a copy that takes none of these common words for a name."""
        return Persons(self._table, self._pronoun_class, common)

    def opens_quote(self, mark: str, previous: str) -> bool:
        """Return whether a mark opens a quotation. One that may also close it goes by the word before it, or ""."""
        return mark in self.opening_quotes and (mark not in self.closing_quotes or previous in self._before_quotes)

    def is_in_set_phrase(self, text: str, offset: int) -> bool:
        """Return whether a pronoun at this offset of simplified text would change a set phrase.

        >>> [chinese.persons.is_in_set_phrase("太谢谢了，这就走", offset) for offset in (0, 3, 5)]
        [True, True, False]
        """
        before = _PAUSE.split(text[max(offset - _LONGEST_SET_PHRASE, 0) : offset])[-1]
        after = _PAUSE.split(text[offset : offset + _LONGEST_SET_PHRASE])[0]
        clause = before + after
        return after.startswith(self._openings) or bool(clause and self._set_phrase.fullmatch(clause))

    def is_name(self, word: str) -> bool:
        return word not in self._common and self._name.fullmatch(word) is not None

    def may_be_place(self, name: str) -> bool:
        return name[-1:] in self._table.names.places

    def _noun_trait(self, word: str) -> str:
        """Return the trait of a word that is known to be no name."""
        match = self._patterns.fullmatch(word) if len(word) <= _LONGEST_WORD else None
        return (match and match.lastgroup) or ""

    def _trait(self, word: str) -> str:
        """Return a pronoun's class, another word's trait, or "" if the word has none.

        >>> from eerecover.syntax.grammar import load_grammar
        >>> [load_grammar("chinese").persons.trait(word) for word in ("咱们", "姐姐", "王强", "桌子")]
        ['我们', 'feminine', 'name', '']
        """
        if len(word) > _LONGEST_WORD:
            return ""
        if word in self._pronoun_class:
            return self._pronoun_class[word]
        trait = self.noun_trait(word)
        if trait not in _TITLES and self.is_name(word):
            return "name" if self._feminine.isdisjoint(word[1:]) else "feminine"
        return trait
