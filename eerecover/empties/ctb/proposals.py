"""Phrases that the parse lacks, proposed where the encoder reads an empty subject or operator that has no place.

A proposed IP, VP or CP goes around whole children of one phrase, so no bracket is crossed. It bears the function tag
``PROPOSED`` while the tagger judges the candidates in it, and it stays only if it then holds an empty element.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Context, Doc
from eerecover.empties.ctb.candidates import PROPOSAL_SCORE, find_candidates
from eerecover.empties.ctb.constraints import legal_place
from eerecover.empties.layout import lay_out
from eerecover.encoder.evidence import Evidence
from eerecover.encoder.trust import looks_sound
from eerecover.parser.spans import Constituent, build_phrases, spans_of
from eerecover.syntax.constructions import MAX_CLIMB, MAX_SISTERS
from eerecover.syntax.grammar_schema import ROLES
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import PROPOSED, parse_label
from eerecover.trees.node import Node, tokens_of

# In log odds, beside the encoder's score of a proposal's words as a phrase.
_MIN_SPAN_SCORE = -6.0
_READY_MADE = 4.0  # the words are a clause or a predicate already
_BEFORE_DE = 4.0  # for a relative clause
_SURE = 2.0  # the log odds from which the summary counts an element that found no place


class _Proposal(NamedTuple):
    """New phrases over some words, outermost first."""

    start: int
    end: int
    categories: tuple[str, ...]
    above: str | None  # the category of the one phrase that they go around, if they go around only one


class ProposalStage:
    """Adds proposed phrases to each doubtful tree that has no empty elements yet, and lays it out again."""

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for doc in docs:
            if (
                doc.evidence is None
                or doc.predictions
                or looks_sound(doc.sentence, doc.evidence, any(doc.keeps_layers))
            ):
                continue
            if proposals := list(_proposals(doc.sentence, doc.evidence)):
                doc.tree = _with_proposals(doc.tree, proposals)
                doc.has_proposals = True
                lay_out(doc, doc.sentence.grammar, doc.sentence.lexicon)


def count_unplaced(doc: Doc) -> int:
    """Return how many elements the encoder is sure of that a recovered tree has no legal place for."""
    evidence, sentence = doc.evidence, doc.sentence
    if evidence is None:
        return 0
    sure = {(role, gap) for role in ROLES for gap in evidence.gaps_over(role, _SURE)}
    sure -= {(prediction.candidate.role, prediction.candidate.gap) for prediction in doc.predictions}
    return len(sure - _legal_places(sentence, evidence)) if sure else 0


def _legal_places(sentence: Sentence, evidence: Evidence) -> set[tuple[str, int]]:
    """Return the role and gap of each candidate that the constraints allow, and of the place they move it to."""
    pairs = ((candidate, legal_place(sentence, candidate)) for candidate in find_candidates(sentence, evidence))
    return {(place.role, gap) for candidate, place in pairs if place for gap in (candidate.gap, place.gap)}


def _proposals(sentence: Sentence, evidence: Evidence) -> Iterator[_Proposal]:
    """Yield the best proposal for each gap that needs one, from left to right. None crosses an earlier one."""
    wanted = {(role, gap) for role in ("subject", "operator") for gap in evidence.gaps_over(role, PROPOSAL_SCORE)}
    wanted = {(role, gap) for role, gap in wanted if gap < len(sentence.words)}
    if wanted:
        wanted -= _legal_places(sentence, evidence)
    open_ends = [len(sentence.words)]
    for gap in sorted({gap for _, gap in wanted}):
        while open_ends[-1] <= gap:
            open_ends.pop()
        options = _options(sentence, evidence, gap, ("operator", gap) in wanted)
        allowed = [(score, option) for score, option in options if option.end <= open_ends[-1]]
        if allowed:
            _, best = max(allowed, key=lambda pair: pair[0])
            open_ends.append(best.end)
            yield best


def _options(sentence: Sentence, evidence: Evidence, gap: int, is_relative: bool) -> Iterator[tuple[float, _Proposal]]:
    """Yield each way to start a new clause or a relative clause at the gap, with its score."""
    groups, label = sentence.groups, sentence.label
    for sisters in _rows_from(sentence, gap):
        end, last = sentence.end[sisters[-1]], label[sisters[-1]]
        is_alone = len(sisters) == 1
        if last in groups.punctuation or last in groups.de or label[sisters[0]] in groups.punctuation:
            continue
        if sentence.any_in(sentence.before(sisters[0], 1), groups.parenthetical):  # an aside ends no clause
            continue
        if is_alone and last in groups.complementiser_phrase:
            continue
        if is_alone and last in groups.clause:
            categories: tuple[str, ...] = ()
        elif last in groups.verb_phrase:
            categories = (min(groups.clause),)
        else:
            categories = (min(groups.clause), min(groups.verb_phrase))
        score = evidence.of_span(gap, end) + (_READY_MADE if len(categories) < 2 else 0)
        if is_relative:
            categories = (min(groups.complementiser_phrase), *categories)
            if end < len(sentence.words) and sentence.tags[end] in groups.de:
                score += _BEFORE_DE
        if categories and score > _MIN_SPAN_SCORE:
            yield score, _Proposal(gap, end, categories, last if is_alone and sentence.children[sisters[0]] else None)


def _rows_from(sentence: Sentence, gap: int) -> Iterator[list[int]]:
    """Yield each row of sisters that starts at the gap and that a new phrase could go around.

    A row of several is not all of a phrase's children, since the phrase itself is tried as a row of one.

    >>> sentence = example("(VP (VV 打算) (VP (VV 种) (NP (NN 树))) (PU 。))")
    >>> [sentence.shape(row) for row in _rows_from(sentence, 1)]
    ['VV', 'VP', 'VP 。']
    """
    node = sentence.leaves[gap]
    for _ in range(MAX_CLIMB):
        parent = sentence.parent[node]
        if node == sentence.root or sentence.start[node] != gap:
            return
        row = [node, *sentence.after(node, MAX_SISTERS)]
        for length in range(1, len(row) + 1):
            is_whole = length == len(sentence.children[parent])
            if not is_whole or (length == 1 and sentence.children[node]):
                yield row[:length]
        node = parent


def _with_proposals(tree: Node, proposals: list[_Proposal]) -> Node:
    """Return the tree with the proposed phrases in it."""
    chains = {(start, end): chain for start, end, chain in spans_of([tree])}
    for start, end, categories, above in proposals:
        chain = chains.get((start, end), ())
        place = next((n for n, label in enumerate(chain) if parse_label(label).category == above), len(chain))
        chains[start, end] = (*chain[:place], *(f"{name}-{PROPOSED}" for name in categories), *chain[place:])
    [with_proposals] = build_phrases(tokens_of(tree), [Constituent(*span, chain) for span, chain in chains.items()])
    return with_proposals
