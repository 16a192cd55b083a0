"""What a zero pronoun could refer to: the noun phrases so far, and the parties to a conversation."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.learn.linear import Array
from eerecover.pronouns.agreement import earlier_mention, may_be_third_person, referent_trait
from eerecover.pronouns.discourse import HORIZON
from eerecover.pronouns.resolver.features import ChoiceFeatures
from eerecover.pronouns.resolver.problem import (
    CONTEXT_WORDS,
    HEARER,
    NAME_TAG,
    NOTHING,
    SPEAKER,
    Phrase,
    PhraseWords,
    Problem,
)
from eerecover.pronouns.tree_cues import describe_head
from eerecover.syntax.constructions import find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_EARLIER_SENTENCES = 10  # that are looked back on, besides the document's first
# A gap chooses among so many phrases before it, from the document's first sentence, and after it.
_MAX_EARLIER_PHRASES = 25
_MAX_OPENING_PHRASES = 3
_MAX_LATER_PHRASES = 2
THIRD_PERSON = "third person"  # counts as a trait of the words, in a sentence that may mention one
_MAX_CHAIN = (
    48  # sentences through which overt pronouns are followed; with those looked back on, it is within the horizon
)


class Poser(NamedTuple):
    """A gap in a document's sentence of this number, with the phrases that it could refer to."""

    sentence: Sentence
    number: int
    speaker: str | None
    candidate: Candidate
    phrases: list[Phrase]
    states: Array | None

    def pose(self, pronoun: str | None) -> Problem:
        """Return the gap's choices. With ``pronoun``, they have features of agreement."""
        words, gap = self.sentence.words, self.candidate.gap
        features = ChoiceFeatures(self.sentence, self.number, self.speaker, self.candidate, pronoun)
        names = [NOTHING, SPEAKER, HEARER] if self.speaker else [NOTHING]
        return Problem(
            left=words[max(gap - CONTEXT_WORDS, 0) : gap],
            right=words[gap : gap + CONTEXT_WORDS],
            choices=[*map(features.party_choice, names), *features.phrase_choices(self.phrases)],
            states=None if self.states is None else self.states[[max(gap - 1, 0), gap]].ravel(),
        )


class Mentions:
    """The noun phrases of a document's first sentence and of its last few, and who has spoken."""

    def __init__(self) -> None:
        self._opening: list[Phrase] = []
        self._recent: deque[list[Phrase]] = deque(maxlen=_EARLIER_SENTENCES + 1)  # by sentence, the latest first
        self._last_mentioned: dict[str, int] = {}  # by trait, the number of a sentence
        self._opening_traits: set[str] = set()
        self._own_name: Phrase | None = None  # the last one by which a speaker has said who they are
        self._number = -1
        self._hearer_last_spoke = -1
        self.speaker: str | None = None
        self.hearer: str | None = None  # the last one to speak before the present speaker

    def add(
        self, sentence: Sentence, speaker: str | None, number: int | None = None, states: Array | None = None
    ) -> None:
        """Move on to the next sentence, or to the one of this number. ``states`` are the encoder's rows for it."""
        if self.speaker and speaker != self.speaker:
            self.hearer = self.speaker
            self._hearer_last_spoke = self._number
        self.speaker = speaker
        self._sentence = sentence
        self._number = self._number + 1 if number is None else number
        if self._number - self._hearer_last_spoke > HORIZON:
            self.hearer = None
        self._states = states
        phrases: list[Phrase] = []
        self._recent.appendleft(phrases)
        for phrase in noun_phrases(sentence, self._number, speaker, states):
            if states is not None and (origin := self._origin_of(phrase)):
                phrase = phrase._replace(origin=origin)
            phrases.append(phrase)
            if phrase.trait == sentence.grammar.persons.speaker and phrase.kind.startswith(NAME_TAG):
                self._own_name = phrase
        traits = set(map(sentence.grammar.persons.trait, sentence.words))
        if any(may_be_third_person(phrase, sentence.grammar.persons) for phrase in phrases):
            traits.add(THIRD_PERSON)
        self._last_mentioned |= dict.fromkeys(traits, self._number)
        if self._number < HORIZON:
            self._opening_traits |= traits
        if self._number == 0:
            self._opening = phrases[:_MAX_OPENING_PHRASES]

    def own_name(self) -> Phrase | None:
        """Return the name that the present speaker has lately given as their own."""
        name = self._own_name
        return name if name and name.speaker == self.speaker and self._number - name.sentence <= _MAX_CHAIN else None

    def lately(self, traits: Iterable[str]) -> frozenset[str]:
        """Return those of the traits that a word has had in the document's opening, or within the horizon."""
        since = self._number - HORIZON
        return frozenset(t for t in traits if t in self._opening_traits or self._last_mentioned.get(t, since) > since)

    def problem(self, candidate: Candidate, pronoun: str | None) -> Problem:
        """Return the choices of a gap in the sentence last added. With ``pronoun``, they have features of agreement."""
        return self.poser(candidate).pose(pronoun)

    def poser(self, candidate: Candidate) -> Poser:
        """Return what makes the problem of a gap in the sentence last added, which it can do after later sentences."""
        return Poser(
            self._sentence, self._number, self.speaker, candidate, self._phrases_for(candidate.gap), self._states
        )

    def _origin_of(self, phrase: Phrase) -> Phrase | None:
        """Return the name or noun phrase that an overt pronoun of the third person goes back to, if that is known."""
        grammar = self._sentence.grammar
        if phrase.trait not in grammar.overt_pronouns or phrase.trait in grammar.persons.parties:
            return None
        earlier = earlier_mention(phrase, self._phrases_before(phrase.start), grammar.persons)
        if earlier is None or earlier.trait not in grammar.overt_pronouns:
            return earlier
        return earlier.origin if earlier.origin and self._number - earlier.origin.sentence <= _MAX_CHAIN else None

    def _phrases_before(self, gap: int) -> list[Phrase]:
        """Return the last phrases before a gap, nearest first."""
        present, *earlier = self._recent
        count = bisect_right(present, gap, key=lambda phrase: phrase.end)
        before = present[max(count - _MAX_EARLIER_PHRASES, 0) : count][::-1]
        for phrases in earlier:
            if len(before) < _MAX_EARLIER_PHRASES:
                before += reversed(phrases[-_MAX_EARLIER_PHRASES:])
        return before[:_MAX_EARLIER_PHRASES]

    def _phrases_for(self, gap: int) -> list[Phrase]:
        """Return the phrases before a gap, nearest first, then those of the opening, then subjects after the gap."""
        before, present = self._phrases_before(gap), self._recent[0]
        in_opening = [phrase for phrase in before if phrase.sentence == 0]
        opening = [phrase for phrase in self._opening if self._number > 0 and not any(map(phrase.is_at, in_opening))]
        after = range(bisect_right(present, gap, key=lambda phrase: phrase.end), len(present))
        later = (present[n] for n in after if present[n].start >= gap and present[n].role.startswith("subject"))
        return [*before, *opening, *islice(later, _MAX_LATER_PHRASES)]


