"""Deciding a pronoun and its antecedent together, so that they agree and gaps with one referent get one pronoun."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eerecover.doc import Context, Doc, Prediction
from eerecover.learn.linear import BinaryModel, softmax
from eerecover.pronouns.acceptability import acceptability_features
from eerecover.pronouns.agreement import agreeing_pronouns
from eerecover.pronouns.class_priors import (
    EarlierSubject,
    Probabilities,
    after_subject,
    allowed_probabilities,
    earlier_subject,
    likeliest,
)
from eerecover.pronouns.discourse import HORIZON
from eerecover.pronouns.places import dropped_pronouns, may_be_written
from eerecover.pronouns.resolver.mentions import Mentions, Poser
from eerecover.pronouns.resolver.problem import (
    HEARER,
    NAME_TAG,
    NOTHING,
    SPEAKER,
    Choice,
    Phrase,
    Problem,
    named_parties,
)
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.records import Antecedent, Speaker

_RESOLVER_WEIGHT = 0.5  # of its score, beside the pronoun network's log probability; chosen on the dev parts
_MIN_PROBABILITY = 1e-6
_SURE_PARTY = 0.7  # ranking is slow, and all but never overrules a first or second person that is this likely

ReferentKey = tuple[int, int, int] | str
Chains = dict[ReferentKey, str]  # the pronoun that each third-person referent has got


class OpenGap(NamedTuple):
    """A dropped pronoun before its chain is decided."""

    doc: Doc
    prediction: Prediction
    probabilities: Probabilities  # of the classes that its predicate and its document allow
    poser: Poser  # of the choice of its antecedent
    parties: dict[str, str | None]  # the names of the speaker and the hearer
    written_genders: frozenset[str]  # the feminine pronouns that the text has used lately
    own_name: Phrase | None  # of the speaker, in the text


class _Ranking(NamedTuple):
    """The resolver's score for each choice of a gap that has this pronoun."""

    pronoun: str
    problem: Problem
    scores: list[float]


class _ChainMemory:
    """The mentions of the present document, and what has been decided in it."""

    def __init__(self) -> None:
        self.mentions = Mentions()
        self.while_typing: Chains = {}
        self.while_resolving: Chains = {}
        self.last_subject: EarlierSubject | None = None


