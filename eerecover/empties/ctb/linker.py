"""The decoder's guide to a Chinese sentence: which operators have traces, and which kinds each other role can take."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from eerecover.doc import Candidate, Doc, Prediction
from eerecover.empties.ctb.antecedents import AntecedentRules
from eerecover.empties.ctb.constraints import (
    describes_result,
    follows_only_a_condition,
    is_conjoined_predicate,
    legal_place,
    needs_new_phrase,
    stands_in_new_phrase,
)
from eerecover.empties.decode import choose_traces, overlap
from eerecover.empties.existing import Occupants
from eerecover.empties.inventory import ScoredCandidate
from eerecover.encoder.trust import is_sound_but_for_clauses
from eerecover.learn.linear import LinearModel
from eerecover.syntax.constructions import quotes_its_host
from eerecover.trees.labels import LINKED_TYPES, OPERATOR, TRACE
from eerecover.trees.node import EMPTY_TAG, Node

_UNLIKELY = 0.02
_QUOTATION_TRACE = 0.8  # the least probability of a split quotation's trace, which the encoder speaks against


def kind_name(label: str, leaf_type: str) -> str:
    """Return the class that the kind classifiers learn for a wrapper and a type, such as ``NP-SBJ *pro*``."""
    return f"{label} {leaf_type}"


@lru_cache(maxsize=1024)
def _read_kind(kind: str) -> tuple[Node, str]:
    """Return the subtree and the type that a ``kind_name`` stands for."""
    label, _, leaf_type = kind.partition(" ")
    return Node(label, (Node(EMPTY_TAG, (), leaf_type),)), leaf_type


def _predict(candidate: Candidate, kind: str, score: float) -> Prediction:
    """Return an element of this kind at the candidate."""
    subtree, leaf_type = _read_kind(kind)
    return Prediction(candidate, subtree, leaf_type, score)


class CtbLinker:
    """The ``Linker`` of CTB's inventory."""

    def __init__(self, doc: Doc, kinds: Mapping[str, LinearModel], min_subject_probability: float) -> None:
        self._min_subject_probability = min_subject_probability
        self._sentence = doc.sentence
        self._existing = doc.predictions
        self._occupants = Occupants(doc.predictions)
        self._kinds = kinds
        self._is_own_parse = doc.text is not None
        self._evidence = doc.evidence

    def legal_candidates(self, scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
        sentence = self._sentence
        # Phrases are added in one go, so a tree that has gained some is never read a third time.
        has_gained_phrases = any(stands_in_new_phrase(sentence, element.candidate) for element in self._existing)
        legal = []
        for entry in scored:
            place = legal_place(sentence, entry.candidate)
            if place is None or (has_gained_phrases and needs_new_phrase(sentence, place)):
                continue
            if self._evidence is not None and place.case == "free" and quotes_its_host(sentence, place.parent):
                entry = entry._replace(probability=max(entry.probability, _QUOTATION_TRACE))
            legal.append(entry if place is entry.candidate else entry._replace(candidate=place))
        return legal

    def bind_operators(self, scored: list[ScoredCandidate]) -> list[Prediction]:
        operators = [entry for entry in scored if entry.candidate.role == "operator" and entry.probability > 0.5]
        if not operators:
            return []
        scopes: dict[int | None, list[ScoredCandidate]] = {}
        for entry in scored:
            if self._could_be_trace(entry.candidate):
                scopes.setdefault(entry.candidate.binder, []).append(entry)
        have_traces = {entry.candidate.binder for entry in scored if self._holds_trace(entry.candidate)}
        bound = []
        for candidate, probability, _ in operators:
            traces = [] if candidate.parent in have_traces else self._traces(scopes.get(candidate.parent, []))
            if traces:
                wrapper = self._sentence.grammar.operators[traces[0].candidate.role]
                operator = _predict(candidate, kind_name(wrapper, OPERATOR), probability)
                for trace in traces:
                    trace.coindexed = operator
                    trace.score *= probability
                bound += [operator, *traces]
        return bound

    def _could_be_trace(self, candidate: Candidate) -> bool:
        """Return whether an operator could bind a trace at the candidate."""
        # A subject trace stands before all adjuncts, so never after something that could be the subject.
        if candidate.binder is None or candidate.case in ("operator", "filled"):
            return False
        return candidate.role != "object" or not describes_result(self._sentence, candidate.parent)

    def _holds_trace(self, candidate: Candidate) -> bool:
        """Return whether the tree has a trace in the candidate's place already."""
        occupant = self._occupants.of(candidate)
        return occupant is not None and occupant.type == TRACE

    def _traces(self, scope: list[ScoredCandidate]) -> list[Prediction]:
        """Return the traces for one operator, from the candidates that it could bind."""
        floor = max((entry.probability for entry in scope), default=0.0) * _UNLIKELY
        options = []
        for entry in scope:
            if entry.probability < floor:
                continue
            kinds = [(share, kind) for kind, share in self._kind_shares(entry).items() if kind.endswith(TRACE)]
            if kinds:
                _, likeliest = max(kinds)
                options.append(_predict(entry.candidate, likeliest, entry.probability * sum(s for s, _ in kinds)))
        if not options:
            return []
        options.sort(key=lambda option: -option.score)
        best = options[0]
        # One operator is a WHPP for all its traces, or a WHNP for all.
        is_adjunct = best.candidate.role == "adjunct"
        traces = choose_traces(self._sentence, [o for o in options if (o.candidate.role == "adjunct") == is_adjunct])
        # The operator needs a trace, so the best is weighed only against those that it excludes.
        odds = [option.score / (1.001 - option.score) for option in options if overlap(self._sentence, option, best)]
        best.score = odds[0] / sum(odds) if odds[0] else 0.0
        return traces

    def is_plausible(self, scored: ScoredCandidate) -> bool:
        is_likely_enough = scored.probability > _UNLIKELY or self._is_required(scored.candidate)
        return is_likely_enough and scored.candidate.role != "operator"

    def _is_required(self, candidate: Candidate) -> bool:
        """Return whether the candidate's clause must get a subject, whatever the encoder reads there.

        Our own parser tags each overt subject. In any parse, a clause that opens with 只有 or 如果 is no subject. A
        sound tree is believed where it conjoins clauses, though the encoder would often conjoin their VPs.
        """
        sentence, clause = self._sentence, candidate.parent
        if self._evidence is None or candidate.case not in ("bare", "filled") or sentence.is_proposed(clause):
            return False
        if self._is_own_parse or follows_only_a_condition(sentence, clause):
            return True
        return is_conjoined_predicate(sentence, clause) and self._looks_sound

    @cached_property
    def _looks_sound(self) -> bool:
        return self._evidence is not None and is_sound_but_for_clauses(self._sentence, self._evidence)

    def alternatives(self, rivals: list[ScoredCandidate]) -> list[Prediction]:
        lacks_subject = any(rival.candidate.case == "bare" for rival in rivals)
        lacks_subject = lacks_subject and not self._sentence.is_proposed(rivals[0].candidate.parent)
        is_likely = sum(rival.probability for rival in rivals) > (
            self._min_subject_probability if lacks_subject else 0.5
        )
        if not is_likely and not any(self._is_required(rival.candidate) for rival in rivals):
            return []
        best = max(rivals, key=lambda rival: rival.probability)
        kinds = sorted(self._kind_shares(best).items(), key=lambda item: -item[1])
        if not kinds or self._occupants.of(best.candidate):
            return []
        # A subject may need even its least likely kind, should the others lack an antecedent.
        may_need_all = best.candidate.role == "subject" and kinds[0][0].endswith(LINKED_TYPES)
        min_share = 0.0 if may_need_all else _UNLIKELY / 2
        return [_predict(best.candidate, kind, best.probability * share) for kind, share in kinds if share >= min_share]

    def _kind_shares(self, scored: ScoredCandidate) -> dict[str, float]:
        """Return the probability of each kind, given that the candidate holds an element."""
        classifier = self._kinds.get(scored.candidate.role)
        return classifier.distribution(scored.features) if classifier else {}

    def link(self, bound: list[Prediction], alternatives: list[list[Prediction]]) -> list[Prediction]:
        # An operator is left out with all its traces if the tree has anything in the place of one of them.
        blocked = {element.coindexed or element for element in bound if self._occupants.of(element.candidate)}
        bound = [element for element in bound if (element.coindexed or element) not in blocked]
        return bound + AntecedentRules(self._sentence, [*self._existing, *bound]).choose(alternatives)
