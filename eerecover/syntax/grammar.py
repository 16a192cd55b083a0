"""Facts about a language, read from ``grammars/``, checked, and laid out for quick look-up."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from sys import intern
from typing import Any, cast

import msgspec

from eerecover.errors import GrammarError
from eerecover.resources import data_dir
from eerecover.syntax.grammar_schema import FunctionGroups, GrammarTables, LabelGroups, Names, Table
from eerecover.syntax.persons import Persons
from eerecover.trees.node import EMPTY_TAG


class Grammar:
    """One language's grammar. ``tables`` is what its files say, which a model file carries with it."""

    def __init__(self, tables: GrammarTables, source: str) -> None:
        """Check the tables and lay them out. ``source`` names the grammar in error messages."""
        self.tables = tables
        self._source = source
        try:
            self._read_labels()
            self._read_heads_and_dependencies()
            self._read_constructions()
            self._read_pronouns()
            self._read_words()
            self._read_dialects()
        except (msgspec.ValidationError, re.error, OverflowError) as error:  # re raises the last for a huge count
            raise GrammarError(f"{source}: {error}; mend the grammar") from error
        self.analyse_phrase = lru_cache(maxsize=20_000)(self._analyse_phrase)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grammar, (self.tables, self._source)

    def is_marker(self, word: str | None, tag: str, parent_category: str) -> bool:
        """Return whether a word is 把, 将 or 被, or another word tagged as they are. A noun or measure word is not.

        >>> chinese = load_grammar("chinese")
        >>> chinese.is_marker("把", "P", "PP"), chinese.is_marker("把", "M", "CLP")
        (True, False)
        """
        groups = self.groups
        if tag in groups.passive or tag in groups.disposal:
            return True
        return word in self.markers and parent_category not in groups.nominal | groups.measure

    def _check(self, names: Iterable[str], known: Iterable[str], where: str) -> Names:
        """Return the names as a set, if they are all known."""
        found = frozenset(map(intern, names))
        unknown = found.difference(known)
        if unknown:
            raise GrammarError(f"{self._source}: {where} names {min(unknown)}; use one of {' '.join(sorted(known))}")
        return found

    def _check_each(self, table: Table, known: Names) -> dict[str, Names]:
        """Return each of the table's entries as a set of known names."""
        return {name: self._check(members.split(), known, name) for name, members in table.items()}

    def _read_labels(self) -> None:
        tables = self.tables
        self.tags = frozenset(tables.labels.tags.split())
        self.phrases = frozenset(tables.labels.phrases.split())
        self.function_tags = frozenset(tables.labels.functions.split())
        self._labels = self.tags | self.phrases
        self.groups = msgspec.convert(self._check_each(tables.groups, self._labels), LabelGroups)
        self.functions = msgspec.convert(self._check_each(tables.functions, self.function_tags), FunctionGroups)

    def _read_heads_and_dependencies(self) -> None:
        self._heads: dict[str, tuple[bool, list[str]]] = {}
        for phrase, head_rule in self.tables.heads.items():
            self._check([phrase, *head_rule.labels.split()], self._labels, f"the head rule of {phrase}")
            self._heads[phrase] = (head_rule.side == "left", head_rule.labels.split())
        dependencies = self.tables.dependencies
        self._dependency_rules = [
            (
                rule.relation,
                self._check(rule.parent.split(), self._labels, rule.relation),
                self._check(rule.child.split(), self._labels, rule.relation),
                rule.side,
            )
            for rule in dependencies.rules
        ]
        self.relation_by_tag: dict[str, dict[str, str]] = {}
        for change in dependencies.by_tag:
            self._check([change.tag], self.tags, "by_tag")
            self.relation_by_tag.setdefault(change.relation, {})[change.tag] = change.becomes
        relations = {"dep", *(rule.relation for rule in dependencies.rules)}
        self.relation_types: dict[str, str] = {
            relation: name
            for name, members in dependencies.types.items()
            for relation in sorted(self._check(members.split(), relations, f"the dependency type {name}"))
        }

    def _read_constructions(self) -> None:
        constructions, constraints, inventory = (
            self.tables.constructions,
            self.tables.constraints,
            self.tables.inventory,
        )
        self.script = re.compile(constructions.script)
        self.commas = frozenset(constructions.commas.split())
        self.agent_prepositions = frozenset(constructions.agent_prepositions.split())
        self.object_gap_particles = frozenset(constructions.object_gap_particles.split())
        self.promise_verbs = frozenset(constructions.promise_verbs.split())
        self.role_by_function = constructions.roles.by_function
        self.role_by_category = constructions.roles.by_category
        self.operators = cast(dict[str, str], constructions.operators)
        self._check([*self.role_by_category, *self.operators.values()], self.phrases | {EMPTY_TAG}, "a construction")
        self._check(self.role_by_function, self.function_tags, "a construction")
        self.markers = frozenset(constraints.markers.split())
        self.adverbs = self._check(constraints.adverb_tag.split(), self.tags, "adverb_tag")
        self.predicate_adverbs = frozenset(constraints.predicate_adverbs.split())
        self.goal_suffixes = frozenset(constraints.goal_suffixes.split())
        self.binders = self._check(inventory.binders.split() if inventory else [], self.phrases, "binders")
        self.forms = inventory.forms.split() if inventory else None

    def _read_pronouns(self) -> None:
        pronouns = self.tables.pronouns
        self.overt_pronouns = pronouns.overt.split()
        self.pronouns = self.overt_pronouns + pronouns.abstract.split()
        self.pronoun_tag = pronouns.tag
        self._check(pronouns.variants.values(), self.overt_pronouns, "a pronoun variant")
        self.pronoun_class = {word: word for word in self.overt_pronouns} | pronouns.variants
        self.persons = Persons(self.tables.persons, self.pronoun_class)

    def _read_words(self) -> None:
        word_classes = self.tables.words
        self.classes: dict[str, tuple[str, ...]] = {}
        for name, members in word_classes.items():
            for word in dict.fromkeys(members.split()):
                self.classes[word] = (*self.classes.get(word, ()), name)
        names = self._check(self.tables.constructions.ditransitives.split(), word_classes, "ditransitives")
        self.ditransitives = frozenset(word for name in names for word in word_classes[name].split())

    def _read_dialects(self) -> None:
        dialects = self.tables.dialects
        self.suffixes = frozenset(dialects.suffixes.split())
        self.tag_corrections = dialects.corrections
        self.word_tags = dialects.words
        self.foreign_tags = dialects.tags
        self.gsd_tags = dialects.gsd
        self.default_tags = dialects.defaults
        self.spellings = dialects.spellings
        self.respellings = [(re.compile(pattern), new) for new, pattern in dialects.respellings.items()]
        for table in (self.foreign_tags, self.default_tags, *self.tag_corrections.values(), *self.word_tags.values()):
            self._check(table.values(), self.tags, "a dialect")
        # Tags that no rule of a dialect changes.
        self.settled_tags = self.tags.difference(self.word_tags, *self.tag_corrections.values())

    def _analyse_phrase(self, phrase: str, children: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
        """Return the position of the head among the children, and each child's relation to it.

        >>> load_grammar("chinese").analyse_phrase("IP", ("NP", "VP", "PU"))
        (1, ('nsubj', 'conj', 'punct'))
        """
        from_left, wanted = self._heads.get(phrase, (False, []))
        order = range(len(children)) if from_left else range(len(children) - 1, -1, -1)
        head = next((i for label in wanted for i in order if children[i] == label), None)
        if head is None:
            head = next((i for i in order if children[i] not in self.groups.punctuation), order[0])
        return head, tuple(
            self._relation(phrase, child, "left" if i < head else "right") for i, child in enumerate(children)
        )

    def _relation(self, phrase: str, child: str, side: str) -> str:
        """Return the relation of a child on this side of its phrase's head, by the first rule that fits."""
        for relation, parents, children, rule_side in self._dependency_rules:
            if child in children and rule_side in (None, side) and (not parents or phrase in parents):
                return relation
        return "dep"


def grammar_names() -> list[str]:
    """Return the names of the grammars that ship with the package."""
    return sorted({path.parent.name for path in data_dir("grammars").glob("*/*.toml")})


def load_grammar(name: str) -> Grammar:
    """Read and check one of ``grammar_names()``."""
    if name not in grammar_names():
        raise GrammarError(f"there is no grammar {name!r}; use one of: {', '.join(grammar_names())}")
    folder = data_dir("grammars") / name
    merged: dict[str, dict[str, Any]] = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            tables = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), dict[str, dict[str, Any]])
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            raise GrammarError(f"{path}: {error}; mend the TOML") from error
        for table, entries in tables.items():
            merged.setdefault(table, {}).update(entries)
    return grammar_from_toml(merged, str(folder))


def grammar_from_toml(tables: dict[str, Any], source: str) -> Grammar:
    """Check the merged tables of a grammar's files against the schema, and return the grammar."""
    try:
        return Grammar(msgspec.convert(tables, GrammarTables), source)
    except msgspec.ValidationError as error:
        raise GrammarError(f"{source}: {error}; mend the grammar") from error
