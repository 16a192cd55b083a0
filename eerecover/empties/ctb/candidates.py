"""Candidate pruning (Kong & Zhou 4.1): the places where the grammar allows an empty element, and how it attaches."""

from collections.abc import Iterator

from eerecover.doc import Candidate
from eerecover.encoder.evidence import Evidence
from eerecover.syntax.constructions import (
    AFTER_MARKER,
    MAX_SISTERS,
    RELATIVES,
    Construction,
    Marker,
    find_frame,
    find_setting,
    has_relativiser,
    last_complement,
    overt_subject,
    shared_measure,
    splits_quotation,
)
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site

# A candidate's role is what an element would be there:
#   operator   the *OP* at the start of a relative clause, or of the clause after long 被
#   subject    the subject of a clause
#   object     the object of a verb
#   topic      a relative clause's trace before its subject, as in 屋顶 漏雨 的 房子
#   adjunct    a relative clause's trace of a place, a time, a reason or a manner
#   measure    a measure word shared with a later number, as in 三 至 五 天
# Its case is the situation in which it was found. Each case has a detector of its own, and fills one role.
# Stored models know both by these names.
CASES = {
    "operator": "operator",
    "topic": "topic",
    "adjunct": "adjunct",
    "measure": "measure",
    "bare": "subject",  # before the VP of a clause with no subject
    "filled": "subject",  # the same, after something that may be a subject, or else a topic or a date
    "early": "subject",  # before an adjunct that a parser has hung from the clause
    "conjunct": "subject",  # before a conjoined VP, which a parser often gives in place of a conjoined clause
    "free": "object",  # after a verb, with nothing above it that could have taken its object
    "bound": "object",  # under a CP that may have an operator
    "moved": "object",  # under 被, 把 or 由
}
_MOVING_MARKERS = (Marker.PASSIVE, Marker.AGENT, Marker.DISPOSAL)
_MAX_SKIPPED = 3  # sisters before the VP that an early subject may precede
MAX_TO_COMPLEMENT = 8  # sisters after a verb among which its complement is sought
PROPOSAL_SCORE = -1.0  # the encoder's log odds from which it proposes an element that the grammar would not


def find_candidates(sentence: Sentence, evidence: Evidence | None = None) -> list[Candidate]:
    """Return every candidate of the sentence. A VP with no clause above it gets no subject.

    With ``evidence``, the places that the encoder proposes in the sentence's clauses and VPs are included.

    >>> sentence = example("(NP (CP (IP (VP (VV 腌))) (DEC 的)) (NP (NN 萝卜)))")
    >>> show(sentence, find_candidates(sentence))
    [operator] 腌 的 萝卜
    [bare] 腌 的 萝卜
    [adjunct] 腌 的 萝卜
    腌 [bound] 的 萝卜
    """
    label, groups = sentence.label, sentence.groups
    candidates: list[Candidate] = []
    binders: dict[int, int] = {}  # by node, the phrase whose operator could bind a trace in it
    in_clause: set[int] = set()  # the clauses, and the VPs under them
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
            objects = []
            if head in groups.verb and head not in groups.objectless:
                objects = list(_objects(sentence, node, binders.get(node)))
            if evidence and not objects and head not in groups.verb_phrase:
                objects = _proposed_object(sentence, evidence, node, binders.get(node))
            candidates += objects
        elif category in groups.clause:
            if parent in binders:
                binders[node] = binders[parent]
            if sentence.any_in(sentence.before(node, 1), groups.passive):
                binders[node] = node  # parsers often leave out the CP of long 被
                candidates.append(_candidate(sentence, "operator", node, 0, node))
            in_clause.add(node)
            found = list(_clause_candidates(sentence, node, binders.get(node)))
            candidates += found
            if evidence:
                candidates += _proposed_subjects(sentence, evidence, node, binders.get(node), found)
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
    """Return the candidate's site in the user's tree, with the layer that CTB requires unless the parser kept it.

    >>> sentence = example("(NP (CP (IP (VP (VV 腌))) (DEC 的)) (NP (NN 萝卜)))")
    >>> [(candidate.role, site_of(sentence, candidate).layer) for candidate in find_candidates(sentence)]
    [('operator', 'CP'), ('subject', None), ('adjunct', 'VP'), ('object', None)]
    """
    role, parent, position = candidate.role, candidate.parent, candidate.position
    label, groups, children = sentence.label, sentence.groups, sentence.children[parent]
    if candidate.case == "conjunct":  # a new clause goes around the subject and its VP
        predicate = next(i for i in range(position, len(children)) if label[children[i]] in groups.verb_phrase)
        return Site(sentence.number[parent], position, min(groups.clause), predicate + 1)
    if role not in ("operator", "adjunct"):
        return Site(sentence.number[parent], position)
    if label[parent] in groups.clause:  # after long 被, where the parser gave no CP
        return Site(sentence.doubled.get(parent, sentence.number[parent]), 0, min(groups.complementiser_phrase))
    if parent in sentence.doubled:
        return Site(sentence.doubled[parent], 0)
    if role == "operator":  # an operator is never a sister of 的
        needs_layer = has_relativiser(sentence, parent)
    else:  # an adjunct is a sister of one VP, never of a verb or of conjuncts
        verb_phrases = sum(label[child] in groups.verb_phrase for child in children)
        needs_layer = verb_phrases != 1 or sentence.any_in(children, groups.verb | groups.passive)
    return Site(sentence.number[parent], 0, label[parent] if needs_layer else None)


