"""The features that relate a zero pronoun to each thing that it could refer to (Chen & Ng 2013, Yin et al. 2016).

Stored models know a feature by its exact text, so a changed feature needs a new name.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from eerecover.doc import Candidate
from eerecover.pronouns.agreement import agreeing_pronouns
from eerecover.pronouns.resolver.problem import CONTEXT_WORDS, Choice, Phrase, named_parties
from eerecover.pronouns.tree_cues import clause_around, higher_subject, predicate_of
from eerecover.syntax.constructions import find_setting
from eerecover.syntax.sentence import Sentence

# In conversation, the ranker is too fond of subjects and overt pronouns. These priors, tuned on the dev parts, favour
# the nearest noun, and the party that the recovered pronoun names.
_NOT_A_NOUN_PRIOR = -3.0
_FARTHER_NOUN_PRIOR = -2.0
_NAMED_PARTY_PRIOR = 1.5


class ChoiceFeatures:
    """Describes the choices of one gap, in a document's sentence of this number."""

    def __init__(
        self, sentence: Sentence, number: int, speaker: str | None, candidate: Candidate, pronoun: str | None
    ) -> None:
        self._sentence = sentence
        self._number = number
        self._speaker = speaker
        self._candidate = candidate
        self._pronoun = pronoun
        self._parties = named_parties(sentence.grammar.persons)
        predicate = predicate_of(sentence, candidate)
        setting = find_setting(sentence, clause_around(sentence, candidate))
        end = sentence.end[predicate]
        self._place = setting.name if candidate.role == "subject" else candidate.role
        self._verb = sentence.head_word(predicate)
        self._personal = sentence.lexicon.personal.get(self._verb)
        self._closing = sentence.words[end] if end < len(sentence.words) else ""
        self._higher_subject = higher_subject(sentence, setting.top)
        self._next_words = sentence.words[candidate.gap : candidate.gap + CONTEXT_WORDS]

    def party_choice(self, name: str) -> Choice:
        """Return the choice of ``SPEAKER``, ``HEARER`` or ``NOTHING``."""
        features = [
            name,
            f"{name} place={self._place}",
            f"{name} verb={self._verb}",
            f"{name} closing={self._closing}",
            f"{name} pronoun={self._pronoun}",
        ]
        is_named = name == self._parties.get(self._pronoun or "")
        return Choice(name, features, _NAMED_PARTY_PRIOR if is_named else 0.0)

    def phrase_choices(self, phrases: Sequence[Phrase]) -> list[Choice]:
        """Return the choice of each phrase. They must come nearest first."""
        repeats = Counter([phrase.words.head for phrase in phrases])
        nearer: dict[str, int] = {}  # how many nearer phrases have each role, kind, coarse kind and head
        nearer_nouns = 0
        choices = []
        for rank, phrase in enumerate(phrases):
            features = self._phrase_features(phrase, rank, repeats[phrase.words.head], nearer)
            is_noun = phrase.kind.partition("/")[0] in self._sentence.groups.noun
            choices.append(Choice(phrase, features, self._prior(phrase, is_noun, nearer_nouns)))
            for name in {_coarse_role(phrase.role), phrase.kind, _coarse_kind(phrase.kind), phrase.words.head}:
                nearer[name] = nearer.get(name, 0) + 1
            nearer_nouns += is_noun
        return choices

    def _phrase_features(self, phrase: Phrase, rank: int, repeats: int, nearer: dict[str, int]) -> list[str]:
        sentence, gap, pronoun, kind = self._sentence, self._candidate.gap, self._pronoun, phrase.kind
        head, role = phrase.words.head, _coarse_role(phrase.role)
        same_sentence = phrase.sentence == self._number
        is_later = same_sentence and phrase.start >= gap
        distance = "later" if is_later else min(self._number - phrase.sentence, 4)
        same_speaker = phrase.speaker == self._speaker
        is_higher = same_sentence and phrase.node == self._higher_subject
        agency, is_repeated = sentence.lexicon.agency.get(head), head in nearer
        nth_of_kind, nth_of_coarse_kind = min(nearer.get(kind, 0), 2), min(nearer.get(_coarse_kind(kind), 0), 3)
        recurs = not is_later and head in self._next_words
        features = [
            *_of_order(role, min(rank, 8), min(nearer.get(role, 0), 3), phrase.sentence == 0, phrase.start == 0),
            *_of_place(phrase.role, distance, same_sentence, is_higher, self._place),
            *_of_kind(kind, role, same_speaker, self._personal, bool(self._speaker), distance == 0),
            *_of_rivals(_coarse_kind(kind), nth_of_kind, nth_of_coarse_kind, bool(self._speaker)),
            *_of_head(min(repeats, 4), is_repeated, agency, self._candidate.role, recurs),
            "after=" + phrase.words.after,
            "head=" + head,
        ]
        if phrase.state is not None:  # only a ranker with an encoder has these
            agrees = pronoun in agreeing_pronouns(phrase, self._number, self._speaker, sentence.grammar.persons)
            clause = phrase.clause if same_sentence else None
            is_above = clause is not None and sentence.start[clause] <= gap <= sentence.end[clause]
            features += _of_agreement(agrees, phrase.trait, pronoun, role, min(phrase.end - phrase.start, 5))
            features += _of_command(is_above, phrase.role, self._place, distance, self._candidate.role)
            features.append("before=" + phrase.words.before)
        if pronoun:
            features += _of_pronoun(pronoun, kind, role, agency, same_speaker, is_repeated)
        return features

    def _prior(self, phrase: Phrase, is_noun: bool, nearer_nouns: int) -> float:
        if not self._speaker or phrase.kind in self._parties:
            return 0.0
        prior = _FARTHER_NOUN_PRIOR * math.log1p(nearer_nouns)
        return prior if is_noun else prior + _NOT_A_NOUN_PRIOR


