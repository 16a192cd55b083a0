"""The stages in order, over the trees of one document."""

from typing import NamedTuple

from eerecover.assembly import assemble, existing_element, with_pronoun
from eerecover.clauses.hierarchy import Hierarchy
from eerecover.coindex import Linker, chains
from eerecover.kinds import Element, KindChooser
from eerecover.model import Model
from eerecover.options import Options
from eerecover.pronouns.context import Context
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate
from eerecover.tagging.tagger import Detection
from eerecover.trees.empties import forget, separate
from eerecover.trees.labels import DROPPED_PRONOUN, TRACE
from eerecover.trees.node import Node

# For this many trees after a unary CP, the parser is taken to be one that keeps such layers.
LAYER_MEMORY = 30
_NO_WORDS = Node("", (), "")


class Result(NamedTuple):
    """One tree after recovery, with its pronouns in the style ``tag``. A tree with no words has no sentence."""

    tree: Node
    number: int  # in its document, from 0
    sentence: Sentence | None
    hierarchy: Hierarchy | None
    added: list[Element]
    scores: dict[int, float]  # of the new leaves, by their ``id``


def has_layers(sentence: Sentence) -> bool:
    """Whether a CP directly over a CP shows that the parser keeps the layer of an operator."""
    return any(sentence.label[node] in sentence.groups.complementiser_phrase for node in sentence.doubled)


class Pipeline:
    """Recovers the trees of one document, one at a time, remembering a bounded amount about those before."""

    def __init__(self, model: Model, options: Options) -> None:
        self._model = model
        self._options = options
        self._context = Context()
        self._number = -1
        self._last_layer = -LAYER_MEMORY - 1

    def recover(self, tree: Node) -> Result:
        model = self._model
        self._number += 1
        if self._options.redo:
            tree = forget(tree)
        bare, placements = separate(tree)
        sentence = Sentence(bare or _NO_WORDS, model.grammar, model.lexicon)
        self._context.add(sentence)
        if bare is None:
            (pronoun,) = model.pronouns.generate([self._context.describe(Candidate("subject", sentence.root, 0, 0))])
            return Result(with_pronoun(tree, pronoun), self._number, None, None, [], {})
        if has_layers(sentence):
            self._last_layer = self._number
        hierarchy = Hierarchy(sentence, model.commas, model.arguments)
        detections = model.tagger.detect(sentence, hierarchy, self._number - self._last_layer <= LAYER_MEMORY)
        existing = {existing_element(sentence, placement): placement for placement in placements}
        chooser = KindChooser(sentence, model.kinds, _unoccupied(detections, list(existing)))
        bound = chooser.operators()
        added = self._select(bound + Linker(sentence, [*existing, *bound]).link(chooser.others()))
        untyped = [
            element for element in [*existing, *added] if element.type == DROPPED_PRONOUN and not element.pronoun
        ]
        gaps = [self._context.describe(element.candidate) for element in untyped]
        for element, pronoun in zip(untyped, model.pronouns.generate(gaps), strict=True):
            element.pronoun = pronoun
        scores: dict[int, float] = {}
        if added or untyped:
            tree, scores = assemble(bare, sentence, existing, added)
        return Result(tree, self._number, sentence, hierarchy, added, scores)

    def _select(self, elements: list[Element]) -> list[Element]:
        """Keep the types asked for, and the chains whose every link is sure enough."""
        types, least = self._options.types, self._options.min_score
        wanted = elements if types is None else [element for element in elements if element.type in types]
        return [element for chain in chains(wanted) if min(link.score for link in chain) >= least for element in chain]


def _unoccupied(detections: list[Detection], existing: list[Element]) -> list[Detection]:
    """Leave out what the tree already has: the same role under the same node or in the same gap."""
    if not existing:
        return detections
    by_parent = {(element.candidate.role, element.candidate.parent): element for element in existing}
    by_gap = {(element.candidate.role, element.candidate.gap): element for element in existing}
    free, bound = [], set()
    for detection in detections:
        role, parent, _, gap, binder, _ = detection.candidate
        occupant = by_parent.get((role, parent)) or by_gap.get((role, gap))
        if occupant is None:
            free.append(detection)
        elif occupant.type == TRACE:
            bound.add(binder)  # a new operator would bring a second trace
    return [found for found in free if found.candidate.role != "operator" or found.candidate.binder not in bound]
