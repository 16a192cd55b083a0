"""The construction that a verb or a clause stands in.

Nodes and words are given by their numbers in a ``Sentence``.
"""

from enum import StrEnum
from typing import NamedTuple

from eerecover.syntax.sentence import ROOT, Sentence

# These bounds keep the work linear in very deep or very wide trees. Stored models were trained with them.
MAX_CLIMB = 12  # phrases that a search upwards passes
MAX_SISTERS = 12  # sisters that a long search sideways passes
_MAX_TO_NEXT_CONJUNCT = 3  # sisters: a comma, a conjunction and the conjunct
_MAX_SHARED_TOPICS = 3  # first children of a coordination that could be the topic of all its clauses
_SAYING = "saying"  # the grammar's class of verbs that take a quotation


class Marker(StrEnum):
    """A word before a verb which shows that its object has moved. Features spell it by its value."""

    NONE = ""
    PASSIVE = "passive"  # 被
    AGENT = "agent"  # 由
    DISPOSAL = "disposal"  # 把
    OBJECT_GAP = "gap"  # 所


class Construction(StrEnum):
    """Where a clause stands. Features spell it by its value, so stored models depend on those."""

    RELATIVE = "relative"  # before 的
    BARE_RELATIVE = "bare relative"  # before a noun, with no 的
    LONG_PASSIVE = "long passive"  # in a CP after 被
    PASSIVE = "passive"  # straight after 被
    DISPOSAL = "disposal"  # after 把
    SUBORDINATE = "subordinate"  # after a word such as 如果
    SUBJECT = "subject"  # just before the VP of a higher clause
    ADVERBIAL = "adverbial"  # earlier in a higher clause
    IN_VERB_PHRASE = "VP:"  # after a verb, or an adjunct before one
    IN_OTHER_PHRASE = ""  # under the root, a PP, an LCP and so on
    TOO_DEEP = "deep"  # under more than MAX_CLIMB clauses


RELATIVES = (Construction.RELATIVE, Construction.BARE_RELATIVE)
# In the clause after 把 or 被, a verb's object may have moved away.
AFTER_MARKER = (Construction.DISPOSAL, Construction.PASSIVE, Construction.LONG_PASSIVE)


class Frame(NamedTuple):
    """What lies between a verb phrase and its clause. Nodes are None where there is no such thing."""

    clause: int | None
    marker: Marker
    fronted: int | None  # a nominal inside the VP, before the verb
    previous: int | None  # the conjuncts on each side
    following: int | None


class Setting(NamedTuple):
    """Where a clause stands, seen from the top of its coordination."""

    construction: Construction
    top: int  # the clause itself, or the highest coordination or CP that it stands for
    governor: int | None  # the word that takes the clause, or that the clause modifies
    detail: str = ""  # what features add to the construction's name

    @property
    def name(self) -> str:
        """The name that features use, such as ``VP:VV+object`` for the clause after a verb and its object."""
        return self.construction + self.detail


def find_frame(sentence: Sentence, phrase: int) -> Frame:
    """Return what lies between a verb phrase and its clause.

    >>> sentence = example("(IP (NP (NN 篱笆)) (VP (SB 被) (VP (VV 推倒))))")
    >>> frame = find_frame(sentence, find(sentence, "VP", "推倒"))
    >>> frame.marker.name, words_of(sentence, frame.clause)
    ('PASSIVE', '篱笆 被 推倒')
    """
    frame: Frame | None = sentence.frames.get(phrase)
    if frame is None:
        frame = sentence.frames[phrase] = _build_frame(sentence, phrase)
    return frame


