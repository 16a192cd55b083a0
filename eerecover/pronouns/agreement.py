"""Which pronouns a gap may have: by its predicate, and by the person, number, gender and animacy of its antecedent."""

from eerecover.doc import Candidate
from eerecover.pronouns.resolver.problem import NAME_TAG, Phrase
from eerecover.pronouns.tree_cues import predicate_of
from eerecover.syntax.constructions import find_frame, overt_subject
from eerecover.syntax.persons import Persons
from eerecover.syntax.sentence import Sentence

_PREDICATE_WORDS = 8  # among which a verb is looked for that takes an abstract pronoun
_NAME = "name"
_PEOPLE = "people"
_VAGUE = frozenset({"person", _NAME})  # of a person of any gender
_HUMAN = _VAGUE | {"feminine", "masculine", "women", _PEOPLE}


def referent_trait(sentence: Sentence, node: int) -> str:
    """Return the trait of a noun phrase, or "" if nothing tells what it is.

    The two sides of 是 or 叫 tell of each other.

    >>> sentence = example("(IP (NP (PN 我)) (VP (VV 叫) (NP (NR 王强))))")
    >>> referent_trait(sentence, find(sentence, "NP", "王强"))
    '我'
    """
    trait = _own_trait(sentence, node)
    other = _equated_phrase(sentence, node)
    if other is None or trait in sentence.grammar.overt_pronouns:
        return trait
    other_trait = _own_trait(sentence, other)
    if other < node:  # the subject
        return other_trait if other_trait == sentence.grammar.persons.speaker else trait
    return other_trait if other_trait in _HUMAN - _VAGUE and (not trait or trait in _VAGUE) else trait


def _equated_phrase(sentence: Sentence, node: int) -> int | None:
    """Return the noun phrase on the other side of a verb such as 是, if this one is its subject or its complement."""
    groups, parent = sentence.groups, sentence.parent[node]
    if sentence.head_word(parent) not in sentence.grammar.persons.equatives:
        return None
    if sentence.label[parent] in groups.verb_phrase:
        clause = find_frame(sentence, parent).clause
        return None if clause is None else overt_subject(sentence, clause)
    if sentence.label[parent] not in groups.clause or overt_subject(sentence, parent) != node:
        return None
    complements = sentence.after(sentence.leaves[sentence.head[parent]])
    return next((sister for sister in complements if sentence.label[sister] in groups.noun_phrase), None)


def _own_trait(sentence: Sentence, node: int) -> str:
    """Return the trait that a noun phrase's own words show.

    >>> sentence = example("(IP (NP (NN 姐姐) (CC 和) (NR 王强)) (VP (VV 买) (NP (NN 金丝))))")
    >>> _own_trait(sentence, 3), _own_trait(sentence, 6)
    ('people', '')
    """
    persons, groups = sentence.grammar.persons, sentence.groups
    word, tag = sentence.head_word(node), sentence.head_tag(node)
    trait = persons.trait(word) if tag in groups.personal else persons.noun_trait(word)
    if trait == _NAME and persons.may_be_place(word):
        return ""
    if sentence.any_in(sentence.children[node], groups.conjunction):
        return _PEOPLE if trait in _HUMAN else ""
    return trait


def may_be_third_person(phrase: Phrase, persons: Persons) -> bool:
    """Return whether a phrase could bring someone into the text who is neither the speaker nor the hearer."""
    if phrase.trait:
        return phrase.trait not in persons.parties | persons.things
    return phrase.role.startswith("subject")


def agreeing_pronouns(phrase: Phrase, number: int, speaker: str | None, persons: Persons) -> frozenset[str]:
    """Return the pronouns that can stand for a phrase, in the sentence with this number and speaker."""
    agreeing = persons.agreement[phrase.trait]
    if phrase.trait not in persons.parties:
        return agreeing
    if phrase.sentence == number or (speaker and speaker == phrase.speaker):
        return frozenset({phrase.trait})
    return agreeing


def earlier_mention(pronoun: Phrase, before: list[Phrase], persons: Persons) -> Phrase | None:
    """Return what an overt pronoun of the third person most likely repeats. The phrases come nearest first.

    That is the one that agrees in the nearest sentence that has any: a subject if there is one, and else the last.
    """

    def rank(phrase: Phrase) -> tuple[int, bool]:
        names_gender = len(persons.agreement[phrase.trait] - persons.parties) == 1
        return pronoun.sentence - phrase.sentence - names_gender, not phrase.role.startswith("subject")

    def may_repeat(phrase: Phrase) -> bool:
        if (
            phrase.clause == pronoun.clause
            and phrase.sentence == pronoun.sentence
            and pronoun.role.startswith("object")
        ):
            return False  # an object that meant its own subject would be reflexive
        if not phrase.trait:
            return pronoun.trait in persons.things or phrase.kind.startswith(NAME_TAG)
        return pronoun.trait in persons.agreement[phrase.trait]

    return min(filter(may_repeat, before), key=rank, default=None)


def unlicensed_classes(sentence: Sentence, candidate: Candidate) -> list[str]:
    """Return the abstract classes that the predicate of a gap does not take.

    >>> sentence = example("(IP (VP (VV 导致) (NP (NN 停电))))")
    >>> unlicensed_classes(sentence, Candidate("subject", 4, 0, 0))
    ['existential', 'pleonastic']
    """
    if candidate.role == "object":
        words = range(max(candidate.gap - 2, 0), candidate.gap)  # the verb, and its aspect marker
    else:
        end = sentence.end[predicate_of(sentence, candidate)]
        words = range(candidate.gap, min(end, candidate.gap + _PREDICATE_WORDS))
    names = set()
    verb = ""
    for position in words:
        word, tag = sentence.words[position], sentence.tags[position]
        if tag in sentence.groups.verb:
            verb = word
            names |= {tag, word}
        elif verb:
            names |= {f"{verb}+{tag}", f"{verb}+{word}"}
            if tag in sentence.groups.noun:
                break
    by_class = sentence.grammar.persons.predicates.items()
    return [name for name, by_role in by_class if names.isdisjoint(by_role.get(candidate.role, ()))]


def is_imperative(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether the gap is the subject of a command.

    >>> sentence = example("(IP (VP (VV 记得) (IP (VP (VV 锁) (NP (NN 门))))))")
    >>> is_imperative(sentence, Candidate("subject", sentence.root - 1, 0, 0))
    True
    """
    word, following = (
        "".join(sentence.words[candidate.gap : candidate.gap + 1]),
        sentence.tags[candidate.gap + 1 : candidate.gap + 2],
    )
    names = (word, *(f"{word}+{tag}" for tag in following), *sentence.functions.get(candidate.parent, ()))
    return candidate.role == "subject" and not sentence.grammar.persons.imperatives.isdisjoint(names)
