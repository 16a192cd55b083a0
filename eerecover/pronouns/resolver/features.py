"""The features that relate a zero pronoun to each thing that it could refer to (Chen & Ng 2013, Yin et al. 2016).

Stored models know a feature by its exact text, so a changed feature needs a new name.
"""

import math
from collections import Counter
from collections.abc import Sequence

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
        repeats = Counter(phrase.words.head for phrase in phrases)
        nearer: Counter[str] = Counter()  # how many nearer phrases have each role, kind, coarse kind and head
        nearer_nouns = 0
        choices = []
        for rank, phrase in enumerate(phrases):
            features = self._phrase_features(phrase, rank, repeats[phrase.words.head], nearer)
            is_noun = phrase.kind.partition("/")[0] in self._sentence.groups.noun
            choices.append(Choice(phrase, features, self._prior(phrase, is_noun, nearer_nouns)))
            nearer.update({_coarse_role(phrase), phrase.kind, _coarse_kind(phrase), phrase.words.head})
            if is_noun:
                nearer_nouns += 1
        return choices

    def _phrase_features(self, phrase: Phrase, rank: int, repeats: int, nearer: Counter[str]) -> list[str]:
        lexicon = self._sentence.lexicon
        head = phrase.words.head
        role = _coarse_role(phrase)
        coarse_kind = _coarse_kind(phrase)
        same_sentence = phrase.sentence == self._number
        is_later = same_sentence and phrase.start >= self._candidate.gap
        distance = "later" if is_later else min(self._number - phrase.sentence, 4)
        same_speaker = phrase.speaker == self._speaker
        is_conversation = bool(self._speaker)
        features = [
            f"rank={min(rank, 8)} {role}",
            f"distance={distance} {role}",
            f"role={phrase.role}",
            f"role,place={role} {self._place} {distance if same_sentence else ''}",
            f"nth of role={role} {min(nearer[role], 3)}",
            f"nth of kind={coarse_kind} {min(nearer[phrase.kind], 2)}",
            f"kind={phrase.kind} {role}",
            f"kind,voice={phrase.kind} {same_speaker}",
            f"kind,verb={coarse_kind} {lexicon.personal.get(self._verb)}",
            f"repeats={min(repeats, 4)} {head in nearer}",
            f"opens={phrase.sentence == 0} {phrase.start == 0} {role}",
            f"higher={same_sentence and phrase.node == self._higher_subject} {self._place}",
            f"agency={lexicon.agency.get(head)} {self._candidate.role}",
            f"recurs={not is_later and head in self._next_words}",
            f"after={phrase.words.after}",
            f"talk,kind={is_conversation} {coarse_kind} {distance == 0}",
            f"talk,nth={is_conversation} {coarse_kind} {min(nearer[coarse_kind], 3)}",
            f"talk,role={is_conversation} {role} {coarse_kind}",
            f"head={head}",
        ]
        if phrase.state is not None:
            features += self._chain_features(phrase, role, distance)
        if self._pronoun:
            features += [
                f"pronoun,kind={self._pronoun} {phrase.kind}",
                f"pronoun,role={self._pronoun} {role}",
                f"pronoun,agency={self._pronoun[0]} {lexicon.agency.get(head)}",
                f"same={self._pronoun == phrase.kind} {same_speaker} {head in nearer}",
            ]
        return features

    def _chain_features(self, phrase: Phrase, role: str, distance: object) -> list[str]:
        """Return the features that only a ranker with an encoder has."""
        sentence = self._sentence
        agreeing = agreeing_pronouns(phrase, self._number, self._speaker, sentence.grammar.persons)
        clause = phrase.clause if phrase.sentence == self._number else None
        is_above = clause is not None and sentence.start[clause] <= self._candidate.gap <= sentence.end[clause]
        return [
            f"agrees={self._pronoun in agreeing} {phrase.trait}",
            f"trait,pronoun={phrase.trait} {self._pronoun} {role}",
            f"above={is_above} {phrase.role} {self._place}",
            f"role,distance={phrase.role} {distance} {self._candidate.role}",
            f"length={min(phrase.end - phrase.start, 5)} {role}",
            f"before={phrase.words.before}",
        ]

    def _prior(self, phrase: Phrase, is_noun: bool, nearer_nouns: int) -> float:
        if not self._speaker or phrase.kind in self._parties:
            return 0.0
        prior = _FARTHER_NOUN_PRIOR * math.log1p(nearer_nouns)
        return prior if is_noun else prior + _NOT_A_NOUN_PRIOR


def _coarse_role(phrase: Phrase) -> str:
    """Return "subject", "object", or the label of the phrase's parent."""
    return phrase.role.partition(" ")[0]


def _coarse_kind(phrase: Phrase) -> str:
    """Return a pronoun's class, or another head's tag without its trait."""
    return phrase.kind[:2]
