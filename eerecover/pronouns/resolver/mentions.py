"""What a zero pronoun could refer to: the noun phrases so far, and the parties to a conversation."""

from collections import deque

from eerecover.doc import Candidate
from eerecover.pronouns.discourse import HORIZON
from eerecover.pronouns.resolver.features import ChoiceFeatures
from eerecover.pronouns.resolver.problem import CONTEXT_WORDS, HEARER, NOTHING, SPEAKER, Phrase, PhraseWords, Problem
from eerecover.pronouns.tree_cues import describe_head
from eerecover.syntax.constructions import find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_EARLIER_SENTENCES = 10  # that are looked back on, besides the document's first
# A gap chooses among so many phrases before it, from the document's first sentence, and after it.
_MAX_EARLIER_PHRASES = 25
_MAX_OPENING_PHRASES = 3
_MAX_LATER_PHRASES = 2


class Mentions:
    """The noun phrases of a document's first sentence and of its last few, and who has spoken."""

    def __init__(self) -> None:
        self._opening: list[Phrase] = []
        self._recent: deque[list[Phrase]] = deque(maxlen=_EARLIER_SENTENCES + 1)  # by sentence, the latest first
        self._number = -1
        self._hearer_last_spoke = -1
        self.speaker: str | None = None
        self.hearer: str | None = None  # the last one to speak before the present speaker

    def add(self, sentence: Sentence, speaker: str | None, number: int | None = None) -> None:
        """Move on to the next sentence, or to the one of this number."""
        if self.speaker and speaker != self.speaker:
            self.hearer = self.speaker
            self._hearer_last_spoke = self._number
        self.speaker = speaker
        self._sentence = sentence
        self._number = self._number + 1 if number is None else number
        if self._number - self._hearer_last_spoke > HORIZON:
            self.hearer = None
        phrases = noun_phrases(sentence, self._number, speaker)
        self._recent.appendleft(phrases)
        if self._number == 0:
            self._opening = phrases[:_MAX_OPENING_PHRASES]

    def problem(self, candidate: Candidate, pronoun: str | None) -> Problem:
        """Return the choices of a gap in the sentence last added. With ``pronoun``, they have features of agreement."""
        features = ChoiceFeatures(self._sentence, self._number, self.speaker, candidate, pronoun)
        names = [NOTHING, SPEAKER, HEARER] if self.speaker else [NOTHING]
        words, gap = self._sentence.words, candidate.gap
        return Problem(
            left=words[max(gap - CONTEXT_WORDS, 0) : gap],
            right=words[gap : gap + CONTEXT_WORDS],
            choices=[*map(features.party_choice, names), *features.phrase_choices(self._phrases_for(gap))],
        )

    def _phrases_for(self, gap: int) -> list[Phrase]:
        """Return the phrases before a gap, nearest first, then those of the opening, then subjects after the gap."""
        present, *earlier = self._recent
        before = [phrase for phrase in reversed(present) if phrase.end <= gap]
        for phrases in earlier:
            before += reversed(phrases[-_MAX_EARLIER_PHRASES:])
        before = before[:_MAX_EARLIER_PHRASES]
        opening = [phrase for phrase in self._opening if self._number > 0 and phrase not in before]
        later = [phrase for phrase in present if phrase.start >= gap and phrase.role.startswith("subject")]
        return before + opening + later[:_MAX_LATER_PHRASES]


def noun_phrases(sentence: Sentence, number: int, speaker: str | None) -> list[Phrase]:
    """Return the maximal noun phrases and the noun phrases that modify a noun, in the order of their ends.

    >>> tree = "(IP (NP (NP (NN 邻居)) (NP (NN 孩子))) (VP (VV 养) (NP (NN 金鱼))))"
    >>> [phrase.text for phrase in noun_phrases(example(tree), 0, None)]
    ['邻居', '邻居孩子', '金鱼']
    """
    phrases = []
    words = sentence.words
    for node, label in enumerate(sentence.label):
        if label not in sentence.groups.nominal or not sentence.is_entity(node) or _is_part_of_phrase(sentence, node):
            continue
        start, end, head = sentence.start[node], sentence.end[node], sentence.head[node]
        before = words[start - 1] if start > 0 else ""
        after = words[end] if end < len(words) else ""
        key_words = PhraseWords(words[head], words[start], words[end - 1], before, after)
        text = "".join(sentence.text[start:end])
        kind = describe_head(sentence, head)
        phrases.append(Phrase(number, start, end, text, node, key_words, kind, _role(sentence, node), speaker))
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