def _candidate(sentence: Sentence, case: str, parent: int, position: int, binder: int | None) -> Candidate:
    """Return the candidate of this case before child ``position`` of ``parent``."""
    gap = sentence.gap(parent, position)
    # Faster than Candidate(...), which is a function in Python, and a sentence has many candidates.
    return tuple.__new__(Candidate, (CASES[case], parent, position, gap, binder, case))


def _takes_operator(sentence: Sentence, phrase: int) -> bool:
    """Return whether a CP could be a relative clause, with or without 的, or the clause of long 被.

    >>> sentence = example("(VP (LB 被) (CP (IP (NP (NN 浪)) (VP (VV 打翻)))))")
    >>> _takes_operator(sentence, find(sentence, "CP"))
    True
    """
    if has_relativiser(sentence, phrase):
        return True
    clause = sentence.head_child[phrase]
    if sentence.label[clause] not in sentence.groups.clause:
        return False
    setting = find_setting(sentence, clause)
    return setting.top == clause and setting.construction in (Construction.BARE_RELATIVE, Construction.LONG_PASSIVE)


def _clause_candidates(sentence: Sentence, clause: int, binder: int | None) -> Iterator[Candidate]:
    """Yield the places for a clause's subject and, in a relative clause, for the trace of an adjunct or a topic.

    >>> sentence = example("(IP (NP (NT 明天)) (VP (VV 启程)))")
    >>> show(sentence, _clause_candidates(sentence, find(sentence, "IP"), None))
    明天 [filled] 启程
    [early] 明天 启程
    """
    label, groups, position = sentence.label, sentence.groups, sentence.position
    predicate = sentence.head_child[clause]
    if label[predicate] not in groups.verb_phrase:
        return
    subject = overt_subject(sentence, clause)
    if subject is None or not _is_surely_subject(sentence, subject, predicate):
        yield _candidate(sentence, "bare" if subject is None else "filled", clause, position[predicate], binder)
        if subject is None or not sentence.is_entity(subject):
            for sister in sentence.before(predicate, _MAX_SKIPPED):
                if label[sister] not in groups.punctuation:
                    yield _candidate(sentence, "early", clause, position[sister], binder)
    if binder is not None and find_setting(sentence, clause).construction in RELATIVES:
        if subject is not None or sentence.head_tag(predicate) not in groups.objectless:
            yield _candidate(sentence, "adjunct", predicate, 0, binder)
        if subject is not None:
            yield _candidate(sentence, "topic", clause, position[subject], binder)


def _proposed_subjects(
    sentence: Sentence, evidence: Evidence, clause: int, binder: int | None, found: list[Candidate]
) -> Iterator[Candidate]:
    """Yield the other places before a clause's VP at which the encoder reads a subject.

    What looks like the subject may be a topic or a date, unless it is a pronoun or starts a split quotation. A sister
    that opens with a clause keeps the element for that.
    """
    predicate = sentence.head_child[clause]
    if sentence.label[predicate] not in sentence.groups.verb_phrase:
        return
    subject = overt_subject(sentence, clause)
    if subject is not None and sentence.head_word(subject) in sentence.grammar.pronoun_class:
        return
    if subject is not None and any(splits_quotation(sentence, child) for child in sentence.before(predicate)):
        return
    taken = {candidate.position for candidate in found if candidate.role == "subject"}
    for child in [*sentence.before(predicate, MAX_SISTERS), predicate]:
        position = sentence.position[child]
        is_wanted = evidence.of_role("subject", sentence.start[child]) > PROPOSAL_SCORE
        if is_wanted and position not in taken and not _opens_with_clause(sentence, child):
            yield _candidate(sentence, "filled" if child == predicate else "early", clause, position, binder)


def _opens_with_clause(sentence: Sentence, node: int) -> bool:
    """Return whether a clause starts at the node's first word, in the node.

    >>> sentence = example("(NP (CP (IP (VP (VV 腌))) (DEC 的)) (NP (NN 萝卜)))")
    >>> _opens_with_clause(sentence, sentence.root), _opens_with_clause(sentence, find(sentence, "NP", "萝卜"))
    (True, False)
    """
    while sentence.children[node]:
        if sentence.label[node] in sentence.groups.clause:
            return True
        node = sentence.children[node][0]
    return False


