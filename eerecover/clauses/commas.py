"""Which commas end a sentence (Kong & Zhou 5.2, after Xue & Yang 2011).

A comma's segment is the words between it and the punctuation mark before it. Xue & Yang's 11 features are:

x1, x2   the tag of the word before the comma, and of the word after it; x1w and x2w are the words
x3       the word after it, if that often starts a sentence
x4       its left sister (x4l), its right sister (x4r), and the pair
x5       that pair with the labels of the three phrases above
x6       whether its segment has a subordinator, such as 如果
x7-x9    whether its parent coordinates clauses; is the top clause; is both
x10      the sentence's punctuation marks, in order
x11      whether the segments on its two sides are of much the same length

Kong & Zhou add six:

k1-k3    whether its segment has 把 or 被; has 的, 得 or 地; has a localiser, such as 后
k4, k5   whether its segment ends in a localiser; ends in 的 and a noun
k6       how many dependencies pass over it

And four are our own:

e1       whether its segment has a verb, and the next segment a subject
e2, e3   the first tag of its segment, with x8; the first word
e4       the pair of sisters with the head tag of the right one

A model with an encoder also reads that one's score for the comma, which owes nothing to the parse.
"""

from collections.abc import Iterator
from itertools import accumulate

from eerecover.encoder.evidence import Evidence, step_features
from eerecover.syntax.sentence import Sentence

_MAX_MARKS = 8  # in x10
_UNEVEN_LENGTH = 7  # in x11, as a difference in words
_MAX_CROSSING = 5  # in k6


def ends_sentence(sentence: Sentence, comma: int) -> bool:
    """Return whether a comma of a gold tree parts two independent clauses under the top clause.

    >>> ends_sentence(example("(IP (IP (VP (VV 起雾))) (PU ，) (IP (NP (NN 渡轮)) (VP (VV 停航))))"), 1)
    True
    >>> ends_sentence(example("(IP (IP-CND (VP (VV 起雾))) (PU ，) (NP (NN 渡轮)) (VP (VV 停航)))"), 1)
    False
    """
    node = sentence.leaves[comma]
    parent = sentence.parent[node]
    sides = sentence.before(node, 1) + sentence.after(node, 1)
    if not _is_top(sentence, parent) or not _coordinates(sentence, parent) or len(sides) != 2:
        return False
    clausal = sentence.groups.clause | sentence.groups.complementiser_phrase
    dependent = sentence.grammar.functions.dependent
    return all(sentence.label[side] in clausal and not sentence.has_function(side, dependent) for side in sides)


def comma_features(sentence: Sentence, evidence: Evidence | None = None) -> Iterator[tuple[int, list[str]]]:
    """Yield the position of each comma, with its features.

    >>> sentence = example("(IP (IP (VP (VV 起雾))) (PU ，) (IP (NP (NN 渡轮)) (VP (VV 停航))))")
    >>> [(comma, features)] = comma_features(sentence)
    >>> features[:8]
    ['x1=VV', 'x1w=起雾', 'x2=NN', 'x2w=渡轮', 'x3=False', 'x4l=IP', 'x4r=IP', 'x4=IP|IP']
    """
    words, commas = sentence.words, sentence.grammar.commas
    if commas.isdisjoint(words):
        return
    punctuation = sentence.groups.punctuation
    marks = [position for position, tag in enumerate(sentence.tags) if tag in punctuation]
    sequence = "".join([words[mark] for mark in marks[:_MAX_MARKS]])
    crossing = _crossing_dependencies(sentence)
    bounds = [-1, *marks, len(words)]
    for previous_mark, mark, next_mark in zip(bounds, marks, bounds[2:], strict=False):
        if words[mark] in commas:
            features = _features(sentence, previous_mark, mark, next_mark, sequence, crossing[mark])
            yield mark, [*features, *step_features("encoder", evidence.of_comma(mark))] if evidence else features


