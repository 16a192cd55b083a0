"""What the ranker is asked: a zero pronoun, and the choices of what it refers to."""

from typing import NamedTuple

from eerecover.syntax.persons import Persons

CONTEXT_WORDS = 8  # on each side of the gap
# The referents that are no phrase.
SPEAKER = "speaker"
HEARER = "hearer"
NOTHING = "nothing"


class PhraseWords(NamedTuple):
    """The words that stand for a phrase in the ranker. Beyond the sentence's edge, a word is ""."""

    head: str
    first: str
    last: str
    before: str
    after: str


class Phrase(NamedTuple):
    """A noun phrase: words ``start`` to ``end`` of a document's sentence of this number."""

    sentence: int
    start: int
    end: int
    text: str
    node: int
    words: PhraseWords
    kind: str  # its head, as ``describe_head`` gives it
    role: str  # such as "object VV"
    speaker: str | None


class Choice(NamedTuple):
    """A phrase, or one of ``SPEAKER``, ``HEARER`` and ``NOTHING``, with the features that relate it to a gap.

    ``prior`` is added to the ranker's score, once the gap is known to have an antecedent.
    """

    referent: Phrase | str
    features: list[str]
    prior: float = 0.0


class Problem(NamedTuple):
    """The words on each side of a zero pronoun, and what it could refer to. Phrases come last, nearest first."""

    left: list[str]
    right: list[str]
    choices: list[Choice]


def named_parties(persons: Persons) -> dict[str, str]:
    """Return the party to a conversation that each of two pronouns means.

    >>> named_parties(chinese.persons)
    {'我': 'speaker', '你': 'hearer'}
    """
    return {persons.speaker: SPEAKER, persons.hearer: HEARER}