def _build_frame(sentence: Sentence, phrase: int) -> Frame:
    """Climb through the VPs above a verb phrase, keeping the nearest marker, nominal and conjuncts.

    >>> sentence = example("(VP (VP (VV 洗)) (CC 并) (VP (VV 晾) (NP (NN 床单))))")
    >>> words_of(sentence, _build_frame(sentence, find(sentence, "VP", "洗")).following)
    '晾 床单'
    """
    label, groups, grammar = sentence.label, sentence.groups, sentence.grammar
    marker = Marker.NONE
    fronted = previous = following = None
    node = phrase
    while label[sentence.parent[node]] in groups.verb_phrase:
        for sister in reversed(sentence.before(node)):
            category = label[sister]
            if category in groups.verb_phrase:
                if previous is None:
                    previous = sister
                break
            if category in groups.passive:
                marker = marker or Marker.PASSIVE
            elif category in groups.disposal:
                marker = marker or Marker.DISPOSAL
            elif category in groups.prepositional_phrase:
                if sentence.head_word(sister) in grammar.agent_prepositions:
                    marker = marker or Marker.AGENT
            elif sentence.is_entity(sister):
                if fronted is None:
                    fronted = sister
            elif sentence.head_word(sister) in grammar.object_gap_particles:
                marker = marker or Marker.OBJECT_GAP
        if following is None:
            for sister in sentence.after(node, _MAX_TO_NEXT_CONJUNCT):
                if label[sister] in groups.verb_phrase:
                    following = sister
                    break
        node = sentence.parent[node]
    above = sentence.parent[node]
    clause = above if label[above] in groups.clause else None
    return Frame(clause, marker, fronted, previous, following)


def find_setting(sentence: Sentence, clause: int) -> Setting:
    """Return the construction around a clause.

    >>> sentence = example("(VP (VV 劝) (NP (NN 邻居)) (IP (VP (VV 戒烟))))")
    >>> setting = find_setting(sentence, find(sentence, "IP"))
    >>> setting.name, sentence.words[setting.governor]
    ('VP:VV+object', '劝')
    """
    setting: Setting | None = sentence.settings.get(clause)
    if setting is None:
        setting = sentence.settings[clause] = _build_setting(sentence, clause)
    return setting


def _build_setting(sentence: Sentence, clause: int) -> Setting:
    """Climb through coordinations of clauses to the first phrase that gives the clause a function.

    >>> sentence = example("(LCP (IP (IP (VP (VV 熄灯))) (CC 并) (IP (VP (VV 锁门)))) (LC 后))")
    >>> setting = _build_setting(sentence, find(sentence, "IP", "锁门"))
    >>> setting.name, words_of(sentence, setting.top)
    ('LCP', '熄灯 并 锁门')
    """
    label, groups = sentence.label, sentence.groups
    node = clause
    for _ in range(MAX_CLIMB):
        parent = sentence.parent[node]
        category = label[parent]
        if category in groups.complementiser_phrase:
            setting = _under_complementiser(sentence, node, parent)
            if setting is not None:
                return setting
        elif category in groups.verb_phrase:
            return _under_verb_phrase(sentence, node)
        elif category not in groups.clause:
            governor = None if category == ROOT or sentence.head_child[parent] == node else sentence.head[parent]
            return Setting(Construction.IN_OTHER_PHRASE, node, governor, category)
        elif label[sentence.head_child[parent]] in groups.verb_phrase:
            return _under_clause(sentence, node, parent)
        node = parent
    return Setting(Construction.TOO_DEEP, node, None)


def _under_clause(sentence: Sentence, node: int, higher_clause: int) -> Setting:
    """Return the setting of a clause in a higher one: its subject if the VP comes next, a comma aside.

    >>> sentence = example("(IP (IP (VP (VV 爬山))) (PU ，) (VP (VA 累)))")
    >>> _under_clause(sentence, find(sentence, "IP", "爬山"), find(sentence, "IP")).name
    'subject,'
    """
    label, groups = sentence.label, sentence.groups
    following = sentence.after(node, 2)
    detail = ""
    if following and label[following[0]] in groups.punctuation:
        following = following[1:]
        detail = ","
    if following and label[following[0]] in groups.verb_phrase:
        return Setting(Construction.SUBJECT, node, sentence.head[higher_clause], detail)
    return Setting(Construction.ADVERBIAL, node, sentence.head[higher_clause], detail)


