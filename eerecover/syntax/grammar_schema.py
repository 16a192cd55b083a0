"""The tables of a grammar's TOML files. ``grammars/chinese`` explains each entry.

A list of words or labels is one string, with white space between them. Stored models carry their grammar, so a new
entry needs a default.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

Role = Literal["operator", "topic", "subject", "adjunct", "object", "measure"]
ROLES: tuple[Role, ...] = get_args(Role)  # in their order within one gap
Side = Literal["left", "right"]
Names = frozenset[str]
SomeNames = Annotated[Names, Meta(min_length=1)]
Table = dict[str, str]


class StrictStruct(Struct, forbid_unknown_fields=True, frozen=True):
    """A record in which a misspelt key is an error."""


class LabelGroups(StrictStruct, frozen=True):
    """Sets of labels, under the names that the code uses. A language leaves out those that it has no label for."""

    clause: SomeNames
    verb_phrase: SomeNames
    complementiser_phrase: SomeNames
    noun_phrase: SomeNames
    verb: SomeNames
    noun: SomeNames
    punctuation: SomeNames
    prepositional_phrase: Names = frozenset()
    quantity: Names = frozenset()
    measure: Names = frozenset()
    parenthetical: Names = frozenset()
    nominal: Names = frozenset()
    argument: Names = frozenset()
    complement: Names = frozenset()
    objectless: Names = frozenset()
    aspect: Names = frozenset()
    passive: Names = frozenset()
    disposal: Names = frozenset()
    relativiser: Names = frozenset()
    de: Names = frozenset()
    resultative: Names = frozenset()
    subordinator: Names = frozenset()
    conjunction: Names = frozenset()
    localiser: Names = frozenset()
    preposition: Names = frozenset()
    pronoun: Names = frozenset()
    personal: Names = frozenset()
    temporal: Names = frozenset()


class FunctionGroups(StrictStruct, frozen=True):
    """Sets of function tags, likewise."""

    subject: Names
    topic: Names
    argument: Names
    dependent: Names
    lexical: Names


class LabelsTable(StrictStruct, frozen=True):
    tags: str
    phrases: str
    functions: str


class HeadRule(StrictStruct, frozen=True):
    side: Side
    labels: str


class DependencyRule(StrictStruct, frozen=True):
    relation: str
    child: str
    parent: str = ""
    side: Side | None = None


class RelationByTag(StrictStruct, frozen=True):
    relation: str
    tag: str
    becomes: str


class DependenciesTable(StrictStruct, frozen=True):
    rules: list[DependencyRule]
    by_tag: list[RelationByTag]
    types: Table


class RolesTable(StrictStruct, frozen=True):
    by_function: dict[str, Role]
    by_category: dict[str, Role]


class ConstructionsTable(StrictStruct, frozen=True):
    script: str
    commas: str
    roles: RolesTable
    operators: dict[Role, str] = field(default_factory=dict)
    agent_prepositions: str = ""
    object_gap_particles: str = ""
    promise_verbs: str = ""
    ditransitives: str = ""


class ConstraintsTable(StrictStruct, frozen=True):
    markers: str = ""
    adverb_tag: str = ""
    predicate_adverbs: str = ""
    goal_suffixes: str = ""


class InventoryTable(StrictStruct, frozen=True):
    binders: str
    forms: str


class PronounsTable(StrictStruct, frozen=True):
    overt: str = ""
    abstract: str = ""
    tag: str = ""
    variants: Table = field(default_factory=dict)


class DialectsTable(StrictStruct, frozen=True):
    defaults: Table
    spellings: Table
    suffixes: str = ""
    corrections: dict[str, Table] = field(default_factory=dict)
    words: dict[str, Table] = field(default_factory=dict)
    tags: Table = field(default_factory=dict)
    respellings: Table = field(default_factory=dict)
    gsd: Table = field(default_factory=dict)


class NamesTable(StrictStruct, frozen=True):
    places: str = ""
    """The characters of people's names. The default is one that no word has."""

    surnames: str = "\0"
    foreign: str = "\0"
    feminine: str = "\0"


class GenderTable(StrictStruct, frozen=True):
    evidence: str
    otherwise: str


class PersonsTable(StrictStruct, frozen=True):
    clause_ends: str = ""
    sentence_ends: str = ""
    opening_quotes: str = ""
    closing_quotes: str = ""
    before_quotes: str = ""
    specifiers: str = ""
    possessive: str = ""
    reflexive: str = ""
    speaker: str = ""
    hearer: str = ""
    questions: str = ""
    commands: str = ""
    constrains_words: bool = False
    possessed: str = ""
    equatives: str = ""
    imperatives: str = ""
    prefixes: str = ""
    particles: str = ""
    set_phrases: str = ""
    openings: str = ""
    stand_ins: Table = field(default_factory=dict)
    of_party: Table = field(default_factory=dict)
    things: str = ""
    genders: dict[str, GenderTable] = field(default_factory=dict)
    agreement: Table = field(default_factory=dict)
    predicates: dict[str, Table] = field(default_factory=dict)
    traits: Table = field(default_factory=dict)
    names: NamesTable = field(default_factory=NamesTable)


class GrammarTables(StrictStruct, frozen=True):
    """All the files of one grammar, merged."""

    labels: LabelsTable
    groups: Table  # the fields of ``LabelGroups``
    functions: Table  # the fields of ``FunctionGroups``
    heads: dict[str, HeadRule]
    dependencies: DependenciesTable
    constructions: ConstructionsTable
    words: Table
    dialects: DialectsTable
    constraints: ConstraintsTable = field(default_factory=ConstraintsTable)
    inventory: InventoryTable | None = None  # present if the treebank says which empty elements there are
    pronouns: PronounsTable = field(default_factory=PronounsTable)
    persons: PersonsTable = field(default_factory=PersonsTable)
