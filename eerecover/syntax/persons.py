"""The part of a grammar that tells who a word can refer to (``persons.toml``)."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any

from eerecover.syntax.grammar_schema import PersonsTable

_LONGEST_WORD = 8  # no longer word has a trait
_TITLES = ("feminine", "masculine", "women", "people")  # these outrank a name, as in 王先生


class Persons:
    """Tells the person, number, gender and animacy of words, as one *trait* a word."""

    def __init__(self, table: PersonsTable, pronoun_class: Mapping[str, str], common: Container[str] = ()) -> None:
        """No word in ``common`` is taken for a name."""
        self._table, self._pronoun_class, self._common = table, pronoun_class, common
        self.clause_ends = frozenset(table.clause_ends)
        self.sentence_ends = frozenset(table.sentence_ends)
        self.opening_quotes = frozenset(table.opening_quotes)
        self.closing_quotes = frozenset(table.closing_quotes)
        self.speaker = table.speaker
        self.hearer = table.hearer
        self.possessive = table.possessive
        self.reflexive = table.reflexive
        self.questions = frozenset(table.questions.split())
        self.commands = frozenset(table.commands.split())
        self.stand_ins = table.stand_ins
        surnames, foreign = re.escape(table.names.surnames), re.escape(table.names.foreign)
        self._name = re.compile(f"[{surnames}][^\\W\\da-zA-Z]{{1,2}}|[{foreign}]{{2,}}")
        self._feminine = frozenset(table.names.feminine)
        self._patterns = re.compile("|".join(f"(?P<{trait}>{pattern})" for trait, pattern in table.traits.items()))
        self.traits = ["", *dict.fromkeys(pronoun_class.values()), *table.traits]
        self.trait = lru_cache(maxsize=50_000)(self._trait)

    def __reduce__(self) -> tuple[Any, ...]:
        return Persons, (self._table, self._pronoun_class, self._common)

    def knowing(self, common: Container[str]) -> "Persons":
        """Return a copy that takes none of these common words for a name."""
        return Persons(self._table, self._pronoun_class, common)

    def is_name(self, word: str) -> bool:
        return word not in self._common and self._name.fullmatch(word) is not None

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
        match = self._patterns.fullmatch(word)
        trait = (match and match.lastgroup) or ""
        if trait not in _TITLES and self.is_name(word):
            return "name" if self._feminine.isdisjoint(word[1:]) else "feminine"
        return trait
