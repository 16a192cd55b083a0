"""Features of a place for a subject."""

from eerecover.doc import Candidate, Doc
from eerecover.empties.ctb.features.words import BRIEF, noun_verb_fit, verb_valency, word_classes, word_features
from eerecover.syntax.constructions import RELATIVES, find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_COMMA_GRADES = 4  # of the probability that a comma ends a sentence
_WORDS_PER_SIZE = 2
_MAX_SIZE = 5
_MAX_TO_CONJUNCT = 3  # sisters: the conjunct, a comma and a conjunction


def subject_features(doc: Doc, candidate: Candidate) -> list[str]:
    """Return the features of a subject's place: its predicate, what comes before it, and what governs its clause."""
    sentence = doc.sentence
    label, groups, words = sentence.label, sentence.groups, sentence.words
    parent, gap, case = candidate.parent, candidate.gap, candidate.case
    node = sentence.children[parent][candidate.position]
    is_conjunct = label[parent] in groups.verb_phrase
    predicate = node if is_conjunct else sentence.head_child[parent]
    subject = None if is_conjunct else overt_subject(sentence, parent)
    verb = sentence.head[predicate]
    mark = words[gap - 1] if gap > 0 and sentence.tags[gap - 1] in groups.punctuation else ""
    comma = doc.commas.get(gap - 1)
    features = [
        f"case={case}",
        # What comes just before the place.
        f"left={case} {sentence.shape(sentence.before(node, 2))}",
        f"previous={case} {mark}",
        f"comma={case} {None if comma is None else int(comma * _COMMA_GRADES)}",
        # The predicate after it.
        f"first={case} {words[gap]}",
        f"first tag={case} {sentence.tags[gap]}",
        f"verb={case} {words[verb]}",
        f"verb tag={case} {sentence.tags[verb]}",
        f"size={case} {min((sentence.end[predicate] - gap) // _WORDS_PER_SIZE, _MAX_SIZE)}",
        f"marker={case} {find_frame(sentence, sentence.parent[sentence.leaves[verb]]).marker}",
    ]
    features += [f"verb class={case} {name}" for name in word_classes(sentence, verb)]
    if case == "early":  # the adjuncts between the place and the VP
        features.append(f"skipped={sentence.shape([node, *sentence.after(node, 2)])}")
        features += [f"skipped class={name}" for name in word_classes(sentence, sentence.head[node])]
    elif subject is not None:
        features += _rival_subject(doc, subject, verb)
    elif candidate.position > 0:  # the adjunct before the place
        left = sentence.children[parent][candidate.position - 1]
        features.append(f"left word={case} {sentence.head_word(left)}")
        features += [f"left class={name}" for name in word_classes(sentence, sentence.head[left])]
    if is_conjunct or label[sentence.parent[parent]] in groups.clause:
        sisters = sentence.before(node if is_conjunct else parent, _MAX_TO_CONJUNCT)
        earlier = [sister for sister in sisters if sentence.children[sister]]
        if earlier:
            features += _earlier_conjunct(sentence, case, earlier[-1], verb)
    if not is_conjunct:
        features += _governor(sentence, case, parent)
    return features


def _rival_subject(doc: Doc, subject: int, verb: int) -> list[str]:
    """Return the features that tell whether a phrase before the VP is its subject, or only a topic or a date."""
    sentence = doc.sentence
    head = sentence.head[subject]
    valency = verb_valency(sentence, verb)
    features = word_features(sentence, "subject", head)
    features += [
        f"argument={subject in doc.clauses.arguments} {sentence.label[subject]}",
        f"subject,valency={sentence.tags[head]} {valency}",
    ]
    features += [f"subject fit={fit} {valency[:BRIEF]}" for fit in noun_verb_fit(sentence, head, verb)]
    features += [f"subject class={name}" for name in word_classes(sentence, head)]
    return features


def _earlier_conjunct(sentence: Sentence, case: str, earlier: int, verb: int) -> list[str]:
    """Return the features that tell whether a predicate carries on from the one before, and so needs no subject."""
    earlier_valency = verb_valency(sentence, sentence.head[earlier])
    return [
        f"earlier={case} {sentence.label[earlier]} {sentence.label[sentence.children[earlier][0]]}",
        f"earlier verb={case} {sentence.head_word(earlier)}",
        f"earlier tags={case} {sentence.head_tag(earlier)} {sentence.tags[verb]}",
        f"earlier valency={case} {earlier_valency[:BRIEF]} {verb_valency(sentence, verb)[:BRIEF]}",
        f"earlier first={case} {sentence.words[sentence.start[earlier]]}",
    ]


def _governor(sentence: Sentence, case: str, clause: int) -> list[str]:
    """Return the features of what governs the clause, which decides between ``*pro*``, ``*PRO*`` and a trace."""
    setting = find_setting(sentence, clause)
    kind, top, governor = setting.name, setting.top, setting.governor
    features = [
        f"setting={kind}",
        f"case,setting={case} {kind} {top == clause} {sentence.start[top] == sentence.start[clause]}",
        f"clause={sentence.names[clause]} {sentence.shape(sentence.after(clause, 2))}",
    ]
    if governor is not None and setting.construction not in RELATIVES:
        word = sentence.words[governor]
        family = kind[:2]  # so that all the settings in a VP, say, count as one
        features += [
            f"governor={family} {word}",
            f"governor cluster={family} {sentence.lexicon.cluster.get(word)}",
            f"complement={kind} {sentence.lexicon.complement.get(word)}",
        ]
        features += [f"governor class={kind} {name}" for name in word_classes(sentence, governor)]
    return features
