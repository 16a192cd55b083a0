"""The construction that a verb or a clause stands in."""

from enum import StrEnum
from typing import NamedTuple

from eerecover.syntax.sentence import ROOT, Sentence

_MAX_CLIMB = 12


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
    IN_VERB_PHRASE = "VP:"
    IN_OTHER_PHRASE = ""
    TOO_DEEP = "deep"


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
    top: int
    governor: int | None  # the word that takes the clause, or that the clause modifies
    detail: str = ""  # what features add to the construction's name

    @property
    def name(self) -> str:
        """As features have it, such as ``VP:VV+object`` for the clause after a verb and its object."""
        return self.construction + self.detail


def find_frame(sentence: Sentence, phrase: int) -> Frame:
    """Climb from a verb phrase through the VPs above it."""
    frame: Frame | None = sentence.frames.get(phrase)
    if frame is None:
        frame = sentence.frames[phrase] = _climb(sentence, phrase)
    return frame


def _climb(sentence: Sentence, phrase: int) -> Frame:
    label, groups, grammar = sentence.label, sentence.groups, sentence.grammar
    marker, fronted, previous, following = Marker.NONE, None, None, None
    node = phrase
    while label[sentence.parent[node]] in groups.verb_phrase:
        for sister in reversed(sentence.before(node)):
            category = label[sister]
            if category in groups.verb_phrase:
                previous = sister if previous is None else previous
                break
            if category in groups.passive:
                marker = marker or Marker.PASSIVE
            elif category in groups.disposal:
                marker = marker or Marker.DISPOSAL
            elif category in groups.prepositional_phrase:
                if sentence.head_word(sister) in grammar.agent_prepositions:
                    marker = marker or Marker.AGENT
            elif sentence.is_entity(sister):
                fronted = sister if fronted is None else fronted
            elif sentence.head_word(sister) in grammar.object_gap_particles:
                marker = marker or Marker.OBJECT_GAP
        if following is None:
            for sister in sentence.after(node, 3):
                if label[sister] in groups.verb_phrase:
                    following = sister
                    break
        node = sentence.parent[node]
    clause = sentence.parent[node]
    return Frame(clause if label[clause] in groups.clause else None, marker, fronted, previous, following)


def find_setting(sentence: Sentence, clause: int) -> Setting:
    """Name the construction around a clause, as in ``VP:VV+object`` for the clause after a verb and its object."""
    setting: Setting | None = sentence.settings.get(clause)
    if setting is None:
        setting = sentence.settings[clause] = _setting(sentence, clause)
    return setting


def _setting(sentence: Sentence, clause: int) -> Setting:
    label, groups = sentence.label, sentence.groups
    node = clause
    for _ in range(_MAX_CLIMB):
        parent = sentence.parent[node]
        category = label[parent]
        if category in groups.complementiser_phrase:
            if setting := _under_complementiser(sentence, node, parent):
                return setting
        elif category in groups.verb_phrase:
            return _under_verb_phrase(sentence, node)
        elif category not in groups.clause:
            governor = None if category == ROOT or sentence.head_child[parent] == node else sentence.head[parent]
            return Setting(Construction.IN_OTHER_PHRASE, node, governor, category)
        elif label[sentence.head_child[parent]] in groups.verb_phrase:
            following = sentence.after(node, 2)
            rest = following[1:] if following and label[following[0]] in groups.punctuation else following
            is_subject = bool(rest) and label[rest[0]] in groups.verb_phrase
            construction = Construction.SUBJECT if is_subject else Construction.ADVERBIAL
            return Setting(construction, node, sentence.head[parent], "" if rest is following else ",")
        node = parent
    return Setting(Construction.TOO_DEEP, node, None)


def _under_complementiser(sentence: Sentence, node: int, phrase: int) -> Setting | None:
    """None for a CP that only adds a final particle, which leaves its clause's setting as it is."""
    label, groups = sentence.label, sentence.groups
    first = sentence.children[phrase][0]
    if has_relativiser(sentence, phrase):
        return Setting(Construction.RELATIVE, node, modified_noun(sentence, phrase))
    if label[sentence.parent[phrase]] in groups.noun_phrase:
        return Setting(Construction.BARE_RELATIVE, node, modified_noun(sentence, phrase))
    if sentence.any_in(sentence.before(phrase, 2), groups.passive):
        return Setting(Construction.LONG_PASSIVE, node, None)
    if first != node and sentence.head_tag(first) in groups.subordinator:
        return Setting(Construction.SUBORDINATE, node, sentence.head[first])
    return None


def _under_verb_phrase(sentence: Sentence, node: int) -> Setting:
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
        elif category in groups.punctuation:
            between = between or "+mark"
    return Setting(Construction.IN_VERB_PHRASE, node, None, "adjunct")


def modified_noun(sentence: Sentence, modifier: int) -> int | None:
    """The head word of the noun phrase that a clause modifies; None for a headless relative."""
    groups = sentence.groups
    while sentence.label[sentence.parent[modifier]] in groups.complementiser_phrase:
        modifier = sentence.parent[modifier]
    phrase = sentence.parent[modifier]
    if sentence.label[phrase] not in groups.noun_phrase or sentence.head[phrase] < sentence.end[modifier]:
        return None
    return sentence.head[phrase]


def overt_subject(sentence: Sentence, clause: int) -> int | None:
    """The child of a clause that its function tag, or else its place before the VP, shows to be the subject."""
    if clause not in sentence.subjects:
        sentence.subjects[clause] = _subject(sentence, clause)
    return sentence.subjects[clause]


def _subject(sentence: Sentence, clause: int) -> int | None:
    label, groups = sentence.label, sentence.groups
    predicate = sentence.head_child[clause]
    if label[predicate] not in groups.verb_phrase:
        return None
    sisters = sentence.before(predicate, 12)[::-1]
    for sister in sisters if sentence.functions else ():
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
    """A nominal or a quotation before the subject of the clause, or of the coordination that it is in."""
    label, groups = sentence.label, sentence.groups
    subject = None if subject_is_empty else overt_subject(sentence, clause)
    sisters = sentence.before(sentence.head_child[clause] if subject is None else subject)
    above = sentence.parent[clause]
    if label[above] in groups.clause and label[sentence.head_child[above]] not in groups.verb_phrase:
        sisters = [
            node for node in sentence.children[above][:3] if node < clause and sentence.is_entity(node)
        ] + sisters
    for sister in sisters:
        if sentence.has_function(sister, sentence.grammar.functions.topic):
            return sister
    for sister in reversed(sisters):
        if sentence.is_entity(sister):
            return sister
    quotations = groups.clause | groups.complementiser_phrase
    return next((sister for sister in reversed(sisters) if label[sister] in quotations), None)


def last_complement(sentence: Sentence, phrase: int) -> int | None:
    """The object or clause that ends a verb phrase, down its right edge."""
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
    """Whether a CP ends in 的, closing quotes aside."""
    return sentence.any_in(sentence.children[phrase][-2:], sentence.groups.relativiser)


def shared_measure(sentence: Sentence, phrase: int) -> int | None:
    """The measure word of a later conjunct of a quantity, as in 三 至 五 天."""
    label, groups = sentence.label, sentence.groups
    for sister in sentence.after(phrase):
        if label[sister] in groups.quantity and label[sentence.children[sister][-1]] in groups.measure:
            return sentence.children[sister][-1]
    return None
