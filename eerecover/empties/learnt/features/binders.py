"""Features of the operator that could bind a trace at a place, and of the path up to it."""

from eerecover.doc import Candidate
from eerecover.empties.learnt.candidates import overt_operator
from eerecover.empties.learnt.features.facts import HIGHER, STEM, PhraseFacts
from eerecover.syntax.constructions import MAX_CLIMB, overt_subject

_MAX_DEPTH = 4  # of a path, as a feature counts it
_MAX_CHILDREN = 5  # of the phrase, that a feature names
_BRIEF = 5  # letters of a state, enough for "wants" or for whether a clause has a subject


def binder_features(facts: PhraseFacts, candidate: Candidate, near: str, right: list[int]) -> list[str]:
    """Return the features of a place as a trace of its binder's operator, or one feature if nothing binds it."""
    sentence, binder, parent = facts.sentence, candidate.binder, candidate.parent
    category = sentence.label[parent]
    if category in sentence.groups.clause:
        state = facts.state(parent)
    elif category in sentence.groups.verb_phrase:
        state = facts.valency(parent)
    else:
        state = near
    if binder is None or binder == parent:
        return [f"free={category} {state}"]
    operator = overt_operator(sentence, binder)
    if operator is None:
        _, governor = facts.governor(binder)
        kind = f"empty {facts.classes(governor)[0]} {sentence.label[sentence.parent[binder]]}"
        word = facts.head(governor)
    else:
        kind = sentence.label[operator]
        word = facts.head(operator)
    path, subjectless = _climb_to(facts, parent, binder)
    context = f"{kind} {subjectless}"
    return [
        # The operator or, if it is empty, the word that its clause modifies.
        f"binder={kind} {category}",
        f"binder word={kind} {word} {category}",
        f"binder word,state={word} {subjectless} {state}",
        # How far down the place is, and what its phrase lacks.
        f"binder,path={context} {' '.join(path)}",
        f"binder,state={context} {state}",
        f"binder,state,depth={context} {state} {min(len(path), _MAX_DEPTH)}",
        # Where the place is in its phrase.
        f"binder,children={kind} {category} {sentence.shape(sentence.children[parent][:_MAX_CHILDREN])} {near}",
        f"binder,role={kind} {category} {not right} {facts.classes(parent)[0]}",
        f"binder,near={context} {near}",
        f"binder,head={context} {facts.head(parent)[:STEM]} {sentence.shape(right[:1])}",
        f"binder,end={context} {category} {not right} {state == HIGHER} {candidate.gap == sentence.end[binder]}",
        f"binder,above={context} {facts.above(parent)} {category}",
        # The rival places under the same binder.
        *[f"{name} {kind} {category} {state[:_BRIEF]}" for name in facts.scope(binder)],
    ]


def _climb_to(facts: PhraseFacts, node: int, binder: int) -> tuple[list[str], str]:
    """Return the labels on the way up to a binder, and the highest clause's finiteness if that lacks its subject."""
    sentence = facts.sentence
    label, groups = sentence.label, sentence.groups
    path = [label[node]]
    subjectless = ""
    for _ in range(MAX_CLIMB):
        node = sentence.parent[node]
        if node == binder:
            break
        if label[node] != path[-1]:
            path.append(label[node])
        if label[node] in groups.clause and label[sentence.head_child[node]] in groups.verb_phrase:
            subjectless = facts.finiteness(node) if overt_subject(sentence, node) is None else ""
    return path, subjectless
