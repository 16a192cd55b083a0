"""Simplified semantic role labelling: predicates and their arguments, without roles (Kong & Zhou 5.1)."""

from collections.abc import Iterator

from eerecover.syntax.sentence import Sentence

_MAX_RULE_LENGTH = 5  # children of the predicate's VP that a feature names


def find_predicates(sentence: Sentence) -> list[int]:
    """Return the verbs of verb phrases. A modal, which takes a VP, is no predicate; a compound verb is one.

    >>> sentence = example("(VP (VV 能) (VP (VRD (VV 修) (VA 好)) (NP (NN 水泵))))")
    >>> [words_of(sentence, verb) for verb in find_predicates(sentence)]
    ['修 好']
    """
    label, groups = sentence.label, sentence.groups
    predicates = []
    for node, category in enumerate(label):
        if category in groups.verb and label[sentence.parent[node]] in groups.verb_phrase:
            following = sentence.after(node, 1)
            if not following or label[following[0]] not in groups.verb_phrase:
                predicates.append(node)
    return predicates


def argument_candidates(sentence: Sentence, predicate: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the sisters of the predicate and of its ancestors (Xue & Palmer's pruning), each with its features.

    The climb ends at the predicate's own clause, since function tags can name no argument above it.

    >>> sentence = example("(IP (NP (NN 师傅)) (VP (ADVP (AD 正在)) (VP (VV 修) (NP (NN 水泵)))))")
    >>> [words_of(sentence, node) for node, _ in argument_candidates(sentence, find(sentence, "VV"))]
    ['水泵', '师傅']
    """
    label, groups, words = sentence.label, sentence.groups, sentence.words
    verb = sentence.head_word(predicate)
    rule = None  # the children of the predicate's VP, spelt out only once a candidate needs them
    node = predicate
    while True:
        parent = sentence.parent[node]
        if label[parent] not in groups.verb_phrase and label[parent] not in groups.clause:
            return
        sisters = sentence.before(node)
        path = label[parent]
        if node == predicate:
            sisters += sentence.after(node)
            path = ""
        for sister in sisters:
            if label[sister] not in groups.argument:
                continue
            if rule is None:
                children = sentence.children[sentence.parent[predicate]]
                rule = " ".join([label[child] for child in children[:_MAX_RULE_LENGTH]])
            comes_first = sister < node
            place = f"{label[sister]} {path} {comes_first}"
            features = [
                # The candidate's place and words.
                f"path={place}",
                f"label={sentence.names[sister]}",
                f"head={sentence.head_word(sister)} {path}",
                f"tag={sentence.head_tag(sister)} {place}",
                f"first={words[sentence.start[sister]]} {path}",
                f"last={words[sentence.end[sister] - 1]} {label[sister]}",
                # Its place with the predicate's VP, with the predicate, and with what follows it.
                f"rule={rule} {place}",
                f"verb,label={verb} {place}",
                f"next={sentence.shape(sentence.after(sister, 2))} {place}",
            ]
            yield sister, features
        if label[parent] in groups.clause:
            return
        node = parent


def is_argument(sentence: Sentence, node: int) -> bool:
    """Return whether a node of a gold tree is an argument, as its function tag shows.

    The clause under object control has no function tag but is an argument too.

    >>> sentence = example("(VP (NP-TMP (NT 昨天)) (VP (VV 劝) (NP-OBJ (NN 邻居)) (IP (VP (VV 戒烟)))))")
    >>> [words_of(sentence, node) for node in range(sentence.root) if is_argument(sentence, node)]
    ['邻居', '戒烟']
    """
    if sentence.has_function(node, sentence.grammar.functions.argument):
        return True
    label, groups = sentence.label, sentence.groups
    return label[node] in groups.clause and sentence.any_in(sentence.before(node), groups.verb)