def _under_complementiser(sentence: Sentence, node: int, phrase: int) -> Setting | None:
    """Return the setting of a clause under a CP, or None if the CP only adds a final particle.

    >>> sentence = example("(CP (ADVP (CS 如果)) (IP (VP (VV 涨潮))))")
    >>> _under_complementiser(sentence, find(sentence, "IP"), find(sentence, "CP")).name
    'subordinate'
    """
    label, groups = sentence.label, sentence.groups
    first = sentence.children[phrase][0]
    if has_relativiser(sentence, phrase):
        return Setting(Construction.RELATIVE, node, modified_noun(sentence, phrase))
    if label[sentence.parent[phrase]] in groups.noun_phrase or sentence.is_proposed(phrase):
        return Setting(Construction.BARE_RELATIVE, node, modified_noun(sentence, phrase))
    if sentence.any_in(sentence.before(phrase, 2), groups.passive):
        return Setting(Construction.LONG_PASSIVE, node, None)
    if first != node and sentence.head_tag(first) in groups.subordinator:
        return Setting(Construction.SUBORDINATE, node, sentence.head[first])
    return None


def _under_verb_phrase(sentence: Sentence, node: int) -> Setting:
    """Return the setting of a clause under a VP, from the nearest verb, 把 or 被 before it.

    >>> sentence = example("(VP (BA 把) (IP (NP (NN 炉子)) (VP (VV 点燃))))")
    >>> _under_verb_phrase(sentence, find(sentence, "IP")).name
    'disposal'
    """
    label, groups = sentence.label, sentence.groups
    between = ""
    for sister in reversed(sentence.before(node)):
        category = label[sister]
        if category in groups.passive:
            return Setting(Construction.PASSIVE, node, sentence.head[sister])
        if category in groups.disposal:
            return Setting(Construction.DISPOSAL, node, sentence.head[sister])
        if category in groups.verb:
            return Setting(Construction.IN_VERB_PHRASE, node, sentence.head[sister], category + between)
        if category in groups.nominal:
            between = "+object"
        elif category in groups.resultative:
            between = "+result"
        elif category in groups.punctuation and not between:
            between = "+mark"
    return Setting(Construction.IN_VERB_PHRASE, node, None, "adjunct")


def modified_noun(sentence: Sentence, modifier: int) -> int | None:
    """Return the head word of the noun phrase that a clause modifies, or None for a headless relative.

    >>> sentence = example("(NP (CP (IP (VP (VV 漏水))) (DEC 的)) (NP (NN 木桶)))")
    >>> sentence.words[modified_noun(sentence, find(sentence, "CP"))]
    '木桶'
    """
    groups = sentence.groups
    while sentence.label[sentence.parent[modifier]] in groups.complementiser_phrase:
        modifier = sentence.parent[modifier]
    phrase = sentence.parent[modifier]
    if sentence.label[phrase] not in groups.noun_phrase or sentence.head[phrase] < sentence.end[modifier]:
        return None
    return sentence.head[phrase]


def overt_subject(sentence: Sentence, clause: int) -> int | None:
    """Return the child of a clause that is its subject, or None.

    >>> sentence = example("(IP (NP (NN 渔船)) (NP (NT 明天)) (VP (VV 返航)))")
    >>> words_of(sentence, overt_subject(sentence, find(sentence, "IP")))
    '渔船'
    """
    if clause not in sentence.subjects:
        sentence.subjects[clause] = _find_subject(sentence, clause)
    return sentence.subjects[clause]


def _find_subject(sentence: Sentence, clause: int) -> int | None:
    """Return the child that is tagged as the subject, or else the nominal nearest to the VP.

    >>> sentence = example("(IP (NP-SBJ (PN 他们)) (NP-ADV (NN 个个)) (VP (VA 结实)))")
    >>> words_of(sentence, _find_subject(sentence, find(sentence, "IP")))
    '他们'
    """
    label, groups = sentence.label, sentence.groups
    predicate = sentence.head_child[clause]
    if label[predicate] not in groups.verb_phrase:
        return None
    sisters = sentence.before(predicate, MAX_SISTERS)[::-1]
    if sentence.functions:
        for sister in sisters:
            if sentence.has_function(sister, sentence.grammar.functions.subject):
                return sister
    for sister in sisters:
        if sentence.is_entity(sister):
            return sister
    # A clause, a place or a date is the subject only when nothing parts it from the VP.
    if sisters and label[sisters[0]] in groups.argument and label[sisters[0]] not in groups.prepositional_phrase:
        return sisters[0]
    return None


