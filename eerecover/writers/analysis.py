"""The public account of a recovered tree, made from its ``Doc``."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from eerecover.doc import Doc, Prediction
from eerecover.io.convert import to_node
from eerecover.parser.mending import Bracket
from eerecover.records import Antecedent, Clause, Comma, Empty, Predicate, Span, Speaker
from eerecover.syntax.clause_hierarchy import ClauseNode
from eerecover.syntax.language import join_words
from eerecover.syntax.sentence import Sentence
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import DROPPED_PRONOUN
from eerecover.trees.node import Node
from eerecover.writers.forest import as_forest
from eerecover.writers.text_drawing import draw_as_text
from eerecover.writers.viewer.drawing import Picture, Shade, draw
from eerecover.writers.viewer.layout import Note

TreeT = TypeVar("TreeT")
_LONGEST_REFERENT = 8  # characters that a drawing shows


@dataclass(frozen=True)
class Analysis(Generic[TreeT]):
    """The recovered tree, in the class that was given, and the decisions behind it. Clauses are innermost first."""

    tree: TreeT
    words: tuple[str, ...]
    commas: tuple[Comma, ...]
    clauses: tuple[Clause, ...]
    empties: tuple[Empty, ...]
    index: int = field(default=0, kw_only=True, compare=False)  # of its sentence in the document

    def pretty(self) -> str:
        """Return the tree drawn as text, for printing in a terminal. A very large tree is written in brackets."""
        return draw_as_text(to_node(self.tree))

    def svg(self) -> str:
        """Return the tree as a standalone SVG."""
        # The tree as it was before any pronoun became a word. It is no field, so ``asdict`` and ``==`` ignore it.
        tree, scores = vars(self).get("_drawn") or (to_node(self.tree), [None] * len(self.empties))
        return picture_of(tree, self.empties, self.clauses, scores).svg

    def forest(self) -> str:
        """Return the tree for LaTeX's ``forest`` package."""
        return as_forest(to_node(self.tree))

    def _repr_html_(self) -> str:
        """Return the picture that a notebook shows."""
        picture = self.svg().replace("<svg ", "<svg style='max-width:none' ", 1)
        return f"<div lang='zh' style='overflow-x:auto'>{picture}</div>"


@dataclass(frozen=True)
class ParsedSentence(Analysis[str]):
    """The analysis of a sentence of raw text, with its line, from 1, and each word's start and end in that line."""

    line: int
    offsets: tuple[tuple[int, int], ...]


def analysis_of(tree: TreeT, doc: Doc) -> Analysis[TreeT]:
    """Return the account of a recovered ``doc``, whose tree the user gets as ``tree``."""
    analysis = Analysis(tree, doc.words, commas_of(doc), clauses_of(doc), empties_of(doc), index=doc.number)
    vars(analysis)["_drawn"] = doc.tree, pronoun_scores_of(doc)
    return analysis


def with_tree(analysis: Analysis[Any], tree: TreeT) -> Analysis[TreeT]:
    """Return the same account, with its tree in another class."""
    changed = replace(analysis, tree=tree)
    vars(changed)["_drawn"] = vars(analysis)["_drawn"]
    return changed


def parsed_sentence_of(tree: str, doc: Doc, line: int) -> ParsedSentence:
    """Return the account of a ``doc`` that came as raw text."""
    parsed = ParsedSentence(
        tree, doc.words, commas_of(doc), clauses_of(doc), empties_of(doc), line, tuple(doc.offsets), index=doc.number
    )
    vars(parsed)["_drawn"] = doc.tree, pronoun_scores_of(doc)
    return parsed


def picture_of(
    tree: Node,
    empties: Sequence[Empty],
    clauses: Sequence[Clause],
    pronoun_scores: Sequence[float | None],
    changed: Sequence[Bracket] = (),
) -> Picture:
    """Return the tree's picture. Under each empty element stand its score, its pronoun, and what that refers to."""
    notes = [Note(_note_lines(empty, score)) for empty, score in zip(empties, pronoun_scores, strict=True)]
    return draw(tree, notes, [Shade(clause.start, clause.end, clause.level) for clause in clauses], changed)


