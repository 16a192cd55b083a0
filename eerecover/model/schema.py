"""The header of a model file, in format 4. Numbers in bulk are in the file's arrays, which the header names.

Stored models must keep opening, so a new field needs a default. Any other change needs a new version and a step in
``upgrade.py``.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from eerecover.encoder.schema import Labels, StudentVocabulary
from eerecover.syntax.grammar_schema import GrammarTables, Role, StrictStruct
from eerecover.syntax.lexicon import Lexicon

FORMAT_VERSION = 4
ArrayName = str
Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]
Probability = Annotated[float, Meta(ge=0, le=1)]
View = Literal["hybrid", "linear", "structured"]
# A role, a category, a side and the neighbour's category, such as "subject S > VP".
Pattern = Annotated[str, Meta(pattern=r"^(operator|topic|subject|adjunct|object|measure) \S* [<>] \S*$")]


class StoredBinaryModel(StrictStruct, frozen=True):
    features: list[str]
    weights: ArrayName  # one for each feature
    bias: Weight


class StoredLinearModel(StrictStruct, frozen=True):
    features: list[str]
    labels: list[str]
    weights: ArrayName  # features by labels
    bias: list[Weight]


class StoredCtbInventory(StrictStruct, frozen=True, tag_field="inventory", tag="ctb"):
    kinds: dict[Role, StoredLinearModel]
    min_subject_probability: Probability = 0.5


class StoredLearntInventory(StrictStruct, frozen=True, tag_field="inventory", tag="learnt"):
    kinds: dict[Role, StoredLinearModel]
    patterns: list[Pattern]
    ranker: StoredBinaryModel


class StoredCommaStage(StrictStruct, frozen=True, tag_field="stage", tag="commas"):
    classifier: StoredBinaryModel


class StoredClauseStage(StrictStruct, frozen=True, tag_field="stage", tag="clauses"):
    classifier: StoredBinaryModel


class StoredEmptyElementStage(StrictStruct, frozen=True, tag_field="stage", tag="empties"):
    inventory: StoredCtbInventory | StoredLearntInventory
    view: View
    relations: list[str]
    grammar_features: bool
    detectors: dict[str, StoredBinaryModel]  # by case
    clause_filter: StoredBinaryModel | None
    filter_threshold: Probability
    for_sound_trees: "StoredEmptyElementStage | None" = None  # a second tagger, which a model with an encoder has


class StoredPronounStage(StrictStruct, frozen=True, tag_field="stage", tag="pronouns"):
    classes: list[str]
    characters: str
    cues: list[str]
    weights: dict[str, ArrayName]  # by layer


class StoredResolverStage(StrictStruct, frozen=True, tag_field="stage", tag="resolver"):
    features: list[str]
    weights: dict[str, ArrayName]  # by layer
    acceptability: StoredBinaryModel | None = None


class StoredEncoderStage(StrictStruct, frozen=True, tag_field="stage", tag="encoder"):
    labels: Labels
    vocabulary: StudentVocabulary
    graphs: dict[str, ArrayName]  # by name, the bytes of an ONNX graph


StoredStage = (
    StoredEncoderStage
    | StoredCommaStage
    | StoredClauseStage
    | StoredEmptyElementStage
    | StoredPronounStage
    | StoredResolverStage
)


class StoredVectors(StrictStruct, frozen=True):
    """The word vectors, which the pronoun stage and the resolver share."""

    words: list[str]
    matrix: ArrayName


class Header(StrictStruct, frozen=True):
    format: int
    release: str  # of eerecover, that wrote the file
    grammar: GrammarTables
    lexicon: Lexicon
    stages: list[StoredStage]
    vectors: StoredVectors | None = None
    about: dict[str, Any] = field(default_factory=dict)
