"""The trained parts together, and their layout in a model file (see docs/formats.md)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eerecover._version import __version__
from eerecover.binding import read_kind
from eerecover.errors import GrammarError, ModelError, needs_extra
from eerecover.learn.archive import Arrays, damaged, read_archive, write_archive
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.pronouns.network import PronounNetwork
from eerecover.pronouns.page import Vocabulary
from eerecover.pronouns.reader import NetworkReader, Reader
from eerecover.pronouns.resolver import Resolver
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import BERT_MODEL, DEFAULT_MODEL
from eerecover.syntax.grammar import ROLES, Grammar, load_grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.tagging.sites import Sites
from eerecover.tagging.tagger import Scanner, Tagger
from eerecover.tagging.views import VIEWS
from eerecover.trees.labels import TYPES
from eerecover.trees.node import tokens_of

if TYPE_CHECKING:
    from eerecover.pronouns.bert import AdaptedBert


@dataclass(frozen=True)
class Model:
    """Everything that recovery needs. ``about`` records how it was trained."""

    grammar: Grammar
    lexicon: Lexicon
    commas: BinaryModel
    arguments: BinaryModel
    tagger: Tagger
    kinds: dict[str, LinearModel]
    pronouns: PronounNetwork | None  # None, like the resolver, if the grammar has no dropped pronouns
    resolver: Resolver | None
    about: dict[str, Any] = field(default_factory=dict)
    bert: "AdaptedBert | None" = None
    links: BinaryModel | None = None  # ranks antecedents, if the inventory comes from the data

    @property
    def network(self) -> PronounNetwork:
        """``pronouns``, for work that cannot do without them."""
        if self.pronouns is None:
            raise ModelError("this model's language has no dropped pronouns; use 'default' or another Chinese model")
        return self.pronouns

    @property
    def types(self) -> Sequence[str]:
        """Of the empty elements that it can insert."""
        if not self.grammar.learns_inventory:
            return TYPES
        shapes = (read_kind(kind)[0] for model in self.kinds.values() for kind in model.labels)
        return sorted({leaf.word or "" for shape in shapes for leaf in tokens_of(shape)})

    def reader(self) -> Reader:
        """A fresh pass of the pronoun model."""
        reader = NetworkReader(self.network)
        return self.bert.reader(reader) if self.bert else reader


def save_model(model: Model, path: Path) -> None:
    """Write the model, replacing ``path`` only once it is whole."""
    tagger, network, resolver = model.tagger, model.pronouns, model.resolver
    binary = {"commas": model.commas, "arguments": model.arguments, "filter": tagger.clause_filter}
    binary |= {f"detector.{case}": detector for case, detector in tagger.detectors.items()} | {"links": model.links}
    arrays: Arrays = {}
    classifiers: dict[str, Any] = {}
    for name, part in binary.items():
        if part is not None:
            classifiers[name] = {"features": list(part.weights), "bias": part.bias}
            arrays[name] = np.array(list(part.weights.values()), dtype=np.float32)
    for role, kinds in model.kinds.items():
        classifiers[f"kinds.{role}"] = {"features": kinds.features, "labels": kinds.labels, "bias": kinds.bias.tolist()}
        arrays[f"kinds.{role}"] = kinds.weights
    header = {
        "release": __version__,
        "about": model.about,
        "grammar": model.grammar.data,
        "lexicon": {table.name: getattr(model.lexicon, table.name) for table in fields(Lexicon)},
        "tagger": {
            "view": tagger.scanner.view,
            "relations": sorted(tagger.scanner.relations),
            "grammar_features": tagger.scanner.grammar_features,
            "filter_threshold": tagger.filter_threshold,
            "sites": tagger.scanner.sites and tagger.scanner.sites.patterns,
        },
        "classifiers": classifiers,
    }
    if network and resolver:
        vocabulary = network.vocabulary
        header["pronouns"] = {
            "classes": network.classes,
            "words": vocabulary.vectors.words,
            "characters": vocabulary.characters,
            "cues": vocabulary.cues,
        }
        header["resolver"] = {"features": resolver.features}
        arrays["vectors"] = vocabulary.vectors.matrix.astype(np.float16)
        arrays |= _packed("pronouns", network.weights) | _packed("resolver", resolver.weights)
    write_archive(path, header, arrays)


def _packed(part: str, weights: Arrays) -> Arrays:
    return {f"{part}.{name}": array.astype(np.float16) for name, array in weights.items()}


def _unpacked(part: str, arrays: Arrays) -> Arrays:
    return {name.partition(".")[2]: array for name, array in arrays.items() if name.startswith(f"{part}.")}


def load_model(name: str | Path = "default", encoder: str | None = None) -> Model:
    """One of the two models that ship, or one from a file. ``encoder`` is where ``bert`` finds BERT."""
    if name == "bert":
        with needs_extra("the model bert", "bert"):
            from eerecover.pronouns.bert import AdaptedBert
        header, weights = read_archive(BERT_MODEL)
        return replace(load_model(), bert=AdaptedBert(encoder or header["encoder"], weights))
    if encoder:
        raise ModelError(f"{name}: this model has no encoder; choose the model bert, or name no encoder")
    path = DEFAULT_MODEL if name == "default" else Path(name)
    header, arrays = read_archive(path)
    try:
        return _assemble(header, arrays)
    except (LookupError, TypeError, ValueError, AttributeError, GrammarError) as error:
        raise damaged(path, f"it lacks {error}" if isinstance(error, KeyError) else error) from error


def _assemble(header: dict[str, Any], arrays: Arrays) -> Model:
    classifiers, settings = header["classifiers"], header["tagger"]

    def binary(name: str) -> BinaryModel:
        return BinaryModel(classifiers[name]["features"], arrays[name], float(classifiers[name]["bias"]))

    def linear(name: str) -> LinearModel:
        part = classifiers[name]
        return LinearModel(part["labels"], part["features"], arrays[name], np.array(part["bias"], dtype=np.float32))

    if settings["view"] not in VIEWS:
        raise ValueError(f"its tagger is {settings['view']!r}")
    if "inventory" not in header["grammar"] and "constraints" not in header["grammar"]:
        header["grammar"]["constraints"] = load_grammar("chinese").data["constraints"]
    grammar = Grammar(header["grammar"], "its grammar")
    sites = Sites(settings["sites"]) if grammar.learns_inventory else None
    scanner = Scanner(settings["view"], frozenset(settings["relations"]), bool(settings["grammar_features"]), sites)
    tagger = Tagger(
        scanner,
        {case: binary(f"detector.{case}") for case in scanner.cases},
        binary("filter") if "filter" in classifiers else None,
        float(settings["filter_threshold"]),
    )
    network = resolver = None
    if grammar.pronouns:
        pronouns = header["pronouns"]
        vectors = WordVectors(pronouns["words"], arrays["vectors"])
        vocabulary = Vocabulary(vectors, pronouns["characters"], pronouns["cues"], grammar.persons)
        network = PronounNetwork(pronouns["classes"], vocabulary, _unpacked("pronouns", arrays))
        resolver = Resolver(vectors, header["resolver"]["features"], _unpacked("resolver", arrays))
    return Model(
        grammar,
        Lexicon(**{name: dict(table) for name, table in header["lexicon"].items()}),
        binary("commas"),
        binary("arguments"),
        tagger,
        {role: linear(f"kinds.{role}") for role in ROLES if f"kinds.{role}" in classifiers},
        network,
        resolver,
        header["about"],
        links=binary("links") if sites else None,
    )
