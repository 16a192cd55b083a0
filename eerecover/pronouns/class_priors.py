"""What the grammar and the discourse say of a gap's pronoun, before any antecedent is looked for."""

from typing import NamedTuple

from eerecover.doc import Doc, Prediction
from eerecover.pronouns.agreement import is_imperative, unlicensed_classes
from eerecover.pronouns.resolver.mentions import THIRD_PERSON, Mentions
from eerecover.pronouns.resolver.problem import Phrase, Problem

Probabilities = dict[str, float]  # by class

_ANSWER_ODDS = 3.0  # for 我, in the answer to a question whose dropped subject was 你


class EarlierSubject(NamedTuple):
    """The last dropped subject before a gap, once it has its pronoun."""

    doc: Doc
    prediction: Prediction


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
    probabilities: Probabilities, doc: Doc, prediction: Prediction, problem: Problem, earlier: EarlierSubject | None
) -> Probabilities:
    """Return a gap's probabilities in the light of the last dropped subject, unless an overt one has come since."""
    if (
        earlier is None
        or prediction.candidate.role == "object"
        or _has_subject_between(earlier, doc, prediction, problem)
    ):
        return probabilities
    persons, pronoun = doc.sentence.grammar.persons, str(earlier.prediction.pronoun)
    weighed = dict(probabilities)
    if earlier.doc is doc and pronoun in weighed:
        # One sentence does not waver between 我 and 我们, or between 你 and 你们.
        party = next((party for party in persons.of_party.values() if pronoun in party), {pronoun})
        weighed[pronoun] = sum(weighed.pop(name, 0.0) for name in sorted(party))
    elif pronoun == persons.hearer and persons.speaker in weighed and _answers(doc, earlier.doc):
        weighed[persons.speaker] *= _ANSWER_ODDS
    return _normalised(weighed)


def _has_subject_between(earlier: EarlierSubject, doc: Doc, prediction: Prediction, problem: Problem) -> bool:
    since, until = (earlier.doc.number, earlier.prediction.candidate.gap), (doc.number, prediction.candidate.gap)
    phrases = (choice.referent for choice in problem.choices if isinstance(choice.referent, Phrase))
    return any(
        since <= (phrase.sentence, phrase.start) < until and phrase.role.startswith("subject") for phrase in phrases
    )


def _answers(doc: Doc, earlier: Doc) -> bool:
    """Return whether a sentence is a statement that may be another person's answer to the one just before it."""
    questions = doc.sentence.grammar.persons.questions
    if doc.speaker and earlier.speaker:
        is_new_turn = doc.speaker != earlier.speaker
    else:
        is_new_turn = doc.text is None or earlier.text is None or doc.text.turn != earlier.text.turn
    follows_question = doc.number == earlier.number + 1 and not questions.isdisjoint(earlier.sentence.words)
    return is_new_turn and follows_question and questions.isdisjoint(doc.sentence.words)


def _normalised(weights: Probabilities) -> Probabilities:
    total = sum(weights.values()) or 1.0
    return {name: weight / total for name, weight in weights.items()}
