"""The stages that give each ``*pro*`` of a tree its pronoun and, if asked, its antecedent (Zhang et al. 3.3, 4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eerecover.doc import Context, Doc, Prediction
from eerecover.learn.linear import Array
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.nrm.reader import NetworkReader, Reader
from eerecover.pronouns.resolver.mentions import Mentions
from eerecover.pronouns.resolver.problem import HEARER, SPEAKER, Phrase, Problem
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.records import Antecedent, Speaker
from eerecover.trees.labels import DROPPED_PRONOUN

if TYPE_CHECKING:
    from eerecover.pronouns.bert.adapted import AdaptedBert


def dropped_pronouns(doc: Doc) -> list[Prediction]:
    """Return the sentence's ``*pro*`` elements. In one gap, an object comes ahead of the next verb's subject."""
    if doc.is_context:
        return []
    dropped = [prediction for prediction in doc.predictions if prediction.type == DROPPED_PRONOUN]
    return sorted(dropped, key=lambda prediction: (prediction.candidate.gap, prediction.candidate.role))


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
        """Give each untyped ``*pro*`` of the batch its likeliest pronoun."""
        dropped, probabilities = self.classify(docs, context)
        numbers = probabilities.argmax(axis=1).tolist()
        scores = probabilities.max(axis=1).tolist()
        for prediction, number, score in zip(dropped, numbers, scores, strict=True):
            if not prediction.pronoun:
                prediction.pronoun = self.network.classes[number]
                prediction.pronoun_score = score

    def classify(self, docs: Sequence[Doc], context: Context) -> tuple[list[Prediction], Array]:
        """Return the batch's ``*pro*`` elements, and for each a row with the probability of each class.

        The model is shown every one, typed already or not, so that no answer depends on which are.
        """
        memory = context.memory(self._new_memory)
        persons = self.network.vocabulary.persons
        lines: list[Line] = []
        gaps: list[Gap] = []
        dropped: list[Prediction] = []
        for position, doc in enumerate(docs):
            if doc.number == 0:
                memory.trees = TreeContext()
                memory.last_line = None
            memory.trees.add(doc.sentence)
            memory.last_line = Line(doc.sentence.words, doc.speaker, memory.last_line, persons, doc.number)
            lines.append(memory.last_line)
            for prediction in dropped_pronouns(doc):
                dropped.append(prediction)
                gaps.append(Gap(position, prediction.candidate.gap, memory.trees.cues(prediction.candidate)))
        memory.reader.read(lines)
        return dropped, memory.reader.pronouns(gaps).classes

    def _new_memory(self) -> _PronounMemory:
        return _PronounMemory(self.reader(), TreeContext())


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