def _features(
    sentence: Sentence, previous_mark: int, comma: int, next_mark: int, sequence: str, crossing: int
) -> list[str]:
    """Return the features of one comma, which the top of this file explains."""
    words, tags, label, groups = sentence.words, sentence.tags, sentence.label, sentence.groups
    node = sentence.leaves[comma]
    parent = sentence.parent[node]
    grandparent = sentence.parent[parent]
    left, right = sentence.before(node, 1), sentence.after(node, 1)
    pair = f"{sentence.shape(left)}|{sentence.shape(right)}"
    before, after = max(comma - 1, 0), min(comma + 1, len(words) - 1)
    starter = words[after] if words[after] in sentence.lexicon.starter else "False"
    segment_start = previous_mark + 1
    segment_tags = set(tags[segment_start:comma])
    length_difference = abs((comma - previous_mark) - (next_mark - comma))
    coordinates = _coordinates(sentence, parent)
    is_top = _is_top(sentence, parent)
    next_relations = sentence.relation[comma + 1 : next_mark]
    return [
        f"x1={tags[before]}",
        f"x1w={words[before]}",
        f"x2={tags[after]}",
        f"x2w={words[after]}",
        f"x3={starter}",
        f"x4l={sentence.shape(left)}",
        f"x4r={sentence.shape(right)}",
        f"x4={pair}",
        f"x5={pair} {label[parent]} {label[grandparent]} {label[sentence.parent[grandparent]]}",
        f"x6={not segment_tags.isdisjoint(groups.subordinator)}",
        f"x7={coordinates}",
        f"x8={is_top}",
        f"x9={coordinates and is_top}",
        f"x10={sequence}",
        f"x11={length_difference < _UNEVEN_LENGTH}",
        f"k1={not (segment_tags.isdisjoint(groups.disposal) and segment_tags.isdisjoint(groups.passive))}",
        f"k2={not segment_tags.isdisjoint(groups.de)}",
        f"k3={not segment_tags.isdisjoint(groups.localiser)}",
        f"k4={tags[before] in groups.localiser}",
        f"k5={tags[before] in groups.noun and tags[max(before - 1, 0)] in groups.de}",
        f"k6={min(crossing, _MAX_CROSSING)}",
        f"e1={not segment_tags.isdisjoint(groups.verb)} {'nsubj' in next_relations}",
        f"e2={tags[segment_start]} {is_top}",
        f"e3={words[segment_start]}",
        f"e4={pair} {sentence.head_tag(right[0]) if right else ''}",
    ]


def _coordinates(sentence: Sentence, node: int) -> bool:
    """Return whether the node is a clause with no VP of its own, and so a coordination of clauses.

    >>> sentence = example("(IP (IP (VP (VV 刮风))) (PU ，) (IP (VP (VV 打雷))))")
    >>> _coordinates(sentence, find(sentence, "IP")), _coordinates(sentence, find(sentence, "IP", "打雷"))
    (True, False)
    """
    label, groups = sentence.label, sentence.groups
    return label[node] in groups.clause and label[sentence.head_child[node]] not in groups.verb_phrase


def _is_top(sentence: Sentence, node: int) -> bool:
    """Return whether the node is just under the root, the CP of a final particle aside.

    >>> sentence = example("(CP (IP (VP (VV 开饭))) (SP 吧))")
    >>> _is_top(sentence, find(sentence, "IP"))
    True
    """
    above = sentence.parent[node]
    if sentence.label[above] in sentence.groups.complementiser_phrase:
        above = sentence.parent[above]
    return above == sentence.root


def _crossing_dependencies(sentence: Sentence) -> list[int]:
    """Return how many dependencies between words pass over each position.

    >>> sentence = example("(IP (NP (NN 渡轮)) (PU ，) (VP (VV 停航)))")
    >>> dict(zip(sentence.words, _crossing_dependencies(sentence)))
    {'渡轮': 0, '，': 1, '停航': 0}
    """
    changes = [0] * (len(sentence.words) + 1)
    for word, governor in enumerate(sentence.governor):
        if governor >= 0 and sentence.tags[word] not in sentence.groups.punctuation:
            low, high = (word, governor) if word < governor else (governor, word)
            changes[low + 1] += 1
            changes[high] -= 1
    return list(accumulate(changes))
