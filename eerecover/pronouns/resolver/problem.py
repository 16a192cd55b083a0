"""What the ranker is asked: a zero pronoun, and the choices of what it refers to."""

from typing import NamedTuple

from eerecover.learn.linear import Array
from eerecover.syntax.persons import Persons

CONTEXT_WORDS = 8  # on each side of the gap
# The referents that are no phrase.
SPEAKER = "speaker"
HEARER = "hearer"
NOTHING = "nothing"
NAME_TAG = "NR"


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
    clause: int | None  # the node of the clause that it is in
    trait: str  # as ``referent_trait`` gives it
    traits_nearby: frozenset[str]  # those of the words from its start to the end of its sentence
    state: Array | None = None  # the encoder's row for its head
    origin: "Phrase | None" = (
        None  # for a pronoun of the third person, the name or noun phrase that its chain starts at
    )

    def is_at(self, other: "Phrase") -> bool:
        """Return whether the other phrase is over the same words."""
        return self[:3] == other[:3]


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
    states: Array | None = None  # the encoder's rows for the words on the gap's two sides, end to end


def named_parties(persons: Persons) -> dict[str, str]:
    """Return the party to a conversation that each of two pronouns means.

    >>> named_parties(chinese.persons)
    {'我': 'speaker', '你': 'hearer'}
    """
    return {persons.speaker: SPEAKER, persons.hearer: HEARER}