@dataclass(frozen=True)
class ChainStage:
    """Sets each dropped pronoun's final ``pronoun`` and, under the option ``resolve``, its ``referent``.

    The antecedents are chosen anew once the pronouns are final, as a second run over the output would choose them.
    """

    ranker: Resolver
    acceptability: BinaryModel | None = None  # of the pronouns of raw text

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for gap, choice in self.decide(docs, context, resolve=context.options["resolve"]):
            gap.prediction.referent = _referent(choice, gap)

    def decide(
        self, docs: Sequence[Doc], context: Context, resolve: bool, anaphoric: bool = False
    ) -> list[tuple[OpenGap, Phrase | str]]:
        """Set the pronouns. With ``resolve``, return each gap with its nearest antecedent, or else ``NOTHING``.

        If ``anaphoric``, that is the answer only where no antecedent agrees.
        """
        memory = context.memory(_ChainMemory)
        decided = []
        for horizon in _horizons(docs):
            if horizon[0].number % HORIZON == 0:
                memory.while_typing, memory.while_resolving, memory.last_subject = {}, {}, None
            gaps = [gap for doc in horizon for gap in _open_gaps(doc, memory)]
            rankings = self._rank(
                [gap for gap in gaps if resolve or self._judges(gap) or not _is_sure(gap.probabilities, gap)]
            )
            for gap in gaps:
                self._set_pronoun(gap, rankings, memory)
            for gap in gaps if resolve else ():
                pronoun, ranking = str(gap.prediction.pronoun), rankings[gap.prediction]
                known = gap._replace(probabilities={pronoun: 1.0})
                final = ranking if ranking.pronoun == pronoun else self._rank([known])[gap.prediction]
                decided.append((gap, _best_pair(known, final, memory.while_resolving, anaphoric)[0]))
        return decided

    def _rank(self, gaps: Sequence[OpenGap]) -> dict[Prediction, _Ranking]:
        """Return the ranking of each gap's choices, given its likeliest pronoun."""
        pronouns = [likeliest(gap.probabilities) for gap in gaps]
        problems = [gap.poser.pose(pronoun) for gap, pronoun in zip(gaps, pronouns, strict=True)]
        rankings = map(_Ranking, pronouns, problems, self.ranker.rank(problems, pronouns))
        return dict(zip((gap.prediction for gap in gaps), rankings, strict=True))

    def _judges(self, gap: OpenGap) -> bool:
        """Return whether a gap's pronoun may be written into the user's text, so that its acceptability is needed."""
        return self.acceptability is not None and may_be_written(gap.prediction, gap.doc)

    def _set_pronoun(self, gap: OpenGap, rankings: dict[Prediction, _Ranking], memory: _ChainMemory) -> None:
        """Give a gap its final pronoun, unless it came with one."""
        doc, prediction = gap.doc, gap.prediction
        probabilities = after_subject(gap.probabilities, doc, prediction, gap.poser.phrases, memory.last_subject)
        pronoun = likeliest(probabilities)
        probability, is_sure = probabilities[pronoun], _is_sure(probabilities, gap)
        is_judged = self._judges(gap)
        if not is_sure or is_judged:
            ranking = rankings.get(prediction) or self._rank([gap])[prediction]
            allowed = gap._replace(probabilities={pronoun: probability} if is_sure else probabilities)
            referent, pronoun, probability = _best_pair(allowed, ranking, memory.while_typing, False)
        if prediction.pronoun_probabilities is not None:
            prediction.pronoun, prediction.pronoun_score = pronoun, min(probability, 1.0)
            if self.acceptability and is_judged and pronoun in doc.sentence.grammar.overt_pronouns:
                prediction.insertion_features = _insertion_features(gap, ranking, referent)
                prediction.acceptability = self.acceptability.probability(prediction.insertion_features)
        if prediction.candidate.role == "subject":
            memory.last_subject = earlier_subject(doc, prediction, memory.last_subject)


def _is_sure(probabilities: Probabilities, gap: OpenGap) -> bool:
    """Return whether no antecedent could change the pronoun: it is abstract, or a likely first or second person."""
    grammar, pronoun = gap.doc.sentence.grammar, likeliest(probabilities)
    is_likely_party = pronoun in grammar.persons.parties and probabilities[pronoun] >= _SURE_PARTY
    return is_likely_party or pronoun not in grammar.overt_pronouns


def _horizons(docs: Sequence[Doc]) -> list[Sequence[Doc]]:
    """Return the batch cut wherever a chunk may start (parallel/chunks.py). No decision reaches across such a place."""
    starts = [position for position, doc in enumerate(docs) if position == 0 or doc.number % HORIZON == 0]
    return [docs[start:end] for start, end in pairwise([*starts, len(docs)])]


def _open_gaps(doc: Doc, memory: _ChainMemory) -> Iterator[OpenGap]:
    """Take in the mentions of the next sentence, and yield its gaps."""
    if doc.number == 0:
        memory.mentions = Mentions()
    mentions = memory.mentions
    mentions.add(doc.sentence, doc.speaker, doc.number, doc.evidence.states if doc.evidence else None)
    parties = {SPEAKER: mentions.speaker, HEARER: mentions.hearer}
    genders, own_name = mentions.lately(doc.sentence.grammar.persons.genders), mentions.own_name()
    for prediction in dropped_pronouns(doc):
        probabilities = allowed_probabilities(doc, prediction, mentions)
        yield OpenGap(doc, prediction, probabilities, mentions.poser(prediction.candidate), parties, genders, own_name)


def _insertion_features(gap: OpenGap, ranking: _Ranking, referent: Phrase | str) -> list[str]:
    shares = softmax(np.array(ranking.scores, np.float32)).tolist()  # that of no referent is first
    chosen = next(number for number, choice in enumerate(ranking.problem.choices) if choice.referent is referent)
    return acceptability_features(gap.doc, gap.prediction, referent, shares[chosen], shares[0])


