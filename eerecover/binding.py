"""Kinds and antecedents for a grammar whose inventory comes from the data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from eerecover.kinds import Antecedent, Element
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.sites import overt_operator
from eerecover.tagging.tagger import Detection
from eerecover.trees.labels import TRACE, parse_label
from eerecover.trees.node import Node, last_leaf
from eerecover.trees.reader import read_tree

_UNLIKELY = 0.01
_MAX_CLIMB, _MAX_CHOICES = 14, 40


@lru_cache(maxsize=1024)
def read_kind(kind: str) -> tuple[Node, str, str]:
    """A kind is a wordless subtree in brackets. This gives it, its category, and the type of its last leaf."""
    (shape,) = read_tree(f"(ROOT (X x) {kind})").children[1:]
    return shape, parse_label(shape.label).category, last_leaf(shape).word or ""


def _options(detection: Detection, model: LinearModel) -> list[Element]:
    """An element for each category and type, with its likeliest function tags; the likeliest first."""
    options: dict[tuple[str, str], Element] = {}
    for kind, share in sorted(model.distribution(detection.features).items(), key=lambda item: -item[1]):
        shape, category, leaf = read_kind(kind)
        element = options.setdefault(
            (category, leaf), Element(detection.candidate, shape.label, leaf, 0.0, shape=shape)
        )
        element.score += share * detection.probability
    return sorted(options.values(), key=lambda element: -element.score)


def choose_elements(
    sentence: Sentence, models: Mapping[str, LinearModel], detections: list[Detection]
) -> list[Element]:
    """Each operator gets its likeliest trace. Every other slot that is probably filled gets its likeliest element."""
    slots: dict[tuple[str, int], list[Element]] = {}
    scopes: dict[int, list[Element]] = {}
    for detection in detections:
        role, parent, _, _, binder, _ = detection.candidate
        if role == "subject" and not _can_take_subject(sentence, parent):
            continue
        if detection.probability > (_UNLIKELY if binder is None else _UNLIKELY**2) and role in models:
            options = _options(detection, models[role])
            slots.setdefault((role, parent), []).extend(options)
            if binder is not None and binder != parent:
                scopes.setdefault(binder, []).extend(option for option in options if option.type == TRACE)
    chosen, beaten = [], set[Element]()
    for binder, options in scopes.items():
        operator: Antecedent = overt_operator(sentence, binder)
        if operator is None:
            operator = _likeliest(slots.get(("operator", binder), []))
            if operator is None or parse_label(operator.label).category not in sentence.grammar.binders:
                continue
        for trace in _traces(sentence, options):
            if slots.pop((trace.candidate.role, trace.candidate.parent), None):
                trace.antecedent = operator
                chosen.append(trace)
        # A clause needs its subject, whichever type it has.
        beaten.update(option for option in options if option.candidate.role != "subject")
    rest = (_likeliest([option for option in options if option not in beaten]) for options in slots.values())
    return chosen + [element for element in rest if element]


def _can_take_subject(sentence: Sentence, node: int) -> bool:
    return sentence.label[node] in sentence.groups.clause and not sentence.has_tagged_subject(node)


def _likeliest(options: list[Element]) -> Element | None:
    return max(options, key=lambda option: option.score) if sum(option.score for option in options) > 0.5 else None


def _traces(sentence: Sentence, options: list[Element]) -> list[Element]:
    """The likeliest, and any other likely one in a separate conjunct."""
    traces: list[Element] = []
    for option in sorted(options, key=lambda option: -option.score):
        overlaps = (sentence.overlap(option.candidate.parent, trace.candidate.parent) for trace in traces[-8:])
        if option.score > (0.5 if traces else _UNLIKELY) and not any(overlaps):
            traces.append(option)
    return traces


class Choices:
    """What each element of a sentence could be co-indexed with, with the features that a ranker weighs."""

    def __init__(self, sentence: Sentence, elements: Iterable[Element]) -> None:
        self._sentence = sentence
        self._under: dict[int, list[Element]] = {}
        for element in elements:
            if element.shape is None or element.shape.children:  # a leaf alone has no label to index
                self._under.setdefault(element.candidate.parent, []).append(element)

    def __call__(self, element: Element) -> Iterator[tuple[Antecedent, list[str]]]:
        sentence, parent = self._sentence, element.candidate.parent
        above, own = sentence.parent[parent], f"{element.type} {element.candidate.role}"
        place = f"{own} {sentence.names[parent]} {sentence.label[above]} {sentence.shape(sentence.before(parent, 1))}"
        governor = f"{own} {sentence.head_word(above).lower()[:4]}"
        yield None, [f"none={own}", f"none,place={place}", f"none,governor={governor}"]
        seen: dict[str, int] = {}
        for choice, relation, path in islice(self._around(element), _MAX_CHOICES):
            if isinstance(choice, int):
                category, name, word = sentence.label[choice], sentence.names[choice], sentence.head_word(choice)
                relation += f" {overt_subject(sentence, sentence.parent[choice]) == choice}"
            else:
                category, name, word = parse_label(choice.label).category, choice.label, choice.type
                relation += f" {choice.candidate.role == 'subject'}"
            what = f"{relation} {category}"
            rank = seen[what] = seen.get(what, -1) + 1
            alike = category == parse_label(element.label).category
            yield (
                choice,
                [
                    f"what={own} {what} {min(rank, 2)}",
                    f"name={own} {relation} {name}",
                    f"alike={own} {relation} {alike} {min(rank, 2)}",
                    f"path={own} {what} {path}",
                    f"word={own} {relation} {word.lower()}",
                    f"place={place} {what} {min(rank, 1)}",
                    f"governor={governor} {what} {min(rank, 1)}",
                ],
            )

    def _around(self, element: Element) -> Iterator[tuple[Element | int, str, str]]:
        """Outwards: the sisters of the site and of each phrase around it, that phrase, and what follows later verbs."""
        sentence, groups = self._sentence, self._sentence.groups
        _, node, position, *_ = element.candidate
        children, path = sentence.children[node], [sentence.label[node]]
        left, right = children[max(position - 6, 0) : position], children[position : position + 6]
        for _ in range(_MAX_CLIMB):
            route, host = " ".join(path), sentence.label[node]
            yield from ((sister, f"left {host}", route) for sister in left[::-1] if sentence.children[sister])
            yield from ((e, f"left {host}", route) for e in self._under.get(node, [])[:4] if e is not element)
            for sister in filter(sentence.children.__getitem__, right):
                yield sister, f"right {host}", route
                if sentence.label[sister] in groups.verb_phrase:
                    later = sentence.after(sentence.leaves[sentence.head[sister]])
                    yield from ((inner, "later", route) for inner in later[::-1] if sentence.children[inner])
            if node == sentence.root:
                return
            if groups.parenthetical.intersection(path[:-1]) and host in groups.clause:
                yield node, "around", route
            left, right, node = sentence.before(node), sentence.after(node), sentence.parent[node]
            if sentence.label[node] != path[-1]:
                path.append(sentence.label[node])


def link_elements(sentence: Sentence, new: Sequence[Element], existing: Iterable[Element], ranker: BinaryModel) -> None:
    """Give each new element that no operator binds its likeliest antecedent, which may be none."""
    choices = Choices(sentence, [*existing, *new])
    for element in new:
        if element.antecedent is None:
            element.antecedent, _ = max(choices(element), key=lambda choice: ranker.probability(choice[1]))
