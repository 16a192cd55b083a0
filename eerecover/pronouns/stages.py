"""The stages that give each ``*pro*`` of a tree its pronoun and, if asked, its antecedent (Zhang et al. 3.3, 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from eerecover.doc import Context, Doc, Prediction
from eerecover.errors import ModelError
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import Encoded, Gap, Line, word_cues
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.nrm.reader import NetworkReader, Reader
from eerecover.pronouns.places import (
    add_likely_places,
    add_marked_places,
    dropped_pronouns,
    likeliest_roles,
    marked_gaps,
    may_be_written,
)
from eerecover.pronouns.resolver.mentions import Mentions
from eerecover.pronouns.resolver.problem import HEARER, SPEAKER, Phrase, Problem
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.records import Antecedent, Speaker

if TYPE_CHECKING:
    from eerecover.pronouns.bert.adapted import AdaptedBert


@dataclass(slots=True)
class _PronounMemory:
    """A bounded amount about the earlier sentences of a document."""

    reader: Reader
    trees: TreeContext
    last_line: Line | None = None


@dataclass(frozen=True, eq=False)
class PronounStage:
    """Sets the ``pronoun`` and ``pronoun_score`` of each ``*pro*`` that came without one."""

    network: PronounNetwork
    bert: "AdaptedBert | None" = None

    def reader(self) -> Reader:
        """Return a fresh pass of the pronoun model over a stream of documents."""
        reader = NetworkReader(self.network)
        return self.bert.reader(reader) if self.bert else reader

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        """Give each untyped dropped pronoun of the batch its likeliest class.

        The model is shown every one, typed already or not, so that no answer depends on which are.
        """
        memory = context.memory(self._new_memory)
        lines = [self._next_line(doc, memory) for doc in docs]
        memory.reader.read(lines)
        if self.network.state_width and any(doc.text for doc in docs):
            for doc, odds in zip(docs, memory.reader.positions(), strict=True):
                _add_places(doc, odds)
        gaps: list[Gap] = []
        dropped: list[Prediction] = []
        for position, doc in enumerate(docs):
            if doc.number == 0:
                memory.trees = TreeContext()
            memory.trees.add(doc.sentence)
            for prediction in dropped_pronouns(doc):
                dropped.append(prediction)
                gaps.append(Gap(position, prediction.candidate.gap, memory.trees.cues(prediction.candidate)))
                if may_be_written(prediction, doc):
                    persons = self.network.vocabulary.persons
                    prediction.cues = [*word_cues(lines[position], gaps[-1].position, persons), *gaps[-1].cues]
        for prediction, row in zip(dropped, memory.reader.pronouns(gaps).classes.tolist(), strict=True):
            if not prediction.pronoun:
                prediction.pronoun_probabilities = dict(zip(self.network.classes, row, strict=True))
                prediction.pronoun_score = max(row)
                prediction.pronoun = self.network.classes[row.index(prediction.pronoun_score)]

    def _next_line(self, doc: Doc, memory: _PronounMemory) -> Line:
        """Return the sentence as the network reads it."""
        encoded = None
        if width := self.network.state_width:
            states = doc.evidence.states if doc.evidence else np.zeros((1, width), np.float32)  # it has no words
            if states.shape[1] != width:
                raise ModelError("the model's pronoun network does not fit its encoder; copy the model again")
            encoded = Encoded(states, doc.text.turn if doc.text else None)
        previous = memory.last_line if doc.number else None
        persons = self.network.vocabulary.persons
        memory.last_line = Line(doc.sentence.words, doc.speaker, previous, persons, doc.number, encoded)
        return memory.last_line

    def _new_memory(self) -> _PronounMemory:
        return _PronounMemory(self.reader(), TreeContext())


def _add_places(doc: Doc, odds: Array) -> None:
    """Give a sentence of raw text the places that its user marked, or else those that are likely."""
    if doc.text is None or doc.is_context:
        return
    if doc.text.marks:
        add_marked_places(doc, likeliest_roles(marked_gaps(doc), odds))
    else:
        add_likely_places(doc, odds)


class _ResolverMemory:
    """The mentions of the present document."""

    def __init__(self) -> None:
        self.mentions = Mentions()


@dataclass(frozen=True)
class ResolverStage:
    """Sets the ``referent`` of each ``*pro*``, under the option ``resolve``. An abstract pronoun has none."""

    ranker: Resolver

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        """Give each overt ``*pro*`` of the batch the phrase or speaker that it most likely refers to."""
        if not context.options["resolve"]:
            return
        memory = context.memory(_ResolverMemory)
        anaphors: list[Prediction] = []
        problems: list[Problem] = []
        parties: list[dict[str, str | None]] = []
        for doc in docs:
            if doc.number == 0:
                memory.mentions = Mentions()
            mentions = memory.mentions
            mentions.add(doc.sentence, doc.speaker, doc.number)
            for prediction in dropped_pronouns(doc):
                if prediction.pronoun in doc.sentence.grammar.overt_pronouns:
                    anaphors.append(prediction)
                    problems.append(mentions.problem(prediction.candidate, prediction.pronoun))
                    parties.append({SPEAKER: mentions.speaker, HEARER: mentions.hearer})
        choices = self.ranker.resolve(problems, [prediction.pronoun for prediction in anaphors])
        for prediction, choice, names in zip(anaphors, choices, parties, strict=True):
            if isinstance(choice, Phrase):
                prediction.referent = Antecedent(choice.sentence, choice.start, choice.end, choice.text)
            else:
                name = names.get(choice)
                prediction.referent = None if name is None else Speaker(name)
