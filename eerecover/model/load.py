"""Building a model's stages from its file."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from eerecover.clauses.stages import ClauseStage, CommaStage
from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.inventory import Inventory
from eerecover.empties.learnt.candidates import CandidatePatterns
from eerecover.empties.learnt.inventory import LearntInventory
from eerecover.empties.stage import EmptyElementStage
from eerecover.empties.tagger import Scanner, Tagger
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.runtime import GRAPHS, OnnxNetwork
from eerecover.encoder.schema import Labels
from eerecover.errors import GrammarError, ModelError, needs_extra
from eerecover.learn.linear import Array, BinaryModel, LinearModel
from eerecover.model import schema
from eerecover.model.archive import Arrays, damaged, read_archive
from eerecover.model.model import Model
from eerecover.model.upgrade import NewerFormatError, read_header
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.nrm.inputs import Vocabulary
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import BERT_MODEL, SHIPPED_MODELS, TEACHER_MODEL
from eerecover.syntax.grammar import Grammar

StageT = TypeVar("StageT", bound=schema.StoredStage)
_TRACE_ROLES = ("subject", "object", "topic", "adjunct")
_CTB_KIND = re.compile(r"[^ ()]* [^ ()]*")  # a wrapper and a type, such as "NP-SBJ *pro*"


def load_model(name: str | Path = "default", encoder: str | None = None) -> Model:
    """Return one of the models that ship, or one from a file. ``encoder`` is where ``bert`` finds BERT."""
    if name == "bert":
        return _load_bert(encoder)
    if encoder:
        raise ModelError(f"{name}: this model does not use BERT; choose the model bert, or name no encoder")
    is_shipped = isinstance(name, str) and name in SHIPPED_MODELS
    path = SHIPPED_MODELS[str(name)][0] if is_shipped else Path(name)
    text, arrays = read_archive(path)
    try:
        return _ModelBuilder(read_header(text, arrays), arrays, is_shipped).build()
    except NewerFormatError as error:
        raise ModelError(f"{path}: {error}") from error
    except (ModelError, GrammarError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, error) from error


def _load_bert(encoder: str | None) -> Model:
    """Return the default model with the teacher as its encoder, and with BERT's adapters in the pronoun stage."""
    with needs_extra("the model bert", "bert"):
        from eerecover.encoder.bert import ENCODER
        from eerecover.encoder.teacher import TeacherNetwork
        from eerecover.pronouns.bert.adapted import AdaptedBert
    header, weights = read_archive(TEACHER_MODEL)
    labels = msgspec.json.decode(header, type=Labels)
    teacher = TeacherNetwork(encoder or ENCODER, labels, weights)
    _, adapters = read_archive(BERT_MODEL)
    model = load_model()
    return replace(
        model,
        encoder=Encoder(teacher, labels, model.grammar, model.lexicon),
        pronouns=replace(model.require_pronouns(), bert=AdaptedBert(encoder or ENCODER, adapters)),
    )


