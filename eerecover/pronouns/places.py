"""The places in a parsed sentence where a pronoun could be written.

A subject or an object goes only where the tree has a ``*pro*``, and a possessive only before a noun phrase that has
none. Which of those places a person would fill is for the position network to say.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from eerecover.doc import Candidate, Doc, Prediction
from eerecover.learn.linear import Array, sigmoid
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import DROPPED_PRONOUN
from eerecover.trees.node import EMPTY_TAG, Node

POSSESSIVE = "possessive"
PRONOUN_ROLES = ("object", "subject", POSSESSIVE)  # the position network's columns, in their order within one gap
_MIN_POSSESSIVE_SCORE = 0.1  # a less likely place is not typed at all
_MAX_MODIFIERS = 8  # words before the head of a noun phrase that may take a possessive
_MIN_JUDGED_PLACE = 0.05  # the head of acceptability has met no less likely place
_LEAF = Node(EMPTY_TAG, (), DROPPED_PRONOUN)


def dropped_pronouns(doc: Doc) -> list[Prediction]:
    """Return the sentence's ``*pro*`` elements and its other gaps, from left to right."""
    if doc.is_context:
        return []
    dropped = [prediction for prediction in doc.predictions if prediction.type == DROPPED_PRONOUN]
    dropped.sort(key=lambda prediction: (prediction.candidate.gap, prediction.candidate.role))  # objects first
    return sorted(dropped + doc.other_gaps, key=lambda prediction: prediction.candidate.gap)


def may_be_written(gap: Prediction, doc: Doc) -> bool:
    """Return whether a gap of raw text could reach the user's least score. None is over the root of its place's."""
    if doc.text is None or doc.text.min_score is None:
        return False
    return gap.place_score > _MIN_JUDGED_PLACE and gap.place_score >= doc.text.min_score**2


def pronoun_role(candidate: Candidate) -> str:
    """Return the one of ``PRONOUN_ROLES`` that a pronoun would have in this place."""
    return candidate.role if candidate.role in PRONOUN_ROLES else "subject"


def unplaced_pronoun(candidate: Candidate) -> Prediction:
    """Return a dropped pronoun that is no element of the tree."""
    return Prediction(candidate, _LEAF, DROPPED_PRONOUN, score=1.0)


def add_likely_places(doc: Doc, odds: Array) -> None:
    """Add the likely possessives, and tell each gap how likely a person is to fill it. ``odds`` are by gap and role."""
    scores = sigmoid(odds).tolist()
    column = PRONOUN_ROLES.index(POSSESSIVE)
    likely = (place for place in possessive_places(doc.sentence) if scores[place.gap][column] >= _MIN_POSSESSIVE_SCORE)
    doc.other_gaps = list(map(unplaced_pronoun, likely))
    for prediction in dropped_pronouns(doc):
        candidate = prediction.candidate
        column = PRONOUN_ROLES.index(pronoun_role(candidate))
        prediction.place_score = max(scores[gap][column] for gap in _same_place(doc.sentence, candidate))


def _same_place(sentence: Sentence, candidate: Candidate) -> Iterator[int]:
    """Yield a place's gap and, for a subject, the gap after a date that follows it. A writer may use either."""
    yield candidate.gap
    gap = candidate.gap
    while candidate.role == "subject" and gap < len(sentence.words) and sentence.tags[gap] in sentence.groups.temporal:
        gap += 1
    yield gap


def possessive_places(sentence: Sentence) -> Iterator[Candidate]:
    """Yield the start of each whole noun phrase that names something of a person's, and does not say whose it is.

    >>> tree = "(IP (NP (PN 她) (NN 哥)) (VP (VV 丢) (AS 了) (NP (ADJP (JJ 新)) (NP (NN 钥匙)))))"
    >>> [place.gap for place in possessive_places(example(tree))]
    [4]
    """
    groups, tags = sentence.groups, sentence.tags
    persons = sentence.grammar.persons
    for node, label in enumerate(sentence.label):
        if label not in groups.noun_phrase or sentence.label[sentence.parent[node]] in groups.noun_phrase:
            continue
        start, head = sentence.start[node], sentence.head[node]
        if (
            tags[head] in groups.personal
            or head - start > _MAX_MODIFIERS
            or not persons.is_possessed(sentence.words[head])
        ):
            continue
        if start > 0 and tags[start - 1] in groups.verb and len(sentence.words[start - 1] + sentence.words[start]) == 2:
            continue  # the two are as good as one word: 摇头, 伸手
        follows_owner = start > 0 and tags[start - 1] in groups.noun | groups.pronoun | groups.de
        if not follows_owner and persons.specifiers.isdisjoint(tags[start:head]):
            yield Candidate(POSSESSIVE, node, 0, start)


def marked_gaps(doc: Doc) -> list[int]:
    """Return for each position that the user marked the number of words before it."""
    assert doc.text is not None
    starts = [start - doc.text.start for start, _ in doc.offsets]
    return [bisect_left(starts, mark) for mark in doc.text.marks]


def likeliest_roles(gaps: Sequence[int], odds: Array) -> list[str]:
    """Return a role for each of these sorted gaps. Where a gap recurs, it takes its next likeliest role."""
    roles = []
    for gap, repeats in groupby(gaps):
        count = len(list(repeats))
        best = sorted((-odds[gap]).argsort(kind="stable")[:count].tolist())
        roles += [PRONOUN_ROLES[column] for column in best] + ["subject"] * (count - len(best))
    return roles


def add_marked_places(doc: Doc, roles: Sequence[str]) -> None:
    """Set ``Doc.marked``: for each mark, the tree's ``*pro*`` with this role there, or else a new gap."""
    in_tree = {(p.candidate.gap, pronoun_role(p.candidate)): p for p in dropped_pronouns(doc)}
    for gap, role in zip(marked_gaps(doc), roles, strict=True):
        prediction = in_tree.pop((gap, role), None)
        if prediction is None:
            prediction = unplaced_pronoun(_place_at(doc.sentence, gap, role))
            doc.other_gaps.append(prediction)
        prediction.must_be_overt = True
        doc.marked.append(prediction)


def _place_at(sentence: Sentence, gap: int, role: str) -> Candidate:
    """Return a place in a gap: after the word before it for an object, or else before the largest phrase after it."""
    if gap == len(sentence.words) or (role == "object" and gap > 0):
        node = sentence.leaves[gap - 1]
        return Candidate(role, sentence.parent[node], sentence.position[node] + 1, gap)
    node = sentence.leaves[gap]
    whole = sentence.groups.noun_phrase if role == POSSESSIVE else None
    while sentence.start[parent := sentence.parent[node]] == gap and parent != sentence.root:
        if sentence.label[parent] in sentence.groups.clause or (whole and sentence.label[parent] not in whole):
            break
        node = parent
    if role == POSSESSIVE and sentence.children[node]:
        return Candidate(role, node, 0, gap)
    return Candidate(role, sentence.parent[node], sentence.position[node], gap)
