"""Candidate pruning (Kong & Zhou 4.1): the places where the grammar allows an empty element, and how it attaches."""

from collections.abc import Iterator

from eerecover.doc import Candidate
from eerecover.syntax.constructions import (
    AFTER_MARKER,
    RELATIVES,
    Construction,
    Marker,
    find_frame,
    find_setting,
    has_relativiser,
    last_complement,
    overt_subject,
    shared_measure,
)
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site

# Each case has a detector of its own, and fills one role.
CASES = {
    "operator": "operator",
    "topic": "topic",
    "adjunct": "adjunct",
    "measure": "measure",
    "bare": "subject",  # before the VP of a clause with no subject
    "filled": "subject",  # the same, after something that may be a subject, or else a topic or a date
    "early": "subject",  # before an adjunct that a parser has hung from the clause
    "conjunct": "subject",  # before a conjoined VP, which a parser often gives in place of a conjoined clause
    "free": "object",
    "bound": "object",  # under a CP that may have an operator
    "moved": "object",  # under 被, 把 or 由
}


def find_candidates(sentence: Sentence) -> list[Candidate]:
    """Every candidate of the sentence. A VP with no clause above it gets no subject."""
    label, groups = sentence.label, sentence.groups
    candidates: list[Candidate] = []
    binders: dict[int, int] = {}
    in_clause: set[int] = set()
    hosts = groups.verb_phrase | groups.clause | groups.complementiser_phrase | groups.quantity
    for node in range(sentence.root - 1, -1, -1):  # parents first
        category = label[node]
        if category not in hosts:
            continue
        parent = sentence.parent[node]
        if category in groups.verb_phrase:
            if parent in binders:
                binders[node] = binders[parent]
            head = label[sentence.head_child[node]]
            if parent in in_clause:
                in_clause.add(node)
                if head in groups.verb_phrase and len(sentence.children[node]) > 2:
                    candidates += _conjunct_subjects(sentence, node, binders.get(node))
            if head in groups.verb and head not in groups.objectless:
                candidates += _objects(sentence, node, binders.get(node))
        elif category in groups.clause:
            if parent in binders:
                binders[node] = binders[parent]
            if sentence.any_in(sentence.before(node, 1), groups.passive):
                binders[node] = node  # parsers often leave out the CP of long 被
                candidates.append(_candidate(sentence, "operator", node, 0, node))
            in_clause.add(node)
            candidates += _in_clause(sentence, node, binders.get(node))
        elif category in groups.complementiser_phrase:
            if binders.get(parent) == parent and not has_relativiser(sentence, node):
                binders[node] = parent
            elif _takes_operator(sentence, node):
                binders[node] = node
                candidates.append(_candidate(sentence, "operator", node, 0, node))
        elif category in groups.quantity and _lacks_measure(sentence, node):
            candidates.append(_candidate(sentence, "measure", node, len(sentence.children[node]), None))
    return candidates


def site_of(sentence: Sentence, candidate: Candidate) -> Site:
    """The candidate's site in the user's tree, with the layer that CTB requires unless the parser kept it."""
    role, parent = candidate.role, candidate.parent
    label, groups, children = sentence.label, sentence.groups, sentence.children[parent]
    if candidate.case == "conjunct":
        end = next(p for p in range(candidate.position, len(children)) if label[children[p]] in groups.verb_phrase) + 1
        return Site(sentence.number[parent], candidate.position, min(groups.clause), end)
    if role not in ("operator", "adjunct"):
        return Site(sentence.number[parent], candidate.position)
    if label[parent] in groups.clause:
        return Site(sentence.doubled.get(parent, sentence.number[parent]), 0, min(groups.complementiser_phrase))
    if parent in sentence.doubled:
        return Site(sentence.doubled[parent], 0)
    if role == "operator":  # an operator is never a sister of 的
        layer = has_relativiser(sentence, parent)
    else:  # an adjunct is a sister of one VP, never of a verb or of conjuncts
        layer = sum(label[child] in groups.verb_phrase for child in children) != 1 or any(
            label[child] in groups.verb or label[child] in groups.passive for child in children
        )
    return Site(sentence.number[parent], 0, label[parent] if layer else None)


