"""The trained parts together, and their layout in a model file (see docs/formats.md)."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eerecover._version import __version__
from eerecover.errors import GrammarError, ModelError, needs_extra
from eerecover.learn.archive import Arrays, damaged, read_archive, write_archive
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.pronouns.network import PronounNetwork
from eerecover.pronouns.page import Vocabulary
from eerecover.pronouns.reader import NetworkReader, Reader
from eerecover.pronouns.resolver import Resolver
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import BERT_MODEL, DEFAULT_MODEL
from eerecover.syntax.grammar import ROLES, Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.tagging.candidates import CASES
from eerecover.tagging.tagger import Scanner, Tagger
from eerecover.tagging.views import VIEWS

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
    pronouns: PronounNetwork
    resolver: Resolver
    about: dict[str, Any] = field(default_factory=dict)
    bert: "AdaptedBert | None" = None

    def reader(self) -> Reader:
        """A fresh pass of the pronoun model."""
        reader = NetworkReader(self.pronouns)
        return self.bert.reader(reader) if self.bert else reader


def save_model(model: Model, path: Path) -> None:
    """Write the model, replacing ``path`` only once it is whole."""
    tagger, network = model.tagger, model.pronouns
    binary = {"commas": model.commas, "arguments": model.arguments, "filter": tagger.clause_filter}
    binary |= {f"detector.{case}": detector for case, detector in tagger.detectors.items()}
    vocabulary = network.vocabulary
    arrays: Arrays = {"vectors": vocabulary.vectors.matrix.astype(np.float16), **_packed("pronouns", network.weights)}
    arrays |= _packed("resolver", model.resolver.weights)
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
        },
        "classifiers": classifiers,
        "pronouns": {
            "classes": network.classes,
            "words": vocabulary.vectors.words,
            "characters": vocabulary.characters,
            "cues": vocabulary.cues,
        },
        "resolver": {"features": model.resolver.features},
    }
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
        header, arrays = read_archive(BERT_MODEL)
        weights = {key: array.astype(np.float32) for key, array in arrays.items()}
        return replace(load_model(), bert=AdaptedBert(encoder or header["encoder"], weights))
    if encoder:
        raise ModelError(f"{name}: this model has no encoder; choose the model bert, or name no encoder")
    path = DEFAULT_MODEL if name == "default" else Path(name)
    header, arrays = read_archive(path)
    try:
        return _assemble(header, {key: array.astype(np.float32) for key, array in arrays.items()})
    except (LookupError, TypeError, ValueError, AttributeError, GrammarError) as error:
        raise damaged(path, f"it lacks {error}" if isinstance(error, KeyError) else error) from error


def _assemble(header: dict[str, Any], arrays: Arrays) -> Model:
    classifiers, settings, pronouns = header["classifiers"], header["tagger"], header["pronouns"]

    def binary(name: str) -> BinaryModel:
        return BinaryModel(classifiers[name]["features"], arrays[name], float(classifiers[name]["bias"]))

    def linear(name: str) -> LinearModel:
        part = classifiers[name]
        return LinearModel(part["labels"], part["features"], arrays[name], np.array(part["bias"], dtype=np.float32))

    if settings["view"] not in VIEWS:
        raise ValueError(f"its tagger is {settings['view']!r}")
    tagger = Tagger(
        Scanner(settings["view"], frozenset(settings["relations"]), bool(settings["grammar_features"])),
        {case: binary(f"detector.{case}") for case in CASES},
        binary("filter") if "filter" in classifiers else None,
        float(settings["filter_threshold"]),
    )
    grammar = Grammar(header["grammar"], "its grammar")
    vectors = WordVectors(pronouns["words"], arrays["vectors"])
    vocabulary = Vocabulary(vectors, pronouns["characters"], pronouns["cues"], grammar.persons)
    return Model(
        grammar,
        Lexicon(**{name: dict(table) for name, table in header["lexicon"].items()}),
        binary("commas"),
        binary("arguments"),
        tagger,
        {role: linear(f"kinds.{role}") for role in ROLES if f"kinds.{role}" in classifiers},
        PronounNetwork(pronouns["classes"], vocabulary, _unpacked("pronouns", arrays)),
        Resolver(vectors, header["resolver"]["features"], _unpacked("resolver", arrays)),
        header["about"],
    )
