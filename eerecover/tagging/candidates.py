"""Candidate pruning (Kong & Zhou 4.1): the places where the grammar allows an empty element, and how it attaches."""

from collections.abc import Iterator
from typing import NamedTuple

from eerecover.syntax.constructions import find_frame, find_setting, overt_subject
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site
from eerecover.trees.labels import Label


class Candidate(NamedTuple):
    """A place for an empty element of one role, before child ``position`` of ``parent``.

    ``binder`` is the CP whose operator could bind a trace here. A parent takes at most one element of each role, but
    for the subjects of conjoined VPs, which a parser often gives in place of conjoined clauses.
    """

    role: str
    parent: int
    position: int
    gap: int
    binder: int | None = None


def role_of(wrapper: Label, grammar: Grammar, under_clause: bool = False) -> str:
    """The role of an empty element that is already in a tree."""
    for function in wrapper.functions:
        if function in grammar.role_by_function:
            return grammar.role_by_function[function]
    return grammar.role_by_category.get(wrapper.category, "subject" if under_clause else "object")


def find_candidates(sentence: Sentence) -> list[Candidate]:
    """Every candidate of the sentence."""
    label, groups = sentence.label, sentence.groups
    candidates: list[Candidate] = []
    binders: dict[int, int] = {}
    in_clause: set[int] = set()
    for node in range(sentence.root - 1, -1, -1):  # parents first
        category, parent = label[node], sentence.parent[node]
        if category in groups.verb_phrase:
            if parent in binders:
                binders[node] = binders[parent]
            if parent in in_clause:
                in_clause.add(node)
                candidates += _conjunct_subjects(sentence, node, binders.get(node))
            candidates += _objects(sentence, node, binders.get(node))
        elif category in groups.clause:
            if parent in binders:
                binders[node] = binders[parent]
            in_clause.add(node)
            candidates += _in_clause(sentence, node, binders.get(node))
        elif category in groups.complementiser_phrase:
            if _takes_operator(sentence, node):
                binders[node] = node
                candidates.append(Candidate("operator", node, 0, sentence.start[node], node))
        elif category in groups.quantity and _lacks_measure(sentence, node):
            candidates.append(Candidate("measure", node, len(sentence.children[node]), sentence.end[node]))
    return candidates


def attach(sentence: Sentence, candidate: Candidate) -> Site:
    """The candidate's site in the user's tree, with the layer that CTB requires unless the parser kept it."""
    role, parent = candidate.role, candidate.parent
    label, groups, children = sentence.label, sentence.groups, sentence.children[parent]
    if role not in ("operator", "adjunct"):
        return Site(sentence.number[parent], candidate.position)
    if parent in sentence.doubled:
        return Site(sentence.doubled[parent], 0)
    if role == "operator":  # an operator is never a sister of 的
        layer = any(label[child] in groups.relativiser for child in children)
    else:  # an adjunct is a sister of one VP, never of a verb or of conjuncts
        layer = sum(label[child] in groups.verb_phrase for child in children) != 1 or any(
            label[child] in groups.verb or label[child] in groups.passive for child in children
        )
    return Site(sentence.number[parent], 0, layer)


def _takes_operator(sentence: Sentence, phrase: int) -> bool:
    clause = sentence.head_child[phrase]
    if sentence.label[clause] not in sentence.groups.clause | sentence.groups.verb_phrase:
        return False
    setting = find_setting(sentence, clause)
    return setting.top == clause and setting.kind in ("relative", "bare relative", "long passive")


def _in_clause(sentence: Sentence, clause: int, binder: int | None) -> Iterator[Candidate]:
    label, groups, start = sentence.label, sentence.groups, sentence.start
    predicate = sentence.head_child[clause]
    if label[predicate] not in groups.verb_phrase:
        return
    subject = overt_subject(sentence, clause)
    if subject is None or not sentence.has_function(subject, sentence.grammar.functions.subject):
        yield Candidate("subject", clause, sentence.position[predicate], start[predicate], binder)
        if subject is None or not sentence.is_entity(subject):
            # A parser may hang adjuncts from the clause that the treebank puts in the VP, after the subject.
            for sister in sentence.before(predicate, 3):
                if label[sister] not in groups.punctuation:
                    yield Candidate("subject", clause, sentence.position[sister], start[sister], binder)
    if binder is not None and find_setting(sentence, clause).kind in ("relative", "bare relative"):
        yield Candidate("adjunct", predicate, 0, start[predicate], binder)
        if subject is not None:
            yield Candidate("topic", clause, sentence.position[subject], start[subject], binder)


def _conjunct_subjects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    label, groups, children = sentence.label, sentence.groups, sentence.children[phrase]
    first = sentence.head_child[phrase]
    if label[first] not in groups.verb_phrase:
        return
    parted = False
    for child in children[sentence.position[first] + 1 :]:
        if label[child] in groups.punctuation:
            parted = True
        elif label[child] in groups.verb_phrase and parted:
            parted = False
            yield Candidate("subject", phrase, sentence.position[child], sentence.start[child], binder)


def _objects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    label, groups, children = sentence.label, sentence.groups, sentence.children[phrase]
    verb = sentence.head_child[phrase]
    if label[verb] not in groups.verb or label[verb] in groups.objectless:
        return
    position = sentence.position[verb] + 1
    while position < len(children) and label[children[position]] in groups.aspect:
        position += 1
    gap = sentence.end[children[position - 1]]
    if position == len(children) or label[children[position]] not in groups.noun_phrase:
        yield Candidate("object", phrase, position, gap, binder)
        return
    # The verb has an object. It can lack a second only where something has moved away.
    frame = find_frame(sentence, phrase)
    disposal = frame.clause is not None and any(label[n] in groups.disposal for n in sentence.before(frame.clause, 1))
    if frame.marker or disposal or binder is not None:
        yield Candidate("object", phrase, position, gap, binder)
        if "ditransitive" in sentence.grammar.classes.get(sentence.head_word(verb), ()):
            yield Candidate("object", phrase, position + 1, sentence.end[children[position]], binder)


def shared_measure(sentence: Sentence, phrase: int) -> int | None:
    """The measure word of a later conjunct of a quantity, as in 三 至 五 天."""
    label, groups = sentence.label, sentence.groups
    for sister in sentence.after(phrase):
        if label[sister] in groups.quantity and label[sentence.children[sister][-1]] in groups.measure:
            return sentence.children[sister][-1]
    return None


def _lacks_measure(sentence: Sentence, phrase: int) -> bool:
    groups = sentence.groups
    return (
        sentence.label[sentence.parent[phrase]] in groups.quantity
        and not sentence.children[sentence.children[phrase][-1]]
        and shared_measure(sentence, phrase) is not None
    )