def noun_phrases(sentence: Sentence, number: int, speaker: str | None, states: Array | None = None) -> list[Phrase]:
    """Return the maximal noun phrases and the noun phrases that modify a noun, in the order of their ends.

    >>> tree = "(IP (NP (NP (NN 邻居)) (NP (NN 孩子))) (VP (VV 养) (NP (NN 金鱼))))"
    >>> [phrase.text for phrase in noun_phrases(example(tree), 0, None)]
    ['邻居', '邻居孩子', '金鱼']
    """
    phrases = []
    words = sentence.words
    last_places = {sentence.grammar.persons.trait(word): place for place, word in enumerate(words)}
    nominal = sentence.groups.nominal
    for node in [node for node, label in enumerate(sentence.label) if label in nominal]:
        if _is_part_of_phrase(sentence, node) or not sentence.is_entity(node):
            continue
        start, end, head = sentence.start[node], sentence.end[node], sentence.head[node]
        before = words[start - 1] if start > 0 else ""
        after = words[end] if end < len(words) else ""
        key_words = PhraseWords(words[head], words[start], words[end - 1], before, after)
        text = "".join(sentence.text[start:end])
        kind = describe_head(sentence, head)
        role, clause = _role(sentence, node), find_frame(sentence, node).clause
        trait = referent_trait(sentence, node)
        nearby = frozenset([name for name, place in last_places.items() if place >= start])
        state = None if states is None else states[head]
        phrases.append(
            Phrase(number, start, end, text, node, key_words, kind, role, speaker, clause, trait, nearby, state)
        )
    return phrases


def _is_part_of_phrase(sentence: Sentence, node: int) -> bool:
    """Return whether a nominal node is the head of a larger one, or a mere word inside it."""
    parent = sentence.parent[node]
    if sentence.label[parent] not in sentence.groups.nominal:
        return False
    return sentence.head[parent] == sentence.head[node] or sentence.label[node] not in sentence.groups.noun_phrase


def _role(sentence: Sentence, node: int) -> str:
    """Return "subject" and the clause's construction, "object" and the verb's tag, or else the parent's label."""
    parent = sentence.parent[node]
    if sentence.label[parent] in sentence.groups.clause and overt_subject(sentence, parent) == node:
        return f"subject {find_setting(sentence, parent).name}"
    if sentence.label[parent] in sentence.groups.verb_phrase:
        return f"object {sentence.head_tag(parent)}"
    return f"{sentence.label[parent]} "