def _note_lines(empty: Empty, pronoun_score: float | None) -> tuple[str, ...]:
    """Return the lines that stand under an empty element in a picture."""
    lines = [f"{empty.score:.2f}"]
    if empty.pronoun:
        lines.append(empty.pronoun if pronoun_score is None else f"{empty.pronoun} {pronoun_score:.2f}")
    if empty.type == DROPPED_PRONOUN and empty.antecedent:
        text = empty.antecedent.speaker if isinstance(empty.antecedent, Speaker) else empty.antecedent.text
        if len(text) > _LONGEST_REFERENT:
            text = "…" + text[1 - _LONGEST_REFERENT :]
        if text:
            lines.append(f"= {text}")
    return tuple(lines)


def _prediction_of_each_leaf(doc: Doc) -> list[Prediction]:
    """Return each prediction once for each of the leaves that it put into the tree."""
    return [prediction for prediction in doc.predictions for _ in prediction.types]


def pronoun_scores_of(doc: Doc) -> list[float | None]:
    """Return the probability of each empty leaf's pronoun, or None where the model chose none."""
    return [prediction.pronoun_score for prediction in _prediction_of_each_leaf(doc)]


def empties_of(doc: Doc) -> tuple[Empty, ...]:
    """Return a record of each empty leaf of the recovered tree, from left to right."""
    empties = []
    for found, prediction in zip(list_empties(doc.tree), _prediction_of_each_leaf(doc), strict=True):
        antecedent = prediction.referent if found.leaf.type == DROPPED_PRONOUN else None
        if found.antecedent:
            antecedent = Antecedent(doc.number, *found.antecedent, _text(doc.sentence, *found.antecedent))
        label = str(found.wrapper._replace(coindex=None))
        score = round(prediction.score, 4)
        empties.append(Empty(found.gap, found.leaf.type, label, score, found.leaf.pronoun, antecedent))
    return tuple(empties)


def commas_of(doc: Doc) -> tuple[Comma, ...]:
    """Return a record of the decision on each comma."""
    return tuple(Comma(position, score > 0.5, round(score, 4)) for position, score in doc.commas.items())


def clauses_of(doc: Doc) -> tuple[Clause, ...]:
    """Return a record of each clause, innermost first."""
    if not doc.words:
        return ()
    sentence = doc.sentence
    shown = sorted(
        filter(_adds_something, doc.clauses.innermost_first), key=lambda clause: (clause.level, clause.start)
    )
    positions = {clause: position for position, clause in enumerate(shown)}
    return tuple(
        Clause(
            start=clause.start,
            end=clause.end,
            text=_text(sentence, clause.start, clause.end),
            level=clause.level,
            predicates=_predicates(sentence, clause),
            subclauses=tuple(positions[subclause] for subclause in clause.subclauses),
        )
        for clause in shown
    )


def _predicates(sentence: Sentence, clause: ClauseNode) -> tuple[Predicate, ...]:
    """Return a record of each of the clause's verbs, with its arguments."""
    return tuple(
        Predicate(_span(sentence, verb), tuple(_span(sentence, node) for node in arguments))
        for verb, arguments in clause.arguments.items()
    )


def _adds_something(clause: ClauseNode) -> bool:
    """Return False for the top of a sentence that is one clause, which would only repeat that clause."""
    inner_spans = [(inner.start, inner.end) for inner in clause.subclauses]
    return bool(clause.arguments) or inner_spans != [(clause.start, clause.end)]


def _span(sentence: Sentence, node: int) -> Span:
    start, end = sentence.start[node], sentence.end[node]
    return Span(start, end, _text(sentence, start, end))


def _text(sentence: Sentence, start: int, end: int) -> str:
    return join_words(sentence.text[start:end], sentence.grammar)
