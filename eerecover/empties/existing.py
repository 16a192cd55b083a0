"""The empty elements that a tree has already, as predictions."""

from bisect import bisect_right
from collections.abc import Iterable

from eerecover.doc import Candidate, Prediction
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site
from eerecover.trees.labels import DROPPED_PRONOUN, OPERATOR, Label, Leaf, parse_label, parse_leaf
from eerecover.trees.node import Node, is_empty, walk


def role_of(wrapper: Label, grammar: Grammar, under_clause: bool = False) -> str:
    """Return the role of an empty element in a tree, by its wrapper's function tag or else its category.

    >>> role_of(parse_label("NP-SBJ"), chinese), role_of(parse_label("PP-LOC"), chinese)
    ('subject', 'adjunct')
    """
    for function in wrapper.functions:
        if function in grammar.role_by_function:
            return grammar.role_by_function[function]
    return grammar.role_by_category.get(wrapper.category, "subject" if under_clause else "object")


def existing_element(sentence: Sentence, site: Site, subtree: Node) -> Prediction:
    """Return the prediction for a wordless subtree of the input. It counts as an untyped ``*pro*`` if it holds one."""
    parent, position = bisect_right(sentence.number, site.parent) - 1, site.position
    if site.parent != sentence.number[parent] and position:  # after the only child of a merged layer
        position = len(sentence.children[parent])
    leaves = [parse_leaf(node.word or "") for node in walk(subtree) if is_empty(node)] or [Leaf("")]
    leaf = next((leaf for leaf in leaves if leaf.type == DROPPED_PRONOUN and leaf.pronoun is None), leaves[0])
    if leaf.type == OPERATOR:
        role = "operator"
    else:
        role = role_of(parse_label(subtree.label), sentence.grammar, sentence.label[parent] in sentence.groups.clause)
    candidate = Candidate(role, parent, position, sentence.gap(parent, position))
    prediction = Prediction(candidate, subtree, leaf.type, 1.0, is_given=True, is_attached=True, pronoun=leaf.pronoun)
    prediction.site = site
    return prediction


class Occupants:
    """Tells which existing element already has a candidate's role, under the same node or in the same gap."""

    def __init__(self, existing: Iterable[Prediction]) -> None:
        self._by_parent: dict[tuple[str, int], Prediction] = {}
        self._by_gap: dict[tuple[str, int], Prediction] = {}
        for prediction in existing:
            candidate = prediction.candidate
            self._by_parent[candidate.role, candidate.parent] = prediction
            self._by_gap[candidate.role, candidate.gap] = prediction

    def of(self, candidate: Candidate) -> Prediction | None:
        """Return the element that leaves no room for one at the candidate, if there is one."""
        sister = None if candidate.case == "conjunct" else self._by_parent.get((candidate.role, candidate.parent))
        return sister or self._by_gap.get((candidate.role, candidate.gap))
