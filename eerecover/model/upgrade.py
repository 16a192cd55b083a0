"""Reading the header of any version as today's. No other code asks for a model's version.

Formats 1 and 2 share one layout: a flat table of classifiers, each with its weights in the array of the same name.
Format 2 added the learnt inventory, and models with no pronoun networks. Format 3 is today's without the encoder.
"""

from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from eerecover.errors import ModelError
from eerecover.model.schema import (
    FORMAT_VERSION,
    Header,
    Pattern,
    Probability,
    StoredBinaryModel,
    StoredClauseStage,
    StoredCommaStage,
    StoredCtbInventory,
    StoredEmptyElementStage,
    StoredLearntInventory,
    StoredLinearModel,
    StoredPronounStage,
    StoredResolverStage,
    StoredStage,
    StoredVectors,
    View,
    Weight,
)
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.grammar_schema import ROLES, GrammarTables, StrictStruct
from eerecover.syntax.lexicon import Lexicon

Record = TypeVar("Record", bound=Struct)


class NewerFormatError(ModelError):
    """A model that a later release wrote."""


class _Versioned(Struct):
    format: int


class _OldClassifier(StrictStruct, frozen=True):
    features: list[str]
    bias: Weight | list[Weight]
    labels: list[str] | None = None


class _OldTagger(StrictStruct, frozen=True):
    view: View
    relations: list[str]
    grammar_features: bool
    filter_threshold: Probability
    sites: list[Pattern] | None = None


class _OldPronouns(StrictStruct, frozen=True):
    classes: list[str]
    words: list[str]
    characters: str
    cues: list[str]


class _OldResolver(StrictStruct, frozen=True):
    features: list[str]


class _OldHeader(StrictStruct, frozen=True):
    format: int
    release: str
    about: dict[str, Any]
    grammar: GrammarTables
    lexicon: Lexicon
    tagger: _OldTagger
    classifiers: dict[str, _OldClassifier]
    pronouns: _OldPronouns | None = None
    resolver: _OldResolver | None = None


def read_header(text: bytes, array_names: Collection[str]) -> Header:
    """Return the header in today's format. Raise ``msgspec.DecodeError`` or ``ModelError`` if it is not sound."""
    if text.startswith(b'{"format":%d,' % FORMAT_VERSION):  # as it is saved; this spares a pass over megabytes
        return _decode(text, Header)
    version = _decode(text, _Versioned).format
    if version > FORMAT_VERSION:
        raise NewerFormatError(
            f"model format {version} is from a newer release, and this one reads up to {FORMAT_VERSION}; "
            "upgrade eerecover"
        )
    if version >= 3:
        return _decode(text, Header)
    return _from_format_2(_decode(text, _OldHeader), array_names)


def _decode(text: bytes, schema: type[Record]) -> Record:
    """Return the JSON as a record of this schema."""
    try:
        return msgspec.json.decode(text, type=schema)
    except RecursionError as error:
        raise ModelError("its header is nested too deeply") from error


def _from_format_2(old: _OldHeader, array_names: Collection[str]) -> Header:
    """Return a header of format 1 or 2 as today's."""

    def layers(network: str) -> dict[str, str]:
        return {name.removeprefix(f"{network}."): name for name in array_names if name.startswith(f"{network}.")}

    stages: list[StoredStage] = [
        StoredCommaStage(_binary_model(old, "commas")),
        StoredClauseStage(_binary_model(old, "arguments")),
        _empty_element_stage(old),
    ]
    vectors = None
    if old.pronouns:
        vectors = StoredVectors(old.pronouns.words, "vectors")
        pronouns = old.pronouns
        stages.append(StoredPronounStage(pronouns.classes, pronouns.characters, pronouns.cues, layers("pronouns")))
    if old.resolver:
        stages.append(StoredResolverStage(old.resolver.features, layers("resolver")))
    grammar = old.grammar
    if grammar.inventory is None:  # these formats had no constraints on the decoder, which every CTB model needs
        grammar = msgspec.structs.replace(grammar, constraints=load_grammar("chinese").tables.constraints)
    return Header(FORMAT_VERSION, old.release, grammar, old.lexicon, stages, vectors, old.about)


def _empty_element_stage(old: _OldHeader) -> StoredEmptyElementStage:
    """Return the tagger and its inventory, gathered from the old header's classifiers."""
    tagger = old.tagger
    kinds = {role: _linear_model(old, f"kinds.{role}") for role in ROLES if f"kinds.{role}" in old.classifiers}
    inventory: StoredCtbInventory | StoredLearntInventory = StoredCtbInventory(kinds)
    if old.grammar.inventory:
        inventory = StoredLearntInventory(kinds, tagger.sites or [], _binary_model(old, "links"))
    cases = [name.removeprefix("detector.") for name in old.classifiers if name.startswith("detector.")]
    return StoredEmptyElementStage(
        inventory,
        tagger.view,
        tagger.relations,
        tagger.grammar_features,
        {case: _binary_model(old, f"detector.{case}") for case in cases},
        _binary_model(old, "filter") if "filter" in old.classifiers else None,
        tagger.filter_threshold,
    )


def _binary_model(old: _OldHeader, name: str) -> StoredBinaryModel:
    """Return the old classifier of this name, which must answer yes or no."""
    classifier = old.classifiers.get(name)
    if classifier is None or isinstance(classifier.bias, list):
        raise ModelError(f"it lacks the classifier {name!r}")
    return StoredBinaryModel(classifier.features, name, classifier.bias)


def _linear_model(old: _OldHeader, name: str) -> StoredLinearModel:
    """Return the old classifier of this name, which must have labels."""
    classifier = old.classifiers[name]
    if classifier.labels is None or not isinstance(classifier.bias, list):
        raise ModelError(f"the classifier {name!r} lacks its labels")
    return StoredLinearModel(classifier.features, classifier.labels, name, classifier.bias)
