"""The trained parts together, and their layout in a model file (see docs/formats.md)."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from eerecover._version import __version__
from eerecover.errors import GrammarError
from eerecover.learn.archive import Arrays, damaged, read_archive, write_archive
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.learn.mlp import Perceptron
from eerecover.pronouns.nrm import GenerationNetwork, WordVectors
from eerecover.resources import DEFAULT_MODEL
from eerecover.syntax.grammar import ROLES, Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.tagging.candidates import CASES
from eerecover.tagging.tagger import Scanner, Tagger
from eerecover.tagging.views import VIEWS


@dataclass(frozen=True)
class Model:
    """Everything that recovery needs. ``about`` records how it was trained."""

    grammar: Grammar
    lexicon: Lexicon
    commas: BinaryModel
    arguments: BinaryModel
    tagger: Tagger
    kinds: dict[str, LinearModel]
    pronouns: GenerationNetwork
    about: dict[str, Any] = field(default_factory=dict)


def save_model(model: Model, path: Path) -> None:
    """Write the model, replacing ``path`` only once it is whole."""
    tagger, network = model.tagger, model.pronouns
    binary = {"commas": model.commas, "arguments": model.arguments, "filter": tagger.clause_filter}
    binary |= {f"detector.{case}": detector for case, detector in tagger.detectors.items()}
    arrays: Arrays = {"vectors": network.vectors.matrix.astype(np.float16), "cues": network.cue_weights}
    classifiers: dict[str, Any] = {}
    for name, part in binary.items():
        if part is not None:
            classifiers[name] = {"features": list(part.weights), "bias": part.bias}
            arrays[name] = np.array(list(part.weights.values()), dtype=np.float32)
    for role, kinds in model.kinds.items():
        classifiers[f"kinds.{role}"] = {"features": kinds.features, "labels": kinds.labels, "bias": kinds.bias.tolist()}
        arrays[f"kinds.{role}"] = kinds.weights
    for number, (weights, bias) in enumerate(network.perceptron.layers):
        arrays[f"layer.{number}.weights"], arrays[f"layer.{number}.bias"] = weights, bias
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
            "words": network.vectors.words,
            "cues": network.cues,
            "layers": len(network.perceptron.layers),
        },
    }
    write_archive(path, header, arrays)


def load_model(name: str | Path = "default") -> Model:
    """The model that ships, or one from a file."""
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
    layers = [(arrays[f"layer.{n}.weights"], arrays[f"layer.{n}.bias"]) for n in range(pronouns["layers"])]
    vectors = WordVectors(pronouns["words"], arrays["vectors"])
    return Model(
        Grammar(header["grammar"], "its grammar"),
        Lexicon(**{name: dict(table) for name, table in header["lexicon"].items()}),
        binary("commas"),
        binary("arguments"),
        tagger,
        {role: linear(f"kinds.{role}") for role in ROLES if f"kinds.{role}" in classifiers},
        GenerationNetwork(pronouns["classes"], vectors, pronouns["cues"], arrays["cues"], Perceptron(layers)),
        header["about"],
    )
