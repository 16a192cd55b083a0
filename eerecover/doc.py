"""A sentence on its way through the pipeline, and the protocol of the stages that annotate it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from eerecover.encoder.evidence import Evidence
from eerecover.io.batching import BATCH_SIZE, bounded_batches
from eerecover.io.reader import RawSentence
from eerecover.options import Options, complete_options
from eerecover.records import Antecedent, Speaker
from eerecover.syntax.clause_hierarchy import ClauseHierarchy
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site
from eerecover.trees.labels import parse_leaf
from eerecover.trees.node import Node, count_nodes, is_empty, walk

Memory = TypeVar("Memory")


class Candidate(NamedTuple):
    """A place in a ``Sentence`` where an empty element could stand: before child ``position`` of node ``parent``."""

    role: str  # what the element would be there: one of ``ROLES``
    parent: int
    position: int
    gap: int  # the number of words before it
    binder: int | None = None  # the CP whose operator could bind a trace here
    case: str = ""  # names the detector that judges it


@dataclass(slots=True, eq=False)
class Prediction:
    """An empty element of a sentence, with all that the stages have decided about it."""

    candidate: Candidate
    subtree: Node  # what stands in the tree, such as (NP-SBJ (-NONE- *pro*)); it has no words
    type: str  # of its leaf, or of its last leaf
    score: float  # the probability of this type at this place
    coindexed: "Prediction | int | None" = None  # the element or the node that shares its index
    site: Site = field(init=False)  # where it goes in the user's tree
    is_given: bool = False  # it came with the input
    is_attached: bool = False  # it is in ``Doc.tree`` already
    pronoun: str | None = None
    pronoun_score: float | None = None  # None if the pronoun came with the input
    pronoun_probabilities: dict[str, float] | None = None  # by class, before its chain is decided
    must_be_overt: bool = False  # the user wants a word here
    place_score: float = 0.0  # in raw text, the probability that a person would write a pronoun here
    cues: Sequence[str] = ()  # in raw text, what the pronoun network was told of its gap
    insertion_features: list[str] | None = None  # in raw text, those of ``acceptability``
    acceptability: float | None = None  # the probability that a reader would accept its pronoun, if the model can tell
    referent: Antecedent | Speaker | None = None  # of a *pro*, if it was resolved

    @property
    def label(self) -> str:
        return self.subtree.label

    @property
    def types(self) -> list[str]:
        """The type of each of its leaves. Only English has several, as in (SBAR (-NONE- 0) (S (-NONE- *T*)))."""
        return [parse_leaf(node.word or "").type for node in walk(self.subtree) if is_empty(node)]


@dataclass(slots=True, eq=False)
class Doc:
    """One tree, with what each stage has found out about it."""

    tree: Node  # the input; at the end, the output, with its pronouns written as *pro*:我
    number: int = 0  # its place in its document, so 0 starts a new one
    speaker: str | None = None
    is_context: bool = False  # it is read only for the sake of later trees, and gets no pronouns
    text: RawSentence | None = None  # with this, the parser makes ``tree``
    offsets: list[tuple[int, int]] = field(default_factory=list)  # and gives each word's start and end in its line
    pauses: frozenset[int] = frozenset()  # and the start of each word after a space that stands for a comma
    # From the layout stage.
    bare_tree: Node | None = None  # without its empty elements; None if it has no words
    sentence: Sentence = field(init=False)
    keeps_layers: tuple[bool, ...] = (False,)  # whether the parser keeps unary CPs; both values where that is in doubt
    # From the encoder and the stages that change brackets, if the model has them.
    evidence: Evidence | None = None
    mending: tuple[Node, Node] | None = None  # the tree before and after, if mending has changed it
    has_proposals: bool = False  # ``tree`` has phrases that were added on trial
    # From the comma and clause stages.
    commas: dict[int, float] = field(default_factory=dict)  # by word position, the probability that it ends a sentence
    clauses: ClauseHierarchy = field(init=False)
    # The input's own empty elements, then those of the empty-element stage. At the end they are in the tree's order.
    predictions: list[Prediction] = field(default_factory=list)
    gains_phrase: bool = False  # a prediction brings an IP or a CP, so the tree must be read again
    # From the pronoun stage, for raw text.
    other_gaps: list[Prediction] = field(default_factory=list)  # dropped pronouns that are no element of the tree
    marked: list[Prediction] = field(default_factory=list)  # the one at each of the text's marks

    @property
    def words(self) -> tuple[str, ...]:
        """The overt words, as the user wrote them."""
        return () if self.bare_tree is None else tuple(self.sentence.text)

    @property
    def added(self) -> list[Prediction]:
        """The empty elements that the input lacked."""
        return [prediction for prediction in self.predictions if not prediction.is_given]


def docs_of(trees: Iterable[Node], speakers: Iterable[str | None] = ()) -> Iterator[Doc]:
    """Yield a ``Doc`` for each tree of one document."""
    for number, (tree, speaker) in enumerate(zip(trees, chain(speakers, repeat(None)), strict=False)):
        yield Doc(tree, number, speaker)


def batches_of_docs(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """Return a stream of documents in batches whose trees are of a bounded size."""

    def size(doc: Doc) -> int:
        return doc.text.expected_nodes if doc.text else count_nodes(doc.tree)

    return bounded_batches(docs, BATCH_SIZE, size, starts_document=lambda doc: doc.number == 0)


class Context:
    """What the stages share during one run: its options, and what each remembers of earlier batches."""

    def __init__(self, options: Options | None = None) -> None:
        """Start a run. Its ``options`` must come from ``complete_options``."""
        self.options = options or complete_options({})
        self._memories: dict[object, Any] = {}

    def memory(self, create: Callable[[], Memory]) -> Memory:
        """Return what ``create`` made for this run, calling it the first time."""
        if create not in self._memories:
            self._memories[create] = create()
        return cast(Memory, self._memories[create])


class Stage(Protocol):
    """One step of the pipeline. It holds trained weights only, so one stage can serve many runs at once."""

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        """Write this stage's findings into the next batch of trees, which are in their documents' order."""
