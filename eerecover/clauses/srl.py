"""Simplified semantic role labelling: predicates and their arguments, without roles (Kong & Zhou 5.1)."""

from collections.abc import Iterator

from eerecover.syntax.sentence import Sentence


def find_predicates(sentence: Sentence) -> list[int]:
    """The verbs of verb phrases. A modal, which takes a VP, is no predicate; a compound verb is one."""
    label, groups = sentence.label, sentence.groups
    predicates = []
    for node, category in enumerate(label):
        if category in groups.verb and label[sentence.parent[node]] in groups.verb_phrase:
            following = sentence.after(node, 1)
            if not following or label[following[0]] not in groups.verb_phrase:
                predicates.append(node)
    return predicates


def argument_candidates(sentence: Sentence, predicate: int) -> Iterator[tuple[int, list[str]]]:
    """Xue & Palmer's pruning: the sisters of the predicate and of its ancestors, each with its features.

    The climb ends at the predicate's own clause, since function tags can name no argument above it.
    """
    label, groups, words = sentence.label, sentence.groups, sentence.words
    verb = sentence.head_word(predicate)
    rule = None
    node, path = predicate, ""
    while True:
        parent = sentence.parent[node]
        if label[parent] not in groups.verb_phrase and label[parent] not in groups.clause:
            return
        path = label[parent] if node != predicate else ""
        for sister in sentence.before(node) + (sentence.after(node) if node == predicate else []):
            if label[sister] not in groups.argument:
                continue
            rule = rule or " ".join([label[child] for child in sentence.children[sentence.parent[predicate]][:5]])
            place = f"{label[sister]} {path} {sister < node}"
            head = sentence.head_word(sister)
            yield (
                sister,
                [
                    f"path={place}",
                    f"label={sentence.names[sister]}",
                    f"head={head} {path}",
                    f"tag={sentence.head_tag(sister)} {place}",
                    f"first={words[sentence.start[sister]]} {path}",
                    f"last={words[sentence.end[sister] - 1]} {label[sister]}",
                    f"rule={rule} {place}",
                    f"verb,label={verb} {place}",
                    f"next={sentence.shape(sentence.after(sister, 2))} {place}",
                ],
            )
        if label[parent] in groups.clause:
            return
        node = parent


def is_argument(sentence: Sentence, node: int) -> bool:
    """The label, read off a gold tree. The clause under object control has no function tag but is an argument."""
    if sentence.has_function(node, sentence.grammar.functions.argument):
        return True
    label, groups = sentence.label, sentence.groups
    return label[node] in groups.clause and sentence.any_in(sentence.before(node), groups.verb)
