"""What recovery found in a tree, as plain records. Positions count overt words from 0, and an end is exclusive."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from eerecover.clauses import hierarchy as clauses
from eerecover.language import join_words
from eerecover.pipeline import PronounScores, Result
from eerecover.syntax.sentence import Sentence
from eerecover.trees.convert import to_node
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import DROPPED_PRONOUN
from eerecover.trees.node import Node
from eerecover.viewer.drawing import Note, Shade, draw
from eerecover.viewer.page import for_notebook

TreeT = TypeVar("TreeT")


@dataclass(frozen=True)
class Span:
    """Some words of the sentence."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Antecedent:
    """What an empty element is co-indexed with, or a ``*pro*`` refers to. One with no words is empty at its gap."""

    sentence: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Speaker:
    """A party to the conversation, as what a ``*pro*`` refers to."""

    speaker: str


@dataclass(frozen=True)
class Empty:
    """An empty element. ``score`` is the probability of this type at this place; 1 if it was in the input."""

    gap: int
    type: str
    label: str
    score: float
    pronoun: str | None
    antecedent: Antecedent | Speaker | None


@dataclass(frozen=True)
class Comma:
    """A comma, and the probability that it ends a sentence."""

    position: int
    ends_sentence: bool
    score: float


@dataclass(frozen=True)
class Predicate:
    """A verb and its overt arguments."""

    verb: Span
    arguments: tuple[Span, ...]


@dataclass(frozen=True)
class Clause:
    """A clause. Terminal clauses have level 0; ``subclauses`` are positions in the list of clauses."""

    start: int
    end: int
    text: str
    level: int
    predicates: tuple[Predicate, ...]
    subclauses: tuple[int, ...]


@dataclass(frozen=True)
class Analysis(Generic[TreeT]):
    """The recovered tree, in the class that was given, and the decisions behind it. Clauses are innermost first."""

    tree: TreeT
    words: tuple[str, ...]
    commas: tuple[Comma, ...]
    clauses: tuple[Clause, ...]
    empties: tuple[Empty, ...]

    def _repr_html_(self) -> str:
        """How a notebook draws it."""
        # The tree as it was before any pronoun became a word. It is no field, so ``asdict`` and ``==`` ignore it.
        tree, scores = vars(self).get("_drawn") or (to_node(self.tree), {})
        return for_notebook(picture_of(tree, self.empties, self.clauses, scores))


def analysis_of(tree: TreeT, result: Result) -> Analysis[TreeT]:
    analysis = Analysis(tree, words_of(result), commas_of(result), clauses_of(result), empties_of(result))
    vars(analysis)["_drawn"] = result.tree, result.pronoun_scores
    return analysis


def picture_of(tree: Node, empties: Sequence[Empty], clauses: Sequence[Clause], scores: PronounScores) -> str:
    """Under each empty element stand its score, its pronoun with that one's score, and what a ``*pro*`` refers to."""
    notes = {}
    for found, empty in zip(list_empties(tree), empties, strict=False):
        lines = [f"{empty.score:.2f}"]
        if empty.pronoun:
            score = scores.get((empty.gap, empty.pronoun))
            lines.append(empty.pronoun if score is None else f"{empty.pronoun} {score:.2f}")
        if empty.type == DROPPED_PRONOUN and (referent := empty.antecedent):
            text = referent.speaker if isinstance(referent, Speaker) else referent.text
            lines += [f"= {text if len(text) <= 8 else '…' + text[-7:]}"] * bool(text)
        notes[id(found.node)] = Note(tuple(lines))
    return draw(tree, notes, [Shade(clause.start, clause.end, clause.level) for clause in clauses])


def words_of(result: Result) -> tuple[str, ...]:
    return tuple(result.sentence.text) if result.sentence else ()


def empties_of(result: Result) -> tuple[Empty, ...]:
    referents, empties = deque(result.referents), []
    for found in list_empties(result.tree):
        antecedent: Antecedent | Speaker | None = None
        if found.leaf.type == DROPPED_PRONOUN and referents and referents[0][0] == found.gap:
            referent = referents.popleft()[1]
            antecedent = Speaker(referent) if isinstance(referent, str) else referent and Antecedent(*referent[:4])
        if found.antecedent:
            text = _text(result.sentence, *found.antecedent) if result.sentence else ""
            antecedent = Antecedent(result.number, *found.antecedent, text)
        label, score = str(found.wrapper._replace(coindex=None)), round(result.scores.get(id(found.node), 1.0), 4)
        empties.append(Empty(found.gap, found.leaf.type, label, score, found.leaf.pronoun, antecedent))
    return tuple(empties)


def commas_of(result: Result) -> tuple[Comma, ...]:
    scores = result.hierarchy.commas if result.hierarchy else {}
    return tuple(Comma(position, score > 0.5, round(score, 4)) for position, score in scores.items())


def clauses_of(result: Result) -> tuple[Clause, ...]:
    if result.sentence is None or result.hierarchy is None:
        return ()
    sentence = result.sentence
    shown = sorted(filter(_adds_something, result.hierarchy.clauses), key=lambda clause: (clause.level, clause.start))
    positions = {clause: position for position, clause in enumerate(shown)}
    return tuple(
        Clause(
            clause.start,
            clause.end,
            _text(sentence, clause.start, clause.end),
            clause.level,
            tuple(
                Predicate(_span(sentence, verb), tuple(_span(sentence, node) for node in arguments))
                for verb, arguments in clause.arguments.items()
            ),
            tuple(positions[subclause] for subclause in clause.subclauses),
        )
        for clause in shown
    )


def _adds_something(clause: clauses.Clause) -> bool:
    """False for the top of a sentence that is one clause."""
    return bool(clause.arguments) or [(inner.start, inner.end) for inner in clause.subclauses] != [
        (clause.start, clause.end)
    ]


def _span(sentence: Sentence, node: int) -> Span:
    start, end = sentence.start[node], sentence.end[node]
    return Span(start, end, _text(sentence, start, end))


def _text(sentence: Sentence, start: int, end: int) -> str:
    return join_words(sentence.text[start:end], sentence.grammar)
