"""Whether a reader would accept a pronoun at its place: the right referent, in a word that Chinese would write.

A logistic head learns this from judged insertions (treebank/insertions). It reads how sure the earlier stages were, and
the cues of the gap. Stored models know its features by their exact text.
"""

from eerecover.doc import Doc, Prediction
from eerecover.encoder.evidence import step_features
from eerecover.learn.linear import log_odds
from eerecover.pronouns.resolver.problem import Phrase

_MAX_DISTANCE = 3  # in sentences
_WORDS_PER_SIZE = 4
_MAX_SIZE = 8


def acceptability_features(
    doc: Doc, gap: Prediction, referent: Phrase | str, of_referent: float, of_none: float
) -> list[str]:
    """Return the features of a gap's final pronoun.

    ``of_referent`` and ``of_none`` are the resolver's probabilities of the chosen referent, and of there being none.
    """
    assert gap.pronoun_probabilities is not None
    sentence, position, role, pronoun = doc.sentence, gap.candidate.gap, gap.candidate.role, str(gap.pronoun)
    persons = sentence.grammar.persons
    kind = pronoun if pronoun in persons.parties else "thing" if pronoun in persons.things else "person"
    probabilities = {
        "place": gap.place_score,
        f"place {role}": gap.place_score,
        "pronoun": gap.pronoun_score or 0.0,
        f"pronoun {kind}": gap.pronoun_score or 0.0,
        "network": gap.pronoun_probabilities[pronoun],
        "element": gap.score,
        "referent": of_referent,
        "none": of_none,
        f"none {kind}": of_none,
    }
    words, tags = ["", *sentence.words, "", "", ""], ["", *sentence.tags, "", "", ""]  # so word n is at n + 1
    cues = [
        *gap.cues,
        f"second={words[position + 2]}",
        f"tag={tags[position + 1]}",
        f"tags={' '.join(tags[position : position + 3])}",
        f"end={sentence.words[-1]}",
        f"size={min(len(sentence.words) // _WORDS_PER_SIZE, _MAX_SIZE)}",
        f"number={min(doc.number, _MAX_DISTANCE)}",
    ]
    features = [f"class={pronoun} {role}", *cues, *(f"{kind} {role} {cue}" for cue in cues)]
    if isinstance(referent, Phrase):
        distance = min(doc.number - referent.sentence, _MAX_DISTANCE)
        features += [f"antecedent={kind} {referent.role.split()[0]} {distance}", f"kind={pronoun} {referent.kind}"]
    else:
        features.append(f"antecedent={kind} {referent}")
    for name, probability in probabilities.items():
        features += step_features(name, log_odds(probability))
    return features
