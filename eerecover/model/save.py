"""Writing a model's stages to a file."""

from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from eerecover._version import __version__
from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.inventory import Inventory
from eerecover.empties.learnt.inventory import LearntInventory
from eerecover.empties.tagger import Tagger
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.runtime import GRAPHS, OnnxNetwork
from eerecover.learn.linear import Array, BinaryModel, LinearModel
from eerecover.model import schema
from eerecover.model.archive import Arrays, write_archive
from eerecover.model.model import Model
from eerecover.pronouns.chains import ChainStage
from eerecover.syntax.grammar_schema import Role


def save_model(model: Model, path: Path) -> None:
    """Write the model in the present format, replacing ``path`` only once it is whole."""
    writer = _ModelWriter()
    header = writer.header(model)
    write_archive(path, msgspec.json.encode(header), writer.arrays)


class _ModelWriter:
    """Describes each part of a model, and collects its weights in ``arrays``."""

    def __init__(self) -> None:
        self.arrays: Arrays = {}

    def header(self, model: Model) -> schema.Header:
        """Return the model's header, and add its weights to ``arrays``."""
        stages: list[schema.StoredStage] = [
            schema.StoredCommaStage(self._binary_model("commas", model.commas.classifier)),
            schema.StoredClauseStage(self._binary_model("arguments", model.clauses.classifier)),
            self._empty_element_stage(model.empties.tagger, model.empties.for_sound_trees),
        ]
        if model.encoder:
            stages.insert(0, self._encoder_stage(model.encoder))
        vectors = None
        if model.pronouns:
            network = model.pronouns.network
            vocabulary, layers = network.vocabulary, self._layers("pronouns", network.weights)
            self.arrays["vectors"] = vocabulary.vectors.matrix.astype(np.float16)
            vectors = schema.StoredVectors(list(vocabulary.vectors.words), "vectors")
            stages.append(
                schema.StoredPronounStage(list(network.classes), vocabulary.characters, list(vocabulary.cues), layers)
            )
        if model.resolver:
            ranker = model.resolver.ranker
            head = model.resolver.acceptability if isinstance(model.resolver, ChainStage) else None
            stored_head = None if head is None else self._binary_model("acceptability", head)
            layers = self._layers("resolver", ranker.weights)
            stages.append(schema.StoredResolverStage(list(ranker.features), layers, stored_head))
        return schema.Header(
            schema.FORMAT_VERSION, __version__, model.grammar.tables, model.lexicon, stages, vectors, model.about
        )

    def _encoder_stage(self, encoder: Encoder) -> schema.StoredEncoderStage:
        network = encoder.network
        assert isinstance(network, OnnxNetwork), "only the student is stored with its stages"
        for name, graph in network.graphs.items():
            self.arrays[f"encoder.{name}"] = np.frombuffer(graph, dtype=np.uint8)
        return schema.StoredEncoderStage(
            encoder.labels, network.vocabulary, {name: f"encoder.{name}" for name in GRAPHS}
        )

    def _empty_element_stage(
        self, tagger: Tagger, second: Tagger | None, prefix: str = ""
    ) -> schema.StoredEmptyElementStage:
        scanner = tagger.scanner
        return schema.StoredEmptyElementStage(
            self._inventory(scanner.inventory, prefix),
            cast(schema.View, scanner.view),
            sorted(scanner.relations),
            scanner.grammar_features,
            {case: self._binary_model(f"{prefix}detector.{case}", model) for case, model in tagger.detectors.items()},
            None if tagger.clause_filter is None else self._binary_model(f"{prefix}filter", tagger.clause_filter),
            tagger.filter_threshold,
            None if second is None else self._empty_element_stage(second, None, "sound."),
        )

    def _inventory(self, inventory: Inventory, prefix: str) -> schema.StoredCtbInventory | schema.StoredLearntInventory:
        kinds = {
            cast(Role, role): self._linear_model(f"{prefix}kinds.{role}", model)
            for role, model in inventory.kinds.items()
        }
        if isinstance(inventory, LearntInventory):
            ranker = self._binary_model("links", inventory.ranker)
            return schema.StoredLearntInventory(kinds, inventory.patterns.patterns, ranker)
        assert isinstance(inventory, CtbInventory)
        return schema.StoredCtbInventory(kinds, inventory.min_subject_probability)

    def _binary_model(self, name: str, model: BinaryModel) -> schema.StoredBinaryModel:
        self.arrays[name] = np.array(list(model.weights.values()), dtype=np.float32)
        return schema.StoredBinaryModel(list(model.weights), name, model.bias)

    def _linear_model(self, name: str, model: LinearModel) -> schema.StoredLinearModel:
        self.arrays[name] = model.weights
        return schema.StoredLinearModel(list(model.features), model.labels, name, model.bias.tolist())

    def _layers(self, network: str, weights: dict[str, Array]) -> dict[str, str]:
        """Store a network's weights in half precision, and return the name of each layer's array."""
        for layer, array in weights.items():
            self.arrays[f"{network}.{layer}"] = array.astype(np.float16)
        return {layer: f"{network}.{layer}" for layer in weights}