def _candidate(sentence: Sentence, case: str, parent: int, position: int, binder: int | None) -> Candidate:
    gap = sentence.gap(parent, position)
    return tuple.__new__(Candidate, (CASES[case], parent, position, gap, binder, case))


def _takes_operator(sentence: Sentence, phrase: int) -> bool:
    if has_relativiser(sentence, phrase):
        return True
    clause = sentence.head_child[phrase]
    if sentence.label[clause] not in sentence.groups.clause:
        return False
    setting = find_setting(sentence, clause)
    return setting.top == clause and setting.construction in (Construction.BARE_RELATIVE, Construction.LONG_PASSIVE)


def _in_clause(sentence: Sentence, clause: int, binder: int | None) -> Iterator[Candidate]:
    label, groups, position = sentence.label, sentence.groups, sentence.position
    predicate = sentence.head_child[clause]
    if label[predicate] not in groups.verb_phrase:
        return
    subject = overt_subject(sentence, clause)
    if subject is None or not _is_surely_subject(sentence, subject, predicate):
        yield _candidate(sentence, "bare" if subject is None else "filled", clause, position[predicate], binder)
        if subject is None or not sentence.is_entity(subject):
            for sister in sentence.before(predicate, 3):
                if label[sister] not in groups.punctuation:
                    yield _candidate(sentence, "early", clause, position[sister], binder)
    if binder is not None and find_setting(sentence, clause).construction in RELATIVES:
        if subject is not None or sentence.head_tag(predicate) not in groups.objectless:
            yield _candidate(sentence, "adjunct", predicate, 0, binder)
        if subject is not None:
            yield _candidate(sentence, "topic", clause, position[subject], binder)


def _is_surely_subject(sentence: Sentence, node: int, predicate: int) -> bool:
    """Tagged as one, or else before the VP, asides apart, and no topic: a pronoun, or the verb lacks no object."""
    if node in sentence.functions and not sentence.grammar.functions.lexical.issuperset(sentence.functions[node]):
        return sentence.has_function(node, sentence.grammar.functions.subject)
    between = sentence.children[sentence.parent[node]][sentence.position[node] + 1 : sentence.position[predicate]]
    return (
        all(sentence.label[sister] in sentence.groups.parenthetical for sister in between)
        and sentence.is_entity(node)
        and (
            sentence.head_word(node) in sentence.grammar.pronoun_class
            or sentence.head_tag(predicate) in sentence.groups.objectless
            or last_complement(sentence, predicate) is not None
        )
    )


def _conjunct_subjects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    """Subjects of VPs after a comma, which may be clauses to which the parser gave no IP."""
    label, groups = sentence.label, sentence.groups
    parted = False
    for position, child in enumerate(sentence.children[phrase]):
        if label[child] in groups.punctuation:
            parted = position > 0
        elif parted and label[child] in groups.verb_phrase:
            parted = False
            yield _candidate(sentence, "conjunct", phrase, position, binder)


def _objects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    label, groups, children = sentence.label, sentence.groups, sentence.children[phrase]
    verb = sentence.head_child[phrase]
    position = sentence.position[verb] + 1
    while position < len(children) and label[children[position]] in groups.aspect:
        position += 1
    frame = find_frame(sentence, phrase)
    moved = frame.marker in (Marker.PASSIVE, Marker.AGENT, Marker.DISPOSAL) or (
        frame.clause is not None and find_setting(sentence, frame.clause).construction in AFTER_MARKER
    )
    case = "moved" if moved else "free" if binder is None else "bound"
    # A verb with a complement can lack another only where something has moved away, or if it takes two.
    complements = [node for node in children[position : position + 8] if label[node] in groups.complement]
    if moved or not complements or (binder is not None and (frame.marker or label[complements[0]] in groups.clause)):
        yield _candidate(sentence, case, phrase, position, binder)
    if (
        complements == children[position : position + 1] != []
        and sentence.head_word(verb) in sentence.grammar.ditransitives
    ):
        yield _candidate(sentence, case, phrase, position + 1, binder)


def _lacks_measure(sentence: Sentence, phrase: int) -> bool:
    return (
        sentence.label[sentence.parent[phrase]] in sentence.groups.quantity
        and not sentence.children[sentence.children[phrase][-1]]
        and shared_measure(sentence, phrase) is not None
    )
