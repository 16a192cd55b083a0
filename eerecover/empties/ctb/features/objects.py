"""Features of a place for an object."""

from eerecover.doc import Candidate
from eerecover.empties.ctb.features.words import BRIEF, noun_verb_fit, verb_valency, word_classes, word_features
from eerecover.syntax.constructions import (
    Construction,
    Frame,
    find_frame,
    find_setting,
    fronted_topic,
    last_complement,
    overt_subject,
)
from eerecover.syntax.sentence import Sentence


def object_features(sentence: Sentence, candidate: Candidate) -> list[str]:
    """Return the features of an object's place: whether the verb wants one, and where that could have gone."""
    phrase, position = candidate.parent, candidate.position
    children = sentence.children[phrase]
    verb = sentence.head[phrase]
    frame = find_frame(sentence, phrase)
    rest = sentence.shape(children[position : position + 2])
    valency = verb_valency(sentence, verb)
    brief_valency = valency[:BRIEF]
    setting = "fragment"
    subject = topic = None
    if frame.clause is not None:
        setting = find_setting(sentence, frame.clause).name
        subject = overt_subject(sentence, frame.clause)
        topic = fronted_topic(sentence, frame.clause)
    # The licence is the word or the construction that lets the object be missing.
    if frame.marker:
        licence: str = frame.marker
    elif setting in (Construction.DISPOSAL, Construction.PASSIVE) or candidate.binder is not None:
        licence = setting
    else:
        licence = "free"
    fronted_name = None if frame.fronted is None else sentence.names[frame.fronted]
    subject_tag = None if subject is None else sentence.head_tag(subject)
    topic_name = None if topic is None else sentence.names[topic]
    features = word_features(sentence, "verb", verb)
    features += [
        # The licence, the verb and what follows it, alone and in pairs.
        f"licence={licence}",
        f"next={''.join(sentence.words[candidate.gap : candidate.gap + 1])}",
        f"valency={valency}",
        f"licence,rest={licence} {rest} {sentence.label[children[position - 1]]}",
        f"licence,valency={licence} {valency}",
        f"licence,verb={licence} {sentence.words[verb]}",
        f"licence,subject={licence} {subject is None} {brief_valency}",
        # What else the clause has that could be the object.
        f"setting={setting} {candidate.binder is None}",
        f"subject={subject_tag} {valency}",
        f"fronted={fronted_name} {brief_valency}",
        f"topic={topic_name} {subject is None} {brief_valency}",
        f"conjunct={licence} {frame.previous is None} {frame.following is None} {brief_valency}",
    ]
    for name in word_classes(sentence, verb):
        features += [
            f"verb class={name} {licence} {valency[:2]}",
            f"verb class,topic={name} {topic_name} {setting} {rest}",
        ]
    if subject is not None and candidate.binder is None:
        fits = noun_verb_fit(sentence, sentence.head[subject], verb)
        features += [f"subject fit={fit} {brief_valency}" for fit in fits]
    if frame.fronted is not None:
        features += _filler(sentence, "fronted", frame.fronted, verb, valency)
    if topic is not None:
        features += _filler(sentence, "topic", topic, verb, valency)
    return features + _conjuncts(sentence, phrase, frame, rest, valency)


def _filler(sentence: Sentence, name: str, filler: int, verb: int, valency: str) -> list[str]:
    """Return the features that tell whether a phrase before the verb is its object."""
    head = sentence.head[filler]
    features = word_features(sentence, name, head)
    features.append(f"{name},valency={valency}")
    features += [f"{name} fit={fit}" for fit in noun_verb_fit(sentence, head, verb)]
    features.append(f"{name} first={sentence.words[sentence.start[filler]]}")
    return features


def _conjuncts(sentence: Sentence, phrase: int, frame: Frame, rest: str, valency: str) -> list[str]:
    """Return the features that tell whether the verb shares the object of the VP after it, or of the one before."""
    features = []
    if frame.following is not None:
        between = sentence.shape(sentence.before(frame.following, 1))
        has_object = last_complement(sentence, frame.following) is not None
        features += [f"following={between} {has_object} {rest}", f"following,valency={between} {has_object} {valency}"]
    if frame.previous is not None:
        between = sentence.shape(sentence.after(frame.previous, 1))
        has_object = last_complement(sentence, frame.previous) is not None
        features.append(f"preceding={between} {has_object} {valency} {sentence.names[phrase]}")
    return features
