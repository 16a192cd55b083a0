"""From detections to typed empty elements: which to keep, and each one's type and wrapper."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from eerecover.learn.linear import LinearModel
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate
from eerecover.tagging.constraints import describes_result, legal_place
from eerecover.tagging.tagger import Detection
from eerecover.trees.labels import LINKED_TYPES, OPERATOR, TRACE
from eerecover.trees.node import Node, tokens_of

_UNLIKELY = 0.02


@dataclass(slots=True, eq=False)
class Element:
    """An empty element on its way into a tree. ``antecedent`` is another element or a node of the sentence.

    With a ``shape``, that wordless subtree is what goes in, and ``type`` is that of its last leaf.
    """

    candidate: Candidate
    label: str
    type: str
    score: float
    antecedent: "Element | int | None" = None
    pronoun: str | None = None
    shape: Node | None = None
    pronoun_score: float | None = None  # None if the pronoun was given

    @property
    def types(self) -> list[str]:
        """Of all its leaves."""
        return [self.type] if self.shape is None else [leaf.word or "" for leaf in tokens_of(self.shape)]


Antecedent = Element | int | None


def kind_name(label: str, leaf_type: str) -> str:
    """The class that the kind models learn, such as ``NP-SBJ *pro*``."""
    return f"{label} {leaf_type}"


@lru_cache(maxsize=1024)
def _split(kind: str) -> tuple[str, str]:
    label, _, leaf_type = kind.partition(" ")
    return label, leaf_type


def _slot(sentence: Sentence, candidate: Candidate) -> tuple[str, int, int]:
    """Candidates with one slot exclude each other. Each conjunct of a VP has a slot of its own."""
    conjunct = candidate.role == "subject" and sentence.label[candidate.parent] in sentence.groups.verb_phrase
    return candidate.role, candidate.parent, candidate.position if conjunct else 0


class KindChooser:
    """Decides one sentence's empty elements. An operator and its traces stand or fall together."""

    def __init__(self, sentence: Sentence, models: dict[str, LinearModel], detections: list[Detection]) -> None:
        self._sentence = sentence
        self._models = models
        self._detections = [
            detection._replace(candidate=place)
            for detection in detections
            if (place := legal_place(sentence, detection.candidate))
        ]
        self._filled: set[tuple[str, int, int]] = set()

    def operators(self, skip: Container[int | None] = ()) -> list[list[Element]]:
        """Each operator with the traces that it binds, but for the CPs in ``skip``."""
        scopes: dict[int, list[Detection]] = {}
        for detection in self._detections:
            candidate = detection.candidate
            # A subject trace stands before all adjuncts, so never after something that could be the subject.
            if candidate.binder is None or candidate.case in ("operator", "filled"):
                continue
            if candidate.role != "object" or not describes_result(self._sentence, candidate.parent):
                scopes.setdefault(candidate.binder, []).append(detection)
        elements = []
        for candidate, probability, _ in self._detections:
            if candidate.role != "operator" or probability <= 0.5 or candidate.parent in skip:
                continue
            traces = self._traces(scopes.get(candidate.parent, []))
            if traces:
                operator = Element(
                    candidate, self._sentence.grammar.operators[traces[0].candidate.role], OPERATOR, probability
                )
                for trace in traces:
                    trace.antecedent = operator
                    trace.score *= probability
                    self._filled.add(_slot(self._sentence, trace.candidate))
                elements.append([operator, *traces])
        return elements

    def others(self) -> Iterator[list[Element]]:
        """For each remaining slot that is probably filled, its possible elements, likeliest first."""
        slots: dict[tuple[str, int, int], list[Detection]] = {}
        for detection in self._detections:
            if detection.probability > _UNLIKELY and detection.candidate.role != "operator":
                slots.setdefault(_slot(self._sentence, detection.candidate), []).append(detection)
        for slot, rivals in slots.items():
            if slot in self._filled or sum(rival.probability for rival in rivals) <= 0.5:
                continue
            best = max(rivals, key=lambda rival: rival.probability)
            kinds = sorted(self._distribution(best).items(), key=lambda item: -item[1])
            # A subject may need even its least likely kind, should the others lack an antecedent.
            least = 0.0 if slot[0] == "subject" and kinds and kinds[0][0].endswith(LINKED_TYPES) else _UNLIKELY / 2
            yield [
                Element(best.candidate, *_split(k), best.probability * share) for k, share in kinds if share >= least
            ]

    def _distribution(self, detection: Detection) -> dict[str, float]:
        candidate = detection.candidate
        model = self._models.get(candidate.role)
        return model.distribution(detection.features) if model else {}

    def _traces(self, scope: list[Detection]) -> list[Element]:
        """The likeliest gap under an operator, and any other likely one in a separate conjunct."""
        sentence = self._sentence
        floor = max((detection.probability for detection in scope), default=0.0) * _UNLIKELY
        options = []
        for detection in scope:
            if detection.probability < floor:
                continue
            kinds = [(share, kind) for kind, share in self._distribution(detection).items() if kind.endswith(TRACE)]
            if kinds:
                probability = detection.probability * sum(share for share, _ in kinds)
                options.append(Element(detection.candidate, *_split(max(kinds)[1]), probability))
        options.sort(key=lambda option: -option.score)

        def overlap(first: Element, second: Element) -> bool:
            return sentence.overlap(first.candidate.parent, second.candidate.parent)

        traces = options[:1]
        for option in options[1:]:
            same_operator = (option.candidate.role == "adjunct") == (traces[0].candidate.role == "adjunct")
            if option.score > 0.5 and same_operator and not any(overlap(option, trace) for trace in traces[-8:]):
                traces.append(option)
        if traces:
            odds = [option.score / (1.001 - option.score) for option in options if overlap(option, traces[0])]
            traces[0].score = odds[0] / sum(odds) if odds[0] else 0.0
        return traces
