"""What a zero pronoun could refer to, and the features of each candidate (Chen & Ng 2013, Yin et al. 2016)."""

import math
from collections import Counter, deque
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.pronouns.discourse import HORIZON
from eerecover.pronouns.tree_cues import clause_around, describe_head, higher_subject, predicate_of
from eerecover.syntax.constructions import find_setting, overt_subject
from eerecover.syntax.persons import Persons
from eerecover.syntax.sentence import Sentence

CONTEXT_WORDS = 8  # on each side of the gap
MOST_PHRASES = 30
_SENTENCES = 10  # looked back on, besides the document's first
_LATER, _FROM_OPENING = 2, 3  # how many of the phrases follow the gap, and are from the first sentence
SPEAKER, HEARER, NOTHING = "speaker", "hearer", "nothing"
# In conversation, the ranker is too fond of subjects and overt pronouns. These priors, tuned on the dev parts, favour
# the nearest noun, and the party that the recovered pronoun names.
_NO_NOUN, _FARTHER_NOUN, _NAMED_PARTY = -3.0, -2.0, 1.5


class Phrase(NamedTuple):
    """A noun phrase. ``words`` are its head, its first and last words, and those on each side."""

    sentence: int
    start: int
    end: int
    text: str
    node: int
    words: tuple[str, ...]
    kind: str
    role: str
    speaker: str | None


class Choice(NamedTuple):
    """A phrase, or one of ``SPEAKER``, ``HEARER`` and ``NOTHING``, with the features that relate it to a gap.

    ``prior`` is added to the ranker's score, once the gap is known to have an antecedent.
    """

    referent: Phrase | str
    features: list[str]
    prior: float = 0.0


class Problem(NamedTuple):
    """A zero pronoun and what it could refer to. Phrases come last, nearest first."""

    left: list[str]
    right: list[str]
    choices: list[Choice]


def named_parties(persons: Persons) -> dict[str, str]:
    """The party to a conversation that each of two pronouns means."""
    return {persons.speaker: SPEAKER, persons.hearer: HEARER}


def _role(sentence: Sentence, node: int) -> str:
    parent = sentence.parent[node]
    if sentence.label[parent] in sentence.groups.clause and overt_subject(sentence, parent) == node:
        return f"subject {find_setting(sentence, parent).name}"
    if sentence.label[parent] in sentence.groups.verb_phrase:
        return f"object {sentence.head_tag(parent)}"
    return f"{sentence.label[parent]} "


def _phrases(sentence: Sentence, number: int, speaker: str | None) -> list[Phrase]:
    """Maximal noun phrases and modifiers, by where they end."""
    found, words = [], ["", *sentence.words, ""]
    for node, label in enumerate(sentence.label):
        parent = sentence.parent[node]
        inner = sentence.label[parent] in sentence.groups.nominal
        if (
            label in sentence.groups.nominal
            and sentence.is_entity(node)
            and not (
                inner and (sentence.head[parent] == sentence.head[node] or label not in sentence.groups.noun_phrase)
            )
        ):
            start, end, head = sentence.start[node], sentence.end[node], sentence.head[node]
            around = (words[head + 1], words[start + 1], words[end], words[start], words[end + 1])
            text, kind = "".join(sentence.text[start:end]), describe_head(sentence, head)
            found.append(Phrase(number, start, end, text, node, around, kind, _role(sentence, node), speaker))
    return found