def fronted_topic(sentence: Sentence, clause: int, subject_is_empty: bool = False) -> int | None:
    """Return a nominal or a quotation before the subject of the clause, or of the coordination that it is in.

    >>> sentence = example("(IP (NP (NN 香菜)) (NP (PN 我)) (VP (VV 喜欢)))")
    >>> words_of(sentence, fronted_topic(sentence, find(sentence, "IP")))
    '香菜'
    """
    label, groups = sentence.label, sentence.groups
    subject = None if subject_is_empty else overt_subject(sentence, clause)
    sisters = sentence.before(sentence.head_child[clause] if subject is None else subject)
    above = sentence.parent[clause]
    if label[above] in groups.clause and label[sentence.head_child[above]] not in groups.verb_phrase:
        opening = sentence.children[above][:_MAX_SHARED_TOPICS]
        shared_topics = [node for node in opening if node < clause and sentence.is_entity(node)]
        sisters = shared_topics + sisters
    for sister in sisters:
        if sentence.has_function(sister, sentence.grammar.functions.topic):
            return sister
    for sister in reversed(sisters):
        if sentence.is_entity(sister):
            return sister
    quotations = groups.clause | groups.complementiser_phrase
    return next((sister for sister in reversed(sisters) if label[sister] in quotations), None)


def last_complement(sentence: Sentence, phrase: int) -> int | None:
    """Return the object or the clause of the last verb of a verb phrase, or None.

    >>> sentence = example("(VP (VP (VV 和) (NP (NN 面))) (VP (VV 包) (NP (NN 饺子))))")
    >>> words_of(sentence, last_complement(sentence, find(sentence, "VP")))
    '饺子'
    """
    label, groups = sentence.label, sentence.groups
    while label[sentence.children[phrase][-1]] in groups.verb_phrase:
        phrase = sentence.children[phrase][-1]
    verb = sentence.head_child[phrase]
    if label[verb] not in groups.verb:
        return None
    for node in sentence.after(verb):
        if label[node] in groups.nominal or label[node] in groups.clause:
            return node
    return None


def has_relativiser(sentence: Sentence, phrase: int) -> bool:
    """Return whether a CP ends in 的, closing quotes aside.

    >>> sentence = example("(CP (PU “) (IP (VP (VV 发光))) (DEC 的) (PU ”))")
    >>> has_relativiser(sentence, find(sentence, "CP"))
    True
    """
    return sentence.any_in(sentence.children[phrase][-2:], sentence.groups.relativiser)


def shared_measure(sentence: Sentence, phrase: int) -> int | None:
    """Return the measure word of a later conjunct of a quantity, or None.

    >>> sentence = example("(QP (QP (CD 三)) (CC 至) (QP (CD 五) (CLP (M 天))))")
    >>> words_of(sentence, shared_measure(sentence, find(sentence, "QP", "三")))
    '天'
    """
    label, groups = sentence.label, sentence.groups
    for sister in sentence.after(phrase):
        if label[sister] in groups.quantity and label[sentence.children[sister][-1]] in groups.measure:
            return sentence.children[sister][-1]
    return None


def splits_quotation(sentence: Sentence, node: int) -> bool:
    """Return whether the node is an aside in a clause, which says who speaks it: 雨 ， 他 说 ， 会 停."""
    groups, label = sentence.groups, sentence.label
    if label[node] not in groups.parenthetical or label[sentence.parent[node]] not in groups.clause:
        return False
    return any(
        label[child] in groups.clause
        and _SAYING in sentence.grammar.classes.get(sentence.head_word(child), ())
        and sentence.head[child] == sentence.end[child] - 1
        for child in sentence.children[node]
    )


def quotes_its_host(sentence: Sentence, phrase: int) -> bool:
    """Return whether this is the VP of an aside that splits a quotation, so that its verb must have a trace."""
    return splits_quotation(sentence, sentence.parent[sentence.parent[phrase]])
