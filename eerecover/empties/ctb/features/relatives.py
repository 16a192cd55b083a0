"""Features of the clause under an operator, which all the candidates in that clause share."""

from eerecover.empties.ctb.features.words import BRIEF, noun_verb_fit, verb_valency, word_classes, word_features
from eerecover.syntax.constructions import find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_WORDS_PER_SIZE = 3
_MAX_SIZE = 4


def relative_features(sentence: Sentence, binder: int) -> list[str]:
    """Return what the clause under an operator lacks, set against what its noun could be."""
    clause = binder if sentence.label[binder] in sentence.groups.clause else sentence.head_child[binder]
    setting = find_setting(sentence, clause)
    noun = setting.governor
    while sentence.label[sentence.head_child[clause]] in sentence.groups.clause:
        clause = sentence.head_child[clause]
    verb = sentence.head[clause]
    has_subject = overt_subject(sentence, clause) is not None
    marker = find_frame(sentence, sentence.parent[sentence.leaves[verb]]).marker
    valency = verb_valency(sentence, verb)
    lacks = f"{has_subject} {marker} {valency}"
    lacks_briefly = f"{has_subject} {valency[:BRIEF]}"
    size = min((sentence.end[binder] - sentence.start[binder]) // _WORDS_PER_SIZE, _MAX_SIZE)
    features = [
        # The kind of clause, and whether it has a subject and an object.
        f"relative={setting.name} {sentence.names[binder]}",
        f"lacks={lacks}",
        f"relative marker={marker}",
        f"kind,lacks={setting.name} {lacks} {noun is None}",
        # Its words.
        f"relative verb={sentence.words[verb]} {has_subject}",
        f"relative first={sentence.words[sentence.start[clause]]}",
        f"relative size={size} {has_subject}",
    ]
    # The noun that it modifies: one such as 消息 takes a whole clause, and one such as 地方 an adjunct's trace.
    for name in word_classes(sentence, noun):
        features += [f"noun class={name}", f"noun class,lacks={name} {lacks_briefly}"]
    if noun is not None:
        features += word_features(sentence, "noun", noun)
        features.append(f"saturation={sentence.lexicon.saturation.get(sentence.words[noun])} {lacks_briefly}")
        features += [f"noun fit={fit} {lacks_briefly}" for fit in noun_verb_fit(sentence, noun, verb)]
    return features