class Mentions:
    """The noun phrases of a document's first sentence and of its last few, and who has spoken."""

    def __init__(self) -> None:
        self._opening: list[Phrase] = []
        self._earlier: deque[list[Phrase]] = deque(maxlen=_SENTENCES + 1)
        self._number = self._heard = -1
        self.speaker: str | None = None
        self.hearer: str | None = None  # the last one to speak before the present speaker

    def add(self, sentence: Sentence, speaker: str | None, number: int | None = None) -> None:
        """Move on to the next sentence, or to the one of this number."""
        if speaker != self.speaker:
            if self.speaker:
                self.hearer, self._heard = self.speaker, self._number
            self.speaker = speaker
        self._sentence, self._number = sentence, self._number + 1 if number is None else number
        if self._number - self._heard > HORIZON:
            self.hearer = None
        self._earlier.appendleft(_phrases(sentence, self._number, speaker))
        if self._number == 0:
            self._opening = self._earlier[0][:_FROM_OPENING]

    def problem(self, gap: Candidate, pronoun: str | None) -> Problem:
        """Of a gap in the sentence last added. With ``pronoun``, there are features for agreeing with it."""
        sentence, words = self._sentence, self._sentence.words
        predicate = predicate_of(sentence, gap)
        setting = find_setting(sentence, clause_around(sentence, gap))
        place = setting.name if gap.role == "subject" else gap.role
        verb, higher = sentence.head_word(predicate), higher_subject(sentence, setting.top)
        phrases = self._candidates(gap.gap)
        repeats = Counter(phrase.words[0] for phrase in phrases)
        closing = "".join(words[sentence.end[predicate] :][:1])
        parties = named_parties(sentence.grammar.persons)
        choices = [
            Choice(
                name,
                [
                    name,
                    f"{name} place={place}",
                    f"{name} verb={verb}",
                    f"{name} closing={closing}",
                    f"{name} pronoun={pronoun}",
                ],
                _NAMED_PARTY * (name == parties.get(pronoun or "")),
            )
            for name in ([NOTHING, SPEAKER, HEARER] if self.speaker else [NOTHING])
        ]
        seen, nouns = Counter[str](), 0
        for rank, phrase in enumerate(phrases):
            later = phrase.sentence == self._number and phrase.start >= gap.gap
            distance = "later" if later else min(self._number - phrase.sentence, 4)
            role, head = phrase.role.partition(" ")[0], phrase.words[0]
            voice = phrase.speaker == self.speaker
            features = [
                f"rank={min(rank, 8)} {role}",
                f"distance={distance} {role}",
                f"role={phrase.role}",
                f"role,place={role} {place} {distance if distance in (0, 'later') else ''}",
                f"nth of role={role} {min(seen[role], 3)}",
                f"nth of kind={phrase.kind[:2]} {min(seen[phrase.kind], 2)}",
                f"kind={phrase.kind} {role}",
                f"kind,voice={phrase.kind} {voice}",
                f"kind,verb={phrase.kind[:2]} {sentence.lexicon.personal.get(verb)}",
                f"repeats={min(repeats[head], 4)} {head in seen}",
                f"opens={phrase.sentence == 0} {phrase.start == 0} {role}",
                f"higher={phrase.sentence == self._number and phrase.node == higher} {place}",
                f"agency={sentence.lexicon.agency.get(head)} {gap.role}",
                f"recurs={not later and head in words[gap.gap : gap.gap + CONTEXT_WORDS]}",
                f"after={phrase.words[4]}",
                f"talk,kind={bool(self.speaker)} {phrase.kind[:2]} {distance == 0}",
                f"talk,nth={bool(self.speaker)} {phrase.kind[:2]} {min(seen[phrase.kind[:2]], 3)}",
                f"talk,role={bool(self.speaker)} {role} {phrase.kind[:2]}",
                f"head={head}",
            ]
            if pronoun:
                features += [
                    f"pronoun,kind={pronoun} {phrase.kind}",
                    f"pronoun,role={pronoun} {role}",
                    f"pronoun,agency={pronoun[0]} {sentence.lexicon.agency.get(head)}",
                    f"same={pronoun == phrase.kind} {voice} {head in seen}",
                ]
            seen.update({role, phrase.kind, phrase.kind[:2], head})
            is_noun, prior = phrase.kind.partition("/")[0] in sentence.groups.noun, 0.0
            if self.speaker and phrase.kind not in parties:
                prior = _FARTHER_NOUN * math.log1p(nouns) + _NO_NOUN * (not is_noun)
            nouns += is_noun
            choices.append(Choice(phrase, features, prior))
        return Problem(
            words[max(gap.gap - CONTEXT_WORDS, 0) : gap.gap], words[gap.gap : gap.gap + CONTEXT_WORDS], choices
        )

    def _candidates(self, gap: int) -> list[Phrase]:
        present, *earlier = self._earlier
        before = [phrase for phrase in present if phrase.end <= gap][::-1]
        before += [phrase for phrases in earlier for phrase in phrases[: -MOST_PHRASES - 1 : -1]]
        before = before[: MOST_PHRASES - _LATER - _FROM_OPENING]
        later = [phrase for phrase in present if phrase.start >= gap and phrase.role.startswith("subject")]
        opening = [phrase for phrase in self._opening if self._number and phrase not in before]
        return before + opening + later[:_LATER]
