"""Facts about a language, read from ``grammars/`` and checked."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from sys import intern
from typing import Any

from eerecover.errors import GrammarError
from eerecover.resources import data_dir
from eerecover.syntax.persons import NO_PERSONS, Persons
from eerecover.trees.node import EMPTY_TAG

Names = frozenset[str]
ROLES = ("operator", "topic", "subject", "adjunct", "object", "measure")  # in their order within one gap
_NO_RULES: dict[str, Any] = {"operators": {}} | dict.fromkeys(
    ("agent_prepositions", "object_gap_particles", "promise_verbs", "ditransitives"), ""
)
_NO_CONSTRAINTS = dict.fromkeys(("markers", "adverb_tag", "predicate_adverbs", "goal_suffixes"), "")
_NO_PRONOUNS = {"overt": "", "abstract": "", "tag": "", "variants": {}}
_NO_DIALECTS: dict[str, Any] = {"suffixes": ""} | {
    table: {} for table in ("corrections", "words", "tags", "respellings", "gsd")
}


@dataclass(frozen=True, slots=True)
class Groups:
    """Sets of labels, under the names that the code uses. ``labels.toml`` explains each."""

    clause: Names
    verb_phrase: Names
    complementiser_phrase: Names
    noun_phrase: Names
    prepositional_phrase: Names
    quantity: Names
    measure: Names
    parenthetical: Names
    nominal: Names
    argument: Names
    complement: Names
    verb: Names
    objectless: Names
    aspect: Names
    passive: Names
    disposal: Names
    relativiser: Names
    de: Names
    resultative: Names
    subordinator: Names
    conjunction: Names
    localiser: Names
    preposition: Names
    noun: Names
    pronoun: Names
    personal: Names
    temporal: Names
    punctuation: Names


@dataclass(frozen=True, slots=True)
class Functions:
    """Sets of function tags, likewise."""

    subject: Names
    topic: Names
    argument: Names
    dependent: Names
    lexical: Names


class Grammar:
    """One language's grammar. ``data`` is the merged TOML, which a model file carries with it."""

    def __init__(self, data: Mapping[str, Any], source: str) -> None:
        self.data = data
        self._source = source
        try:
            self._read_labels(data)
            self._read_syntax(data)
            # A grammar that leaves its inventory to the data needs none of the entries that CTB's rules read.
            inventory = data.get("inventory")
            constructions = (_NO_RULES if inventory else {}) | data["constructions"]
            self.learns_inventory = bool(inventory)
            self.binders = self._names(inventory["binders"] if inventory else "", self.phrases, "binders")
            self.forms: list[str] | None = inventory["forms"].split() if inventory else None
            self._read_constructions(constructions, data.get("pronouns", _NO_PRONOUNS))
            self._read_constraints(data.get("constraints", _NO_CONSTRAINTS))
            self._read_words(data["words"], _NO_DIALECTS | data["dialects"], constructions["ditransitives"])
            self.persons = Persons(data["persons"] if self.pronouns else NO_PERSONS, self.pronoun_class)
        except KeyError as error:
            raise GrammarError(f"{source}: the grammar lacks the entry {error}; add it") from error
        except (AttributeError, TypeError, re.error) as error:
            raise GrammarError(f"{source}: a value in the grammar has the wrong form ({error}); mend it") from error
        self.analyse_phrase = lru_cache(maxsize=20_000)(self._analyse_phrase)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grammar, (self.data, self._source)

    def _names(self, text: str, known: Names, where: str) -> Names:
        names = frozenset(map(intern, text.split()))
        if unknown := names - known:
            raise GrammarError(f"{self._source}: {where} names {min(unknown)}; use one of {' '.join(sorted(known))}")
        return names

    def _read_labels(self, data: Mapping[str, Any]) -> None:
        self.tags, self.phrases, self.function_tags = (
            frozenset(data["labels"][kind].split()) for kind in ("tags", "phrases", "functions")
        )
        self._labels = self.tags | self.phrases
        self.groups = Groups(*(self._names(data["groups"][f.name], self._labels, f.name) for f in fields(Groups)))
        self.functions = Functions(
            *(self._names(data["functions"][f.name], self.function_tags, f.name) for f in fields(Functions))
        )

    def _read_syntax(self, data: Mapping[str, Any]) -> None:
        sides = frozenset({"left", "right"})
        self._heads: dict[str, tuple[bool, list[str]]] = {}
        for phrase, rule in data["heads"].items():
            self._names(f"{phrase} {rule['labels']}", self._labels, f"the head rule of {phrase}")
            self._names(rule["side"], sides, f"the head rule of {phrase}")
            self._heads[phrase] = (rule["side"] == "left", rule["labels"].split())
        dependencies = data["dependencies"]
        self._rules = [
            (
                str(rule["relation"]),
                self._names(rule.get("parent", ""), self._labels, rule["relation"]),
                self._names(rule["child"], self._labels, rule["relation"]),
                self._names(rule.get("side", "left right"), sides, rule["relation"]),
            )
            for rule in dependencies["rules"]
        ]
        self.relation_by_tag: dict[str, dict[str, str]] = {}
        for rule in dependencies["by_tag"]:
            self._names(rule["tag"], self.tags, "by_tag")
            self.relation_by_tag.setdefault(rule["relation"], {})[rule["tag"]] = rule["becomes"]
        relations = frozenset({"dep", *(rule[0] for rule in self._rules)})
        self.relation_types: dict[str, str] = {
            relation: name
            for name, members in dependencies["types"].items()
            for relation in sorted(self._names(members, relations, f"the dependency type {name}"))
        }

    def _read_constructions(self, constructions: Mapping[str, Any], pronouns: Mapping[str, Any]) -> None:
        self.script = re.compile(constructions["script"])
        self.commas, self.agent_prepositions, self.object_gap_particles, self.promise_verbs = (
            frozenset(constructions[name].split())
            for name in ("commas", "agent_prepositions", "object_gap_particles", "promise_verbs")
        )
        self.role_by_function: dict[str, str] = constructions["roles"]["by_function"]
        self.role_by_category: dict[str, str] = constructions["roles"]["by_category"]
        self.operators: dict[str, str] = constructions["operators"]
        roles = [*self.role_by_function.values(), *self.role_by_category.values(), *self.operators]
        self._names(" ".join(roles), frozenset(ROLES), "a construction")
        wrappers = [*self.role_by_category, *self.operators.values()]
        self._names(" ".join(wrappers), self.phrases | {EMPTY_TAG}, "a construction")
        self._names(" ".join(self.role_by_function), self.function_tags, "a construction")
        self.overt_pronouns: list[str] = pronouns["overt"].split()
        self.pronouns: list[str] = self.overt_pronouns + pronouns["abstract"].split()
        self.pronoun_tag: str = pronouns["tag"]
        self._names(" ".join(pronouns["variants"].values()), frozenset(self.overt_pronouns), "a pronoun variant")
        self.pronoun_class: dict[str, str] = {word: word for word in self.overt_pronouns} | pronouns["variants"]

    def _read_constraints(self, constraints: Mapping[str, str]) -> None:
        self.adverbs = self._names(constraints["adverb_tag"], self.tags, "adverb_tag")
        self.markers, self.predicate_adverbs, self.goal_suffixes = (
            frozenset(constraints[name].split()) for name in ("markers", "predicate_adverbs", "goal_suffixes")
        )

    def _read_words(self, words: Mapping[str, str], dialects: Mapping[str, Any], ditransitives: str) -> None:
        self.classes: dict[str, tuple[str, ...]] = {}
        for name, members in words.items():
            for word in dict.fromkeys(members.split()):
                self.classes[word] = (*self.classes.get(word, ()), name)
        double = self._names(ditransitives, frozenset(words), "ditransitives")
        self.ditransitives = frozenset(word for name in double for word in words[name].split())
        self.suffixes: Names = frozenset(dialects["suffixes"].split())
        self.tag_corrections: dict[str, dict[str, str]] = dialects["corrections"]
        self.word_tags: dict[str, dict[str, str]] = dialects["words"]
        self.foreign_tags: dict[str, str] = dialects["tags"]
        self.gsd_tags: dict[str, str] = dialects["gsd"]
        self.default_tags: dict[str, str] = dialects["defaults"]
        self.spellings: dict[str, str] = dialects["spellings"]
        self.respellings = [(re.compile(pattern), new) for new, pattern in dialects["respellings"].items()]
        for table in (self.foreign_tags, self.default_tags, *self.tag_corrections.values(), *self.word_tags.values()):
            self._names(" ".join(table.values()), self.tags, "a dialect")
        # Tags that no rule of a dialect changes.
        self.settled_tags = self.tags.difference(self.word_tags, *self.tag_corrections.values())

    def _analyse_phrase(self, phrase: str, children: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
        """The position of the head among the children, and each child's relation to it."""
        from_left, wanted = self._heads.get(phrase, (False, []))
        order = range(len(children)) if from_left else range(len(children) - 1, -1, -1)
        head = next((i for label in wanted for i in order if children[i] == label), None)
        if head is None:
            head = next((i for i in order if children[i] not in self.groups.punctuation), order[0])
        return head, tuple(
            self._relation(phrase, child, "left" if i < head else "right") for i, child in enumerate(children)
        )

    def _relation(self, phrase: str, child: str, side: str) -> str:
        for relation, parents, children, sides in self._rules:
            if child in children and side in sides and (not parents or phrase in parents):
                return relation
        return "dep"


def grammar_names() -> list[str]:
    """The grammars that ship with the package."""
    return sorted({path.parent.name for path in data_dir("grammars").glob("*/*.toml")})


def load_grammar(name: str) -> Grammar:
    """Read and check one of ``grammar_names()``."""
    if name not in grammar_names():
        raise GrammarError(f"there is no grammar {name!r}; use one of: {', '.join(grammar_names())}")
    folder = data_dir("grammars") / name
    data: dict[str, dict[str, Any]] = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8"))
        except tomllib.TOMLDecodeError as error:
            raise GrammarError(f"{path}: {error}; mend the TOML") from error
        for table, entries in tables.items():
            data.setdefault(table, {}).update(entries)
    return Grammar(data, str(folder))
