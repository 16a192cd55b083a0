"""Which commas end a sentence (Kong & Zhou 5.2, after Xue & Yang 2011)."""

from collections.abc import Iterator
from itertools import accumulate

from eerecover.syntax.sentence import Sentence


def ends_sentence(sentence: Sentence, comma: int) -> bool:
    """The label, read off a gold tree: the comma parts two independent clauses under the top clause."""
    node = sentence.leaves[comma]
    sides = sentence.before(node, 1) + sentence.after(node, 1)
    clausal = sentence.groups.clause | sentence.groups.complementiser_phrase
    return (
        _is_top(sentence, sentence.parent[node])
        and _coordinates(sentence, sentence.parent[node])
        and len(sides) == 2
        and all(
            sentence.label[side] in clausal and not sentence.has_function(side, sentence.grammar.functions.dependent)
            for side in sides
        )
    )


def comma_features(sentence: Sentence) -> Iterator[tuple[int, list[str]]]:
    """Each comma with its features: ``x`` marks Xue & Yang's 11, ``k`` Kong & Zhou's 6, and ``e`` our own."""
    words, tags, label, groups = sentence.words, sentence.tags, sentence.label, sentence.groups
    if sentence.grammar.commas.isdisjoint(words):
        return
    marks = [-1, *(i for i, tag in enumerate(tags) if tag in groups.punctuation), len(words)]
    sequence = "".join([words[mark] for mark in marks[1:-1][:8]])
    crossing = _crossing_dependencies(sentence)
    for previous, comma, following in zip(marks, marks[1:], marks[2:], strict=False):
        if words[comma] not in sentence.grammar.commas:
            continue
        node = sentence.leaves[comma]
        parent = sentence.parent[node]
        left, right = sentence.before(node, 1), sentence.after(node, 1)
        pair = f"{sentence.shape(left)}|{sentence.shape(right)}"
        last, next_word = max(comma - 1, 0), min(comma + 1, len(words) - 1)
        segment = set(tags[previous + 1 : comma])
        coordinates, top = _coordinates(sentence, parent), _is_top(sentence, parent)
        above = sentence.parent[parent]
        relations = sentence.relation[comma + 1 : following]
        yield (
            comma,
            [
                f"x1={tags[last]}",
                f"x1w={words[last]}",
                f"x2={tags[next_word]}",
                f"x2w={words[next_word]}",
                f"x3={words[next_word] in sentence.lexicon.starter and words[next_word]}",
                f"x4l={sentence.shape(left)}",
                f"x4r={sentence.shape(right)}",
                f"x4={pair}",
                f"x5={pair} {label[parent]} {label[above]} {label[sentence.parent[above]]}",
                f"x6={not segment.isdisjoint(groups.subordinator)}",
                f"x7={coordinates}",
                f"x8={top}",
                f"x9={coordinates and top}",
                f"x10={sequence}",
                f"x11={abs((comma - previous) - (following - comma)) < 7}",
                f"k1={not (segment.isdisjoint(groups.disposal) and segment.isdisjoint(groups.passive))}",
                f"k2={not segment.isdisjoint(groups.de)}",
                f"k3={not segment.isdisjoint(groups.localiser)}",
                f"k4={tags[last] in groups.localiser}",
                f"k5={tags[last] in groups.noun and tags[max(last - 1, 0)] in groups.de}",
                f"k6={min(crossing[comma], 5)}",
                f"e1={not segment.isdisjoint(groups.verb)} {'nsubj' in relations}",
                f"e2={tags[previous + 1]} {top}",
                f"e3={words[previous + 1]}",
                f"e4={pair} {sentence.head_tag(right[0]) if right else ''}",
            ],
        )


def _coordinates(sentence: Sentence, node: int) -> bool:
    clause = sentence.groups.clause
    return (
        sentence.label[node] in clause and sentence.label[sentence.head_child[node]] not in sentence.groups.verb_phrase
    )


def _is_top(sentence: Sentence, node: int) -> bool:
    above = sentence.parent[node]
    if sentence.label[above] in sentence.groups.complementiser_phrase:
        above = sentence.parent[above]
    return above == sentence.root


def _crossing_dependencies(sentence: Sentence) -> list[int]:
    """How many dependencies between words pass over each position."""
    changes = [0] * (len(sentence.words) + 1)
    for word, governor in enumerate(sentence.governor):
        if governor >= 0 and sentence.tags[word] not in sentence.groups.punctuation:
            low, high = (word, governor) if word < governor else (governor, word)
            changes[low + 1] += 1
            changes[high] -= 1
    return list(accumulate(changes))