def _best_pair(gap: OpenGap, ranking: _Ranking, chains: Chains, anaphoric: bool) -> tuple[Phrase | str, str, float]:
    """Return the best antecedent and pronoun that agree, with the pronoun's probability, and add them to the chains."""
    grammar = gap.doc.sentence.grammar
    referent: Phrase | str = NOTHING
    pronoun = likeliest(gap.probabilities)
    probability, best = gap.probabilities[pronoun], -math.inf
    if pronoun not in grammar.overt_pronouns:
        return referent, pronoun, probability
    for choice, score in sorted(_weighed_choices(ranking, anaphoric), key=lambda pair: -pair[1]):
        if _RESOLVER_WEIGHT * score <= best:  # even a certain pronoun would not help this choice, or a later one
            break
        if options := _pronouns_for(choice.referent, gap, chains):
            name = likeliest(options)
            total = math.log(max(options[name], _MIN_PROBABILITY)) + _RESOLVER_WEIGHT * score
            if total > best:
                best, referent, pronoun, probability = total, choice.referent, name, options[name]
    if isinstance(referent, Phrase) and pronoun not in grammar.persons.parties:
        chains.setdefault(_key(referent), pronoun)
    return referent, pronoun, probability


def _weighed_choices(ranking: _Ranking, anaphoric: bool) -> list[tuple[Choice, float]]:
    """Return each choice with its score. The priors rank the antecedents, and leave it open whether there is one."""
    (nothing, of_nothing), *others = zip(ranking.problem.choices, ranking.scores, strict=True)
    if not others:
        return [(nothing, of_nothing)]
    shift = max(score for _, score in others) - max(score + choice.prior for choice, score in others)
    weighed = [(choice, score + choice.prior + shift) for choice, score in others]
    return weighed if anaphoric else [(nothing, of_nothing), *weighed]


def _pronouns_for(referent: Phrase | str, gap: OpenGap, chains: Chains) -> Probabilities:
    """Return the overt pronouns that agree with a referent and with its chain, each with its probability."""
    grammar = gap.doc.sentence.grammar
    persons = grammar.persons
    if not isinstance(referent, Phrase):
        allowed = persons.of_party.get(referent, grammar.overt_pronouns)
        return {name: probability for name, probability in gap.probabilities.items() if name in allowed}
    agreeing = agreeing_pronouns(referent, gap.doc.number, gap.doc.speaker, persons)
    if referent.origin:
        agreeing &= persons.agreement[referent.origin.trait]
    options = {name: probability for name, probability in gap.probabilities.items() if name in agreeing}
    for name, gender in persons.genders.items():
        has_evidence = name in gap.written_genders or not gender.evidence.isdisjoint(referent.traits_nearby)
        if name in options and gender.otherwise in options and not has_evidence:
            options[gender.otherwise] += options.pop(name)
    if earlier := chains.get(_key(referent)):
        return {name: weight for name, weight in options.items() if name == earlier or name in persons.parties}
    return options


def _key(phrase: Phrase) -> ReferentKey:
    """Return what all the phrases of one chain share: a name, or else the place of the chain's noun phrase."""
    origin = phrase.origin or phrase
    return origin.text if origin.kind.startswith(NAME_TAG) else (origin.sentence, origin.start, origin.end)


def _referent(choice: Phrase | str, gap: OpenGap) -> Antecedent | Speaker | None:
    """Return where the chain of an antecedent starts: at a party to the conversation, a name or a noun phrase."""
    if isinstance(choice, Phrase):
        party = named_parties(gap.doc.sentence.grammar.persons).get(str(gap.prediction.pronoun), "")
        if gap.parties.get(party) and choice.trait in gap.doc.sentence.grammar.persons.parties:
            choice = party
        else:
            origin = (party == SPEAKER and gap.own_name) or choice.origin or choice
            return Antecedent(origin.sentence, origin.start, origin.end, origin.text)
    name = gap.parties.get(choice)
    return None if name is None else Speaker(name)