def _proposed_object(sentence: Sentence, evidence: Evidence, phrase: int, binder: int | None) -> list[Candidate]:
    """Return the place after a VP's head, if the encoder reads an object there whatever the head's tag and sisters."""
    position = sentence.position[sentence.head_child[phrase]] + 1
    if evidence.of_role("object", sentence.gap(phrase, position)) <= PROPOSAL_SCORE:
        return []
    return [_candidate(sentence, "free" if binder is None else "bound", phrase, position, binder)]


def _is_surely_subject(sentence: Sentence, node: int, predicate: int) -> bool:
    """Return whether a phrase before the VP can only be the subject, and not a topic before an empty one.

    A function tag settles it. Otherwise the phrase must stand next to the VP, asides apart, and be a pronoun, start
    a split quotation, or have a verb that lacks no object.

    >>> sentence = example("(IP (NP (NN 猫)) (VP (VV 吃) (NP (NN 鱼))))")
    >>> _is_surely_subject(sentence, find(sentence, "NP"), find(sentence, "VP"))
    True
    >>> sentence = example("(IP (NP (NN 鱼)) (VP (VV 吃) (AS 了)))")
    >>> _is_surely_subject(sentence, find(sentence, "NP"), find(sentence, "VP"))
    False
    """
    grammar, groups = sentence.grammar, sentence.groups
    if node in sentence.functions and not grammar.functions.lexical.issuperset(sentence.functions[node]):
        return sentence.has_function(node, grammar.functions.subject)
    between = sentence.children[sentence.parent[node]][sentence.position[node] + 1 : sentence.position[predicate]]
    for sister in between:
        if sentence.label[sister] not in groups.parenthetical:
            return False
    if not sentence.is_entity(node):
        return False
    return (
        sentence.head_word(node) in grammar.pronoun_class
        or sentence.head_tag(predicate) in groups.objectless
        or last_complement(sentence, predicate) is not None
        or any(splits_quotation(sentence, aside) for aside in between)
    )


def _conjunct_subjects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    """Yield the places for subjects of VPs after a comma, which may be clauses to which the parser gave no IP.

    >>> sentence = example("(VP (VP (VV 退潮)) (PU ，) (VP (VV 捡) (NP (NN 贝壳))))")
    >>> show(sentence, _conjunct_subjects(sentence, find(sentence, "VP"), None))
    退潮 ， [conjunct] 捡 贝壳
    """
    label, groups = sentence.label, sentence.groups
    after_comma = False
    for position, child in enumerate(sentence.children[phrase]):
        if label[child] in groups.punctuation:
            after_comma = position > 0
        elif after_comma and label[child] in groups.verb_phrase:
            after_comma = False
            yield _candidate(sentence, "conjunct", phrase, position, binder)


def _objects(sentence: Sentence, phrase: int, binder: int | None) -> Iterator[Candidate]:
    """Yield the places for an object of a VP's verb: after its aspect markers, or after the first of two objects.

    >>> sentence = example("(VP (SB 被) (VP (VV 借) (AS 了)))")
    >>> show(sentence, _objects(sentence, find(sentence, "VP", "借 了"), None))
    被 借 了 [moved]
    >>> sentence = example("(VP (VV 告诉) (NP (PN 她)))")
    >>> show(sentence, _objects(sentence, find(sentence, "VP"), None))
    告诉 她 [free]
    """
    label, groups, children = sentence.label, sentence.groups, sentence.children[phrase]
    verb = sentence.head_child[phrase]
    position = sentence.position[verb] + 1
    while position < len(children) and label[children[position]] in groups.aspect:
        position += 1
    frame = find_frame(sentence, phrase)
    moved = frame.marker in _MOVING_MARKERS or (
        frame.clause is not None and find_setting(sentence, frame.clause).construction in AFTER_MARKER
    )
    if moved:
        case = "moved"
    elif binder is None:
        case = "free"
    else:
        case = "bound"
    rest = children[position : position + MAX_TO_COMPLEMENT]
    complements = [node for node in rest if label[node] in groups.complement]
    # A verb with a complement can lack another only where something has moved away, or if it takes two.
    if moved or not complements or (binder is not None and (frame.marker or label[complements[0]] in groups.clause)):
        yield _candidate(sentence, case, phrase, position, binder)
    one_object_follows = len(complements) == 1 and complements[0] == children[position]
    if one_object_follows and sentence.head_word(verb) in sentence.grammar.ditransitives:
        yield _candidate(sentence, case, phrase, position + 1, binder)


def _lacks_measure(sentence: Sentence, phrase: int) -> bool:
    """Return whether a quantity is a bare number, conjoined with a later one that has a measure word.

    >>> sentence = example("(QP (QP (CD 三)) (CC 至) (QP (CD 五) (CLP (M 天))))")
    >>> _lacks_measure(sentence, find(sentence, "QP", "三"))
    True
    """
    return (
        sentence.label[sentence.parent[phrase]] in sentence.groups.quantity
        and not sentence.children[sentence.children[phrase][-1]]
        and shared_measure(sentence, phrase) is not None
    )