class _ModelBuilder:
    """Joins a header to its arrays. Parts that are missing or do not fit each other raise ``ModelError``."""

    def __init__(self, header: schema.Header, arrays: Arrays, is_shipped: bool) -> None:
        self._is_shipped = is_shipped
        self._header = header
        self._arrays = arrays
        self._grammar = Grammar(header.grammar, "its grammar")

    def build(self) -> Model:
        """Return the model with all its stages."""
        header = self._header
        commas = CommaStage(self._binary_model(self._stage(schema.StoredCommaStage).classifier))
        clauses = ClauseStage(self._binary_model(self._stage(schema.StoredClauseStage).classifier))
        empties = self._empty_element_stage(self._stage(schema.StoredEmptyElementStage))
        has_encoder = any(isinstance(stage, schema.StoredEncoderStage) for stage in header.stages)
        encoder = self._encoder(self._stage(schema.StoredEncoderStage)) if has_encoder else None
        pronouns, resolver = self._pronoun_stages(encoder) if self._grammar.pronouns else (None, None)
        return Model(self._grammar, header.lexicon, commas, clauses, empties, pronouns, resolver, encoder, header.about)

    def _encoder(self, stored: schema.StoredEncoderStage) -> Encoder:
        if self._grammar.tables.inventory:
            raise ModelError("it has an encoder, which only CTB's inventory can use")
        if any(stored.graphs.get(name) not in self._arrays for name in GRAPHS):
            raise ModelError("it lacks a graph of its encoder")
        graphs = {name: self._arrays[stored.graphs[name]].tobytes() for name in GRAPHS}
        if not self._is_shipped:  # the check needs the onnx package, which is slow to import
            from eerecover.encoder.graph_check import checked_graph

            graphs = {name: checked_graph(graph) for name, graph in graphs.items()}
        return Encoder(OnnxNetwork(stored.vocabulary, graphs), stored.labels, self._grammar, self._header.lexicon)

    def _stage(self, kind: type[StageT]) -> StageT:
        """Return the header's one stage of this kind."""
        found = [stage for stage in self._header.stages if isinstance(stage, kind)]
        if len(found) != 1:
            raise ModelError(f"it needs one stage {kind.__struct_config__.tag!r}, and has {len(found)}")
        return found[0]

    def _weights(self, name: str) -> Array:
        """Return the array of this name, as floats."""
        if name not in self._arrays:
            raise ModelError(f"it lacks the array {name!r}")
        return self._arrays[name].astype(np.float32, copy=False)

    def _binary_model(self, stored: schema.StoredBinaryModel) -> BinaryModel:
        return BinaryModel(stored.features, self._weights(stored.weights), stored.bias)

    def _linear_model(self, stored: schema.StoredLinearModel) -> LinearModel:
        bias = np.array(stored.bias, dtype=np.float32)
        return LinearModel(stored.labels, stored.features, self._weights(stored.weights), bias)

    def _empty_element_stage(self, stored: schema.StoredEmptyElementStage) -> EmptyElementStage:
        second = stored.for_sound_trees
        return EmptyElementStage(self._tagger(stored), None if second is None else self._tagger(second))

    def _tagger(self, stored: schema.StoredEmptyElementStage) -> Tagger:
        inventory = self._inventory(stored.inventory)
        scanner = Scanner(inventory, stored.view, frozenset(stored.relations), stored.grammar_features)
        detectors = {case: self._binary_model(detector) for case, detector in stored.detectors.items()}
        clause_filter = None if stored.clause_filter is None else self._binary_model(stored.clause_filter)
        return Tagger(scanner, detectors, clause_filter, stored.filter_threshold)

    def _inventory(self, stored: schema.StoredCtbInventory | schema.StoredLearntInventory) -> Inventory:
        """Return the stored inventory. This is where loading chooses between the two."""
        kinds: dict[str, LinearModel] = {role: self._linear_model(model) for role, model in stored.kinds.items()}
        if isinstance(stored, schema.StoredLearntInventory):
            return LearntInventory(CandidatePatterns(stored.patterns), kinds, self._binary_model(stored.ranker))
        for role in _TRACE_ROLES:
            if role not in self._grammar.operators:
                raise ModelError(f"its grammar names no operator for a trace that is a {role}")
        for classifier in kinds.values():
            for kind in classifier.labels:
                if not _CTB_KIND.fullmatch(kind):
                    raise ModelError(f"{kind!r} is no kind of empty element")
        return CtbInventory(kinds, stored.min_subject_probability)

    def _pronoun_stages(self, encoder: Encoder | None) -> tuple[PronounStage, ResolverStage | ChainStage]:
        pronouns, resolver = self._stage(schema.StoredPronounStage), self._stage(schema.StoredResolverStage)
        if self._header.vectors is None:
            raise ModelError("it lacks its word vectors")
        vectors = WordVectors(self._header.vectors.words, self._weights(self._header.vectors.matrix))
        vocabulary = Vocabulary(vectors, pronouns.characters, pronouns.cues, self._grammar.persons)
        network = PronounNetwork(pronouns.classes, vocabulary, self._layers(pronouns.weights))
        ranker = Resolver(vectors, resolver.features, self._layers(resolver.weights))
        if network.state_width != ranker.state_width or (network.state_width and encoder is None):
            raise ModelError("its pronoun network and its resolver do not fit its encoder")
        head = None if resolver.acceptability is None else self._binary_model(resolver.acceptability)
        return PronounStage(network), ChainStage(ranker, head) if ranker.state_width else ResolverStage(ranker)

    def _layers(self, names: dict[str, str]) -> dict[str, Array]:
        """Return a network's weights by layer, given the name of each layer's array."""
        return {layer: self._weights(name) for layer, name in names.items()}