# A gap has some thirty choices, and each of these groups of features has few values. So their strings are made once.
_remembered = lru_cache(maxsize=10_000)
Features = tuple[str, ...]


@_remembered
def _of_order(role: str, rank: int, nth_of_role: int, opens_document: bool, opens_sentence: bool) -> Features:
    return f"rank={rank} {role}", f"nth of role={role} {nth_of_role}", f"opens={opens_document} {opens_sentence} {role}"


@_remembered
def _of_place(full_role: str, distance: int | str, same_sentence: bool, is_higher: bool, place: str) -> Features:
    role = _coarse_role(full_role)
    return (
        f"distance={distance} {role}",
        f"role={full_role}",
        f"role,place={role} {place} {distance if same_sentence else ''}",
        f"higher={is_higher} {place}",
    )


@_remembered
def _of_kind(kind: str, role: str, same_speaker: bool, personal: str | None, is_talk: bool, is_near: bool) -> Features:
    coarse_kind = _coarse_kind(kind)
    return (
        f"kind={kind} {role}",
        f"kind,voice={kind} {same_speaker}",
        f"kind,verb={coarse_kind} {personal}",
        f"talk,kind={is_talk} {coarse_kind} {is_near}",
        f"talk,role={is_talk} {role} {coarse_kind}",
    )


@_remembered
def _of_rivals(coarse_kind: str, nth_of_kind: int, nth_of_coarse_kind: int, is_talk: bool) -> Features:
    return f"nth of kind={coarse_kind} {nth_of_kind}", f"talk,nth={is_talk} {coarse_kind} {nth_of_coarse_kind}"


@_remembered
def _of_head(repeats: int, is_repeated: bool, agency: str | None, gap_role: str, recurs: bool) -> Features:
    return f"repeats={repeats} {is_repeated}", f"agency={agency} {gap_role}", f"recurs={recurs}"


@_remembered
def _of_agreement(agrees: bool, trait: str, pronoun: str | None, role: str, length: int) -> Features:
    return f"agrees={agrees} {trait}", f"trait,pronoun={trait} {pronoun} {role}", f"length={length} {role}"


@_remembered
def _of_command(is_above: bool, full_role: str, place: str, distance: int | str, gap_role: str) -> Features:
    return f"above={is_above} {full_role} {place}", f"role,distance={full_role} {distance} {gap_role}"


@_remembered
def _of_pronoun(
    pronoun: str, kind: str, role: str, agency: str | None, same_speaker: bool, is_repeated: bool
) -> Features:
    return (
        f"pronoun,kind={pronoun} {kind}",
        f"pronoun,role={pronoun} {role}",
        f"pronoun,agency={pronoun[0]} {agency}",
        f"same={pronoun == kind} {same_speaker} {is_repeated}",
    )


@_remembered
def _coarse_role(role: str) -> str:
    """Return "subject", "object", or the label of a phrase's parent."""
    return role.partition(" ")[0]


def _coarse_kind(kind: str) -> str:
    """Return a pronoun's class, or another head's tag without its trait."""
    return kind[:2]
