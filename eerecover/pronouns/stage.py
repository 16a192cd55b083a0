"""The last stage of recovery in trees: each ``*pro*`` gets its pronoun and, if asked, its antecedent."""

from collections.abc import Sequence
from typing import NamedTuple

from eerecover.kinds import Element
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.mentions import HEARER, SPEAKER, Mentions, Phrase
from eerecover.pronouns.network import PronounNetwork
from eerecover.pronouns.reader import Reader
from eerecover.pronouns.resolver import Resolver
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import DROPPED_PRONOUN

Referent = Phrase | str | None  # a string is a speaker's name


class Utterance(NamedTuple):
    """A sentence, its number in its document, and all its empty elements."""

    sentence: Sentence
    number: int
    speaker: str | None
    elements: list[Element]


class PronounStage:
    """Remembers a bounded amount about the earlier sentences of a document."""

    def __init__(self, reader: Reader, network: PronounNetwork, resolver: Resolver | None) -> None:
        self._reader, self._network, self._resolver = reader, network, resolver
        self._context, self._mentions = TreeContext(), Mentions()
        self._line: Line | None = None

    def run(self, batch: Sequence[Utterance]) -> list[list[tuple[int, Referent]]]:
        """Type the elements in place. With a resolver, return each sentence's gaps and what they refer to."""
        dropped = [
            # In one gap, the object of the verb before comes ahead of the subject of the verb after.
            sorted(
                (e for e in utterance.elements if e.type == DROPPED_PRONOUN),
                key=lambda e: (e.candidate.gap, e.candidate.role),
            )
            for utterance in batch
        ]
        self._type(batch, dropped)
        return self._resolve(self._resolver, batch, dropped) if self._resolver else [[] for _ in batch]

    def _type(self, batch: Sequence[Utterance], dropped: list[list[Element]]) -> None:
        """The model is shown every ``*pro*``, typed already or not, so that no answer depends on which are."""
        lines, gaps = [], []
        for position, (sentence, number, speaker, _) in enumerate(batch):
            if number == 0:
                self._context, self._line = TreeContext(), None
            self._context.add(sentence)
            self._line = Line(sentence.words, speaker, self._line, self._network.vocabulary.persons, number)
            lines.append(self._line)
            gaps += [Gap(position, e.candidate.gap, self._context.cues(e.candidate)) for e in dropped[position]]
        self._reader.read(lines)
        shares = self._reader.pronouns(gaps).classes
        best = zip(shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist(), strict=True)
        for element, (number, score) in zip(
            (element for elements in dropped for element in elements), best, strict=True
        ):
            if not element.pronoun:
                element.pronoun, element.pronoun_score = self._network.classes[number], score

    def _resolve(
        self, resolver: Resolver, batch: Sequence[Utterance], dropped: list[list[Element]]
    ) -> list[list[tuple[int, Referent]]]:
        """An abstract pronoun refers to no phrase."""
        problems, parties = {}, {}
        for (sentence, number, speaker, _), elements in zip(batch, dropped, strict=True):
            if number == 0:
                self._mentions = Mentions()
            self._mentions.add(sentence, speaker, number)
            for element in elements:
                if element.pronoun in sentence.grammar.overt_pronouns:
                    problems[element] = self._mentions.problem(element.candidate, element.pronoun)
                    parties[element] = {SPEAKER: self._mentions.speaker, HEARER: self._mentions.hearer}
        choices = resolver.resolve(list(problems.values()), [element.pronoun for element in problems])
        found: dict[Element, Referent] = {
            element: choice if isinstance(choice, Phrase) else parties[element].get(choice)
            for element, choice in zip(problems, choices, strict=True)
        }
        return [[(element.candidate.gap, found.get(element)) for element in elements] for elements in dropped]
