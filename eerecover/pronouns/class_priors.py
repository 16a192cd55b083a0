"""What the grammar and the discourse say of a gap's pronoun, before any antecedent is looked for."""

from typing import NamedTuple

from eerecover.doc import Doc, Prediction
from eerecover.empties.ctb.constraints import follows_only_a_condition
from eerecover.pronouns.agreement import is_imperative, unlicensed_classes
from eerecover.pronouns.resolver.mentions import THIRD_PERSON, Mentions
from eerecover.pronouns.resolver.problem import Phrase

Probabilities = dict[str, float]  # by class


class EarlierSubject(NamedTuple):
    """The last dropped subject before a gap, once it has its pronoun."""

    doc: Doc
    prediction: Prediction
    question: Doc | None  # the last sentence that asks something of a dropped 你


def earlier_subject(doc: Doc, prediction: Prediction, before: EarlierSubject | None) -> EarlierSubject:
    """Return what the next gaps need to know of a subject that has got its pronoun."""
    persons = doc.sentence.grammar.persons
    asks_hearer = prediction.pronoun == persons.hearer and not persons.questions.isdisjoint(doc.sentence.words)
    return EarlierSubject(doc, prediction, doc if asks_hearer else before and before.question)


def likeliest(probabilities: Probabilities) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def allowed_probabilities(doc: Doc, prediction: Prediction, mentions: Mentions) -> Probabilities:
    """Return the network's probabilities, without the classes that the predicate or the document rules out."""
    grammar = doc.sentence.grammar
    persons = grammar.persons
    if prediction.pronoun_probabilities is None:  # it came with the input
        return {str(prediction.pronoun): 1.0}
    probabilities = dict(prediction.pronoun_probabilities)
    for name in unlicensed_classes(doc.sentence, prediction.candidate):
        probabilities.pop(name, None)
    # From a class to the one that gets its probability.
    moves = {name: gender.otherwise for name, gender in persons.genders.items() if not mentions.lately(gender.evidence)}
    if mentions.lately([persons.speaker, THIRD_PERSON]) == {persons.speaker}:  # the text tells of the speaker alone
        moves |= dict.fromkeys(sorted(persons.agreement["name"] - persons.parties), persons.speaker)
    if is_imperative(doc.sentence, prediction.candidate):
        moves[persons.speaker] = persons.hearer
    if prediction.must_be_overt:
        moves |= {name: persons.stand_ins.get(name, "") for name in probabilities if name not in grammar.overt_pronouns}
    allowed = dict.fromkeys((name for name in probabilities if name not in moves), 0.0)
    for name, probability in probabilities.items():
        if (target := moves.get(name, name)) in allowed:
            allowed[target] += probability
    return _normalised(allowed)


def after_subject(
    probabilities: Probabilities,
    doc: Doc,
    prediction: Prediction,
    phrases: list[Phrase],
    earlier: EarlierSubject | None,
) -> Probabilities:
    """Return a gap's probabilities in the light of the dropped subjects just before it."""
    if earlier is None or prediction.pronoun_probabilities is None or prediction.candidate.role == "object":
        return probabilities
    persons, pronoun = doc.sentence.grammar.persons, str(earlier.prediction.pronoun)
    if earlier.question and _answers(doc, earlier.question):  # whoever was asked speaks of themselves
        # The parser, which sees no question, may have taken the answer for a command and so ruled out 我.
        return _merged(
            {persons.speaker: 0.0, **probabilities}, frozenset({persons.speaker, persons.hearer}), persons.speaker
        )
    if earlier.doc is not doc or pronoun not in persons.parties or _has_subject_between(earlier, prediction, phrases):
        return probabilities
    if follows_only_a_condition(doc.sentence, prediction.candidate.parent):  # the condition is the actor's own
        return _merged(probabilities, persons.parties, pronoun)
    # One sentence does not waver between 我 and 我们, or between 你 and 你们.
    return _merged(probabilities, next(party for party in persons.of_party.values() if pronoun in party), pronoun)


def _merged(probabilities: Probabilities, names: frozenset[str], kept: str) -> Probabilities:
    """Return the probabilities with those of these pronouns given to one of them, unless that one is ruled out."""
    if kept not in probabilities:
        return probabilities
    others = {name: probability for name, probability in probabilities.items() if name not in names}
    return {kept: sum(probabilities.get(name, 0.0) for name in sorted(names)), **others}


def _has_subject_between(earlier: EarlierSubject, prediction: Prediction, phrases: list[Phrase]) -> bool:
    between = range(earlier.prediction.candidate.gap, prediction.candidate.gap)
    return any(
        p.sentence == earlier.doc.number and p.start in between and p.role.startswith("subject") for p in phrases
    )


def _answers(doc: Doc, earlier: Doc) -> bool:
    """Return whether a sentence is a statement that may be another person's answer to the one just before it."""
    persons = doc.sentence.grammar.persons
    if doc.speaker and earlier.speaker:
        is_new_turn = doc.speaker != earlier.speaker
    else:
        is_new_turn = doc.text is None or earlier.text is None or doc.text.turn != earlier.text.turn
    is_statement = (persons.questions | persons.commands).isdisjoint(doc.sentence.words)
    return is_new_turn and doc.number == earlier.number + 1 and is_statement


def _normalised(weights: Probabilities) -> Probabilities:
    total = sum(weights.values()) or 1.0
    return {name: weight / total for name, weight in weights.items()}
