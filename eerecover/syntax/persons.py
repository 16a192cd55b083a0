"""The part of a grammar that tells who a word can refer to (``persons.toml``)."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any

_LONGEST = 8  # no longer word has a trait
_TITLES = ("feminine", "masculine", "women", "people")  # these outrank a name, as in 王先生
# For a grammar with no dropped pronouns.
NO_PERSONS: dict[str, Any] = {
    **dict.fromkeys(("clause_ends", "sentence_ends", "opening_quotes", "closing_quotes"), ""),
    **dict.fromkeys(("speaker", "hearer", "possessive", "reflexive", "questions", "commands"), ""),
    "stand_ins": {},
    "traits": {},
    "names": dict.fromkeys(("surnames", "foreign", "feminine"), "\0"),
}


class Persons:
    """``trait`` gives a pronoun's class, another word's trait, or "" for none. No ``common`` word is a name."""

    def __init__(self, data: Mapping[str, Any], pronoun_class: Mapping[str, str], common: Container[str] = ()) -> None:
        self.clause_ends, self.sentence_ends, self.opening_quotes, self.closing_quotes = (
            frozenset(data[name]) for name in ("clause_ends", "sentence_ends", "opening_quotes", "closing_quotes")
        )
        self.speaker: str = data["speaker"]
        self.hearer: str = data["hearer"]
        self.possessive: str = data["possessive"]
        self.reflexive: str = data["reflexive"]
        self.questions, self.commands = frozenset(data["questions"].split()), frozenset(data["commands"].split())
        self.stand_ins: dict[str, str] = data["stand_ins"]
        self._data, self._pronoun_class, self._common = data, pronoun_class, common
        names = {kind: re.escape(characters) for kind, characters in data["names"].items()}
        self._name = re.compile(f"[{names['surnames']}][^\\W\\da-zA-Z]{{1,2}}|[{names['foreign']}]{{2,}}")
        self._feminine = frozenset(data["names"]["feminine"])
        self._patterns = re.compile("|".join(f"(?P<{name}>{text})" for name, text in data["traits"].items()))
        self.traits = ["", *dict.fromkeys(pronoun_class.values()), *data["traits"]]
        self.trait = lru_cache(maxsize=50_000)(self._trait)

    def __reduce__(self) -> tuple[Any, ...]:
        return Persons, (self._data, self._pronoun_class, self._common)

    def knowing(self, common: Container[str]) -> "Persons":
        return Persons(self._data, self._pronoun_class, common)

    def is_name(self, word: str) -> bool:
        return word not in self._common and self._name.fullmatch(word) is not None

    def _trait(self, word: str) -> str:
        if len(word) > _LONGEST:
            return ""
        if word in self._pronoun_class:
            return self._pronoun_class[word]
        match = self._patterns.fullmatch(word)
        trait = (match and match.lastgroup) or ""
        if trait not in _TITLES and self.is_name(word):
            return "name" if self._feminine.isdisjoint(word[1:]) else "feminine"
        return trait
