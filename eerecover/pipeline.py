"""The stages in order, over the trees of one document."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from eerecover.assembly import assemble, existing_element, occupants, with_pronoun
from eerecover.binding import choose_elements, link_elements
from eerecover.clauses.hierarchy import Hierarchy
from eerecover.coindex import Linker, chains, cut_circles
from eerecover.kinds import Element, KindChooser
from eerecover.learn.linear import BinaryModel
from eerecover.model import Model
from eerecover.options import Options
from eerecover.pronouns.stage import PronounStage, Referent, Utterance
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.constraints import needs_new_phrase, stands_in_new_phrase
from eerecover.tagging.tagger import Detection
from eerecover.trees.empties import Placement, Site, forget, separate
from eerecover.trees.labels import TRACE, parse_label
from eerecover.trees.node import Node, last_leaf

# For this many trees after a unary CP, the parser is taken to be one that keeps such layers.
LAYER_MEMORY = 30
_LONG_AGO = -LAYER_MEMORY - 1
_NO_WORDS = Node("", (), "")
PronounScores = dict[tuple[int, str], float]  # by gap and pronoun


class Result(NamedTuple):
    """One tree after recovery, with its pronouns in the style ``tag``. A tree with no words has no sentence."""

    tree: Node
    number: int  # in its document, from 0
    sentence: Sentence | None
    hierarchy: Hierarchy | None
    added: list[Element]
    scores: dict[int, float]  # of the new leaves, by their ``id``
    referents: list[tuple[int, Referent]]  # of each ``*pro*`` in order, with its gap, if they were asked for
    elements: list[Element]  # those that were there too

    @property
    def pronoun_scores(self) -> PronounScores:
        return {(e.candidate.gap, e.pronoun): e.pronoun_score for e in self.elements if e.pronoun and e.pronoun_score}


def layers(sentence: Sentence) -> set[int]:
    """Each CP directly over a CP. One shows that the parser keeps the layer of an operator."""
    return {node for node in sentence.doubled if sentence.label[node] in sentence.groups.complementiser_phrase}


@dataclass(slots=True)
class _Job:
    """One tree on its way through the stages. ``bare`` is None if it has no words."""

    tree: Node
    bare: Node | None
    sentence: Sentence
    existing: dict[Element, Placement]
    number: int
    keeps_layers: tuple[bool, ...]  # both answers, if only layers that an earlier run may have added say so
    added: list[Element] = field(default_factory=list)
    first_added: list[Element] = field(default_factory=list)  # those of ``existing`` that brought a new phrase


class Pipeline:
    """Recovers a stream of trees, remembering a bounded amount about the earlier ones of the same document."""

    def __init__(self, model: Model, options: Options) -> None:
        self._model = model
        self._options = options
        resolver = model.resolver if options.resolve else None
        self._pronouns = model.pronouns and PronounStage(model.reader(), model.pronouns, resolver)
        self._number = -1
        self._last_layer = self._last_bare_layer = _LONG_AGO

    def recover(self, tree: Node) -> Result:
        return self.recover_batch([tree])[0]

    def recover_batch(
        self, trees: Sequence[Node], starts: Container[int] = (), speakers: Sequence[str | None] = ()
    ) -> list[Result]:
        """The next trees. Those at the positions in ``starts`` begin a new document.

        Each stage runs over the whole batch, which keeps its tables in the processor's cache and gives the pronoun
        network one matrix. Only BERT's result depends on where batches are cut, so callers cut with ``batches``.
        """
        if not trees:
            return []
        model = self._model
        jobs = [self._lay_out(tree, position in starts) for position, tree in enumerate(trees)]
        hierarchies = [Hierarchy(job.sentence, model.commas, model.arguments) for job in jobs]
        found = [
            [model.tagger.detect(job.sentence, hierarchy, keeps) for keeps in job.keeps_layers]
            for job, hierarchy in zip(jobs, hierarchies, strict=True)
        ]
        for job, readings in zip(jobs, found, strict=True):
            job.added = _agreed(*(self._select(self._choose(job, detections)) for detections in readings))
        for position, job in enumerate(jobs):
            if not model.links and any(needs_new_phrase(job.sentence, e.candidate) for e in job.added):
                hierarchies[position] = self._read_again(job)
        del found  # the features are most of a batch's memory, which the pronoun stage can reuse
        utterances = [
            Utterance(job.sentence, job.number, speaker, [*job.existing, *job.added])
            for job, speaker in zip_longest(jobs, speakers)
        ]
        referents = self._pronouns.run(utterances) if self._pronouns else [[] for _ in jobs]
        return list(map(_finish, jobs, hierarchies, referents))

    def _read_again(self, job: _Job) -> Hierarchy:
        """Insert only the elements that bring a new phrase, and decide the rest on that tree, as a second run would."""
        assert job.bare is not None
        model = self._model
        chosen = [c for c in chains(job.added) if any(needs_new_phrase(job.sentence, e.candidate) for e in c)]
        first = set[Element]().union(*chosen)
        job.tree, scores = assemble(job.bare, job.sentence, job.existing, [e for e in job.added if e in first])
        job.bare, placements = separate(job.tree)
        job.sentence = Sentence(job.bare or _NO_WORDS, model.grammar, model.lexicon)
        job.existing = {existing_element(job.sentence, placement): placement for placement in placements}
        for element, placement in job.existing.items():
            if id(last_leaf(placement.node)) in scores:
                element.score = scores[id(last_leaf(placement.node))]
                job.first_added.append(element)
        hierarchy = Hierarchy(job.sentence, model.commas, model.arguments)
        readings = [model.tagger.detect(job.sentence, hierarchy, keeps) for keeps in job.keeps_layers]
        job.added = _agreed(*(self._select(self._choose(job, detections)) for detections in readings))
        return hierarchy

    def overhear(self, trees: Sequence[Node], speakers: Sequence[str | None], number: int) -> None:
        """Take in trees of the present document, from its tree ``number`` on, without recovering them."""
        self._number = number - 1
        jobs = [self._lay_out(tree, False) for tree in trees]
        if self._pronouns:
            self._pronouns.run(
                [Utterance(job.sentence, job.number, s, []) for job, s in zip(jobs, speakers, strict=True)]
            )

    def _lay_out(self, tree: Node, starts_document: bool) -> _Job:
        if starts_document:
            self._number, self._last_layer, self._last_bare_layer = -1, _LONG_AGO, _LONG_AGO
        self._number += 1
        if self._options.redo:
            tree = forget(tree)
        bare, placements = separate(tree)
        sentence = Sentence(bare or _NO_WORDS, self._model.grammar, self._model.lexicon)
        if bare is None:
            placements = [Placement(Site(sentence.root, 0), tree)]
        existing = {existing_element(sentence, placement): placement for placement in placements}
        if doubled := layers(sentence):
            self._last_layer = self._number
            if doubled - {element.candidate.parent for element in existing}:
                self._last_bare_layer = self._number
        keeps = {self._number - last <= LAYER_MEMORY for last in (self._last_layer, self._last_bare_layer)}
        return _Job(tree, bare, sentence, existing, self._number, tuple(sorted(keeps, reverse=True)))

    def _choose(self, job: _Job, detections: list[Detection]) -> list[Element]:
        """Decide as if the tree had no empty elements, so that every run agrees, then leave out what it has."""
        if self._model.links:
            return self._choose_learnt(job, detections, self._model.links)
        occupant = occupants(job.existing)
        if any(stands_in_new_phrase(job.sentence, element.candidate) for element in job.existing):
            detections = [d for d in detections if not needs_new_phrase(job.sentence, d.candidate)]
        traced = (
            {d.candidate.binder for d in detections if (e := occupant(d.candidate)) and e.type == TRACE}
            if job.existing
            else ()
        )
        chooser = KindChooser(job.sentence, self._model.kinds, detections)
        bound = []
        for chain in chooser.operators(skip=traced):
            if not any(occupant(element.candidate) for element in chain):
                bound += chain
        slots = [options for options in chooser.others() if options and not occupant(options[0].candidate)]
        return bound + Linker(job.sentence, [*job.existing, *bound]).link(slots)

    def _choose_learnt(self, job: _Job, detections: list[Detection], ranker: BinaryModel) -> list[Element]:
        occupant, present = occupants(job.existing), {(e.candidate.gap, e.type) for e in job.existing}
        chosen = choose_elements(job.sentence, self._model.kinds, detections)
        old = {e for e in chosen if occupant(e.candidate) or (e.candidate.gap, e.type) in present}
        # An operator that has its index already has its trace, if perhaps elsewhere.
        traced = job.sentence.coindex if job.existing else ()
        new = [e for e in chosen if e not in old and e.antecedent not in old and e.antecedent not in traced]
        link_elements(job.sentence, new, job.existing, ranker)
        return new

    def _select(self, elements: list[Element]) -> list[Element]:
        """Keep the types asked for, and the chains whose every link is sure enough."""
        types, least = self._options.types, self._options.min_score
        wanted = elements if types is None else [element for element in elements if types.issuperset(element.types)]
        if binders := self._model.grammar.binders:
            bound = {element.antecedent for element in wanted if element.type == TRACE}
            wanted = [e for e in wanted if e in bound or parse_label(e.label).category not in binders]
        cut_circles(wanted)
        if not least:
            return wanted
        sure = {element for chain in chains(wanted) if min(link.score for link in chain) >= least for element in chain}
        return [element for element in wanted if element in sure]


def _agreed(first: list[Element], second: list[Element] | None = None) -> list[Element]:
    """The chains of one reading that the other has too, so that a second run adds nothing."""
    if second is None:
        return first
    places = {element.candidate for element in second}
    shared = {
        element for chain in chains(first) if all(link.candidate in places for link in chain) for element in chain
    }
    return [element for element in first if element in shared]


def _finish(job: _Job, hierarchy: Hierarchy, referents: list[tuple[int, Referent]]) -> Result:
    if job.bare is None:
        (element,) = job.existing
        return Result(with_pronoun(job.tree, element.pronoun), job.number, None, None, [], {}, referents, [element])
    tree, scores = assemble(job.bare, job.sentence, job.existing, job.added)
    added = job.first_added + job.added
    return Result(tree, job.number, job.sentence, hierarchy, added, scores, referents, [*job.existing, *job.added])
