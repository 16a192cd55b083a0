"""The decoder's guide to a sentence, where the kinds and links of empty elements come from a treebank."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from eerecover.doc import Candidate, Doc, Prediction
from eerecover.empties.decode import choose_traces
from eerecover.empties.existing import Occupants
from eerecover.empties.inventory import ScoredCandidate
from eerecover.empties.learnt.antecedents import AntecedentChoices
from eerecover.empties.learnt.candidates import overt_operator
from eerecover.errors import InputError, ModelError
from eerecover.io.reader import read_tree
from eerecover.learn.linear import BinaryModel, LinearModel
from eerecover.trees.labels import TRACE, parse_label
from eerecover.trees.node import Node, last_leaf, overt_words

_UNLIKELY = 0.01


class Kind(NamedTuple):
    """A wordless subtree without indices, its category, and the type of its last leaf."""

    subtree: Node
    category: str
    type: str


@lru_cache(maxsize=1024)
def read_kind(name: str) -> Kind:
    """Return the kind that a classifier's label stands for.

    >>> read_kind("(NP-SBJ (-NONE- *PRO*))")[1:]
    ('NP', '*PRO*')
    """
    try:
        _, *subtrees = read_tree(f"(ROOT (X x) {name})").children
    except InputError as error:
        raise ModelError(f"{name!r} is no kind of empty element") from error
    if len(subtrees) != 1 or overt_words(subtrees[0]):
        raise ModelError(f"{name!r} is no kind of empty element")
    return Kind(subtrees[0], parse_label(subtrees[0].label).category, last_leaf(subtrees[0]).word or "")


class LearntLinker:
    """The ``Linker`` of a learnt inventory."""

    def __init__(self, doc: Doc, kinds: Mapping[str, LinearModel], ranker: BinaryModel) -> None:
        self._sentence = doc.sentence
        self._existing = doc.predictions
        self._kinds = kinds
        self._ranker = ranker
        self._options: dict[Candidate, list[Prediction]] = {}
        self._beaten: set[Prediction] = set()  # traces that lost to another under the same operator

    def legal_candidates(self, scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
        return [entry for entry in scored if entry.candidate.role != "subject" or self._lacks_subject(entry.candidate)]

    def _lacks_subject(self, candidate: Candidate) -> bool:
        """Return whether the candidate is in a clause that has no phrase tagged as its subject."""
        sentence, phrase = self._sentence, candidate.parent
        return sentence.label[phrase] in sentence.groups.clause and not sentence.has_tagged_subject(phrase)

    def is_plausible(self, scored: ScoredCandidate) -> bool:
        """Under an operator even a poor candidate counts, since the operator must have a trace somewhere."""
        candidate = scored.candidate
        min_probability = _UNLIKELY if candidate.binder is None else _UNLIKELY**2
        return scored.probability > min_probability and candidate.role in self._kinds

    def bind_operators(self, scored: list[ScoredCandidate]) -> list[Prediction]:
        """Return the traces. An empty operator is left to compete for its role, as any other element does."""
        operators: dict[int, list[Prediction]] = {}
        scopes: dict[int, list[Prediction]] = {}
        for entry in filter(self.is_plausible, scored):
            candidate, options = entry.candidate, self._options_at(entry)
            if candidate.role == "operator":
                operators.setdefault(candidate.parent, []).extend(options)
            if candidate.binder is not None and candidate.binder != candidate.parent:
                scopes.setdefault(candidate.binder, []).extend(option for option in options if option.type == TRACE)
        traces = []
        for binder, options in scopes.items():
            operator = self._operator(binder, operators.get(binder, []))
            if operator is None:
                continue
            likely = sorted((option for option in options if option.score > _UNLIKELY), key=lambda o: -o.score)
            for trace in choose_traces(self._sentence, likely):
                trace.coindexed = operator
                traces.append(trace)
            # A clause needs its subject, whichever type it has.
            self._beaten.update(option for option in options if option.candidate.role != "subject")
        return traces

    def _operator(self, phrase: int, options: list[Prediction]) -> Prediction | int | None:
        """Return the phrase's overt operator, such as *who*, or else its probable empty one."""
        overt = overt_operator(self._sentence, phrase)
        if overt is not None:
            return overt
        for option in _likeliest(options):
            if parse_label(option.label).category in self._sentence.grammar.binders:
                return option
        return None

    def _options_at(self, scored: ScoredCandidate) -> list[Prediction]:
        """Return an element for each category and type, with its likeliest function tags; the likeliest first."""
        candidate = scored.candidate
        if candidate not in self._options:
            shares = self._kinds[candidate.role].distribution(scored.features)
            options: dict[tuple[str, str], Prediction] = {}
            for name, share in sorted(shares.items(), key=lambda item: -item[1]):
                kind = read_kind(name)
                if (kind.category, kind.type) not in options:
                    options[kind.category, kind.type] = Prediction(candidate, kind.subtree, kind.type, 0.0)
                options[kind.category, kind.type].score += share * scored.probability
            self._options[candidate] = sorted(options.values(), key=lambda option: -option.score)
        return self._options[candidate]

    def alternatives(self, rivals: list[ScoredCandidate]) -> list[Prediction]:
        options = [option for rival in rivals for option in self._options_at(rival)]
        return _likeliest([option for option in options if option not in self._beaten])

    def link(self, bound: list[Prediction], alternatives: list[list[Prediction]]) -> list[Prediction]:
        new = self._not_in_tree(bound + [options[0] for options in alternatives])
        choices = AntecedentChoices(self._sentence, [*self._existing, *new])
        for element in new:
            if element.coindexed is None:
                element.coindexed, _ = max(choices(element), key=lambda choice: self._ranker.probability(choice[1]))
        return new

    def _not_in_tree(self, chosen: list[Prediction]) -> list[Prediction]:
        """Leave out the elements that the tree has, and the traces of operators that have theirs."""
        if not self._existing:
            return chosen
        occupants = Occupants(self._existing)
        present = {(element.candidate.gap, element.type) for element in self._existing}
        old = {e for e in chosen if occupants.of(e.candidate) or (e.candidate.gap, e.type) in present}
        # An overt operator that has its index has its trace too, if perhaps elsewhere.
        indexed = self._sentence.coindex
        return [e for e in chosen if e not in old and e.coindexed not in old and e.coindexed not in indexed]


def _likeliest(options: list[Prediction]) -> list[Prediction]:
    """Return the likeliest option alone, or none if together they are improbable."""
    if sum(option.score for option in options) <= 0.5:
        return []
    return [max(options, key=lambda option: option.score)]
