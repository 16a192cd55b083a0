"""The features that depend on the category of the phrase around a place."""

from eerecover.empties.learnt.features.facts import STEM, PhraseFacts

_MAX_FRONTED = 4  # sisters before a VP
_MAX_FIRST_TAGS = 4  # of a phrase's words
_MAX_LATER_SISTERS = 3  # after a phrase
_MAX_LATER_COMPLEMENTS = 4  # after the verb that follows it


def verb_phrase_features(facts: PhraseFacts, phrase: int, near: str, right: list[int]) -> list[str]:
    """Return the features of a place in a VP, which is mostly for a passive's object or for a trace."""
    sentence, label = facts.sentence, facts.sentence.label
    auxiliary, top = facts.auxiliary(phrase)
    clause = sentence.parent[top]
    verb, tag, classes = facts.head(phrase), sentence.head_tag(phrase), facts.classes(phrase)
    auxiliary_word = "none" if auxiliary is None else facts.head(auxiliary)
    voices = (f"in {label[clause]}",) if auxiliary is None else facts.classes(auxiliary)
    valency = facts.valency(phrase)
    next_label = sentence.shape(right[:1])
    next_head = facts.head(right[0]) if right else ""
    place = f"{sentence.names[clause]} {facts.above(clause)}"
    fronted = sentence.shape(sentence.before(top, _MAX_FRONTED))
    conjunct = sentence.shape(sentence.after(phrase, 2))
    features = [
        # The verb, and what follows it.
        f"auxiliary={auxiliary_word} {near}",
        f"valency={valency} {near}",
        f"verb,next={verb} {next_label} {next_head}",
        f"tag,next={tag} {next_label} {next_head}",
        f"verb,valency={verb[:STEM]} {valency}",
        # Where the clause stands, what it has before the VP, and any VP that could share an object.
        f"place={place} {near}",
        f"fronted={label[clause]} {fronted} {valency}",
        f"conjunct={conjunct} {near}",
        f"conjunct,valency={conjunct} {valency}",
    ]
    features += [f"class,place={name} {place} {next_label}" for name in classes]
    features += [f"class,fronted={name} {label[clause]} {fronted} {next_label}" for name in classes]
    if right and label[right[0]] in sentence.groups.clause:  # the clause just after the place
        inner = facts.state(right[0])
        features += [f"inner={inner} {tag} {voices[0]}", f"inner,verb={inner} {verb}"]
    for voice in voices:  # the auxiliary's class tells a passive from a perfect
        features += [
            f"voice={voice} {tag}",
            f"voice,left={voice} {near.partition('_')[0]}",
            f"voice,near={voice} {near}",
            f"voice,verb={voice} {verb}",
            f"voice,valency={voice} {tag} {valency}",
        ]
    return features


def clause_features(facts: PhraseFacts, clause: int, near: str) -> list[str]:
    """Return the features of a place in a clause, which is mostly for its subject."""
    sentence = facts.sentence
    top, governor = facts.governor(clause)
    parent = sentence.parent[top]
    state = facts.state(clause)
    above = facts.above(top)
    word, classes = facts.head(governor), facts.classes(governor)
    auxiliary, _ = facts.auxiliary(parent)
    voice = f"{sentence.head_tag(governor)} {None if auxiliary is None else facts.classes(auxiliary)[0]}"
    return [
        # Whether the clause has a subject and is finite, with each thing around it.
        f"state={state}",
        f"state,near={state} {near}",
        f"state,above={state} {above}",
        f"state,higher={state} {above} {facts.above(parent)}",
        f"state,next={state} {sentence.label[parent]} {sentence.shape(sentence.after(top, 2))}",
        f"state,first={state} {facts.words[sentence.start[clause]]}",
        f"state,voice={state} {above} {voice}",
        # The word that takes the clause, which tells control from raising.
        f"governor={word} {sentence.label[parent]}",
        f"governor stem={word[:STEM]}",
        f"voice={voice} {above}",
        *[f"governor class alone={name}" for name in classes],
        f"governor,state={word[:STEM]} {above} {state}",
        *[f"governor class={name} {above} {state}" for name in classes],
    ]


def complementiser_phrase_features(facts: PhraseFacts, phrase: int, near: str) -> list[str]:
    """Return the features of a place in an SBAR, which is mostly for an empty complementiser or operator."""
    sentence = facts.sentence
    top, governor = facts.governor(phrase)
    clause = sentence.head_child[phrase]
    above = facts.above(top)
    state = facts.state(clause) if sentence.children[clause] else ""
    features = [f"state={state} {near}", f"state,above={state} {above} {near}"]
    if sentence.children[phrase][0] == clause:  # no word opens it, so ask what takes it and what it lacks
        previous = facts.words[max(sentence.start[top] - 1, 0)]
        features += [f"governor={facts.head(governor)}", f"previous={previous}"]
        features += [f"governor class={name} {above}" for name in facts.classes(governor)]
        features += [f"{name} {sentence.label[sentence.parent[top]]}" for name in facts.scope(phrase)]
    return features


def other_phrase_features(facts: PhraseFacts, phrase: int, near: str) -> list[str]:
    """Return the features of a place in any other phrase, often for the trace of something later in the clause."""
    sentence, label = facts.sentence, facts.sentence.label
    category = label[phrase]
    sisters = sentence.after(phrase, _MAX_LATER_SISTERS)
    start, end = sentence.start[phrase], sentence.end[phrase]
    next_label = near.rpartition("_")[2]
    # The phrase itself.
    features = [
        f"sisters={category} {near} {label[sentence.parent[phrase]]} {sentence.shape(sisters)}",
        f"first={category} {facts.words[start]} {next_label}",
    ]
    first_tags = sentence.tags[start : min(end, start + _MAX_FIRST_TAGS)]
    features += [f"tag={tag} {next_label}" for tag in dict.fromkeys(first_tags)]
    # The phrases after it or, if it is a subject, after its verb.
    predicate = next((sister for sister in sisters if label[sister] in sentence.groups.verb_phrase), None)
    rest = sisters
    verb_class = None
    if predicate is not None:
        rest = sentence.after(sentence.leaves[sentence.head[predicate]], _MAX_LATER_COMPLEMENTS)
        verb_class = facts.classes(predicate)[0]
    rest = [node for node in rest if sentence.children[node]]
    later, last = sentence.shape(rest), sentence.shape(rest[-1:])
    opener = facts.words[sentence.start[rest[-1]]] if rest else ""
    for name in facts.classes(phrase):
        features += [
            f"later={name} {later}",
            f"later,last={name} {last} {len(rest) > 1} {next_label}",
            f"later,verb={name} {verb_class} {later}",
            f"later,opener={name} {last} {opener}",
            f"later,predicate={name} {facts.head(rest[0]) if len(rest) > 1 else ''}",
        ]
    return features
