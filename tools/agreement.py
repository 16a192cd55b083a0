"""Agreement between two labellings of one text. They may segment it differently, so positions count characters."""

from collections.abc import Iterable
from itertools import accumulate

from eerecover.evaluation.parseval import Bracket, read_parse
from eerecover.evaluation.scores import Counts, Scores
from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.labels import parse_label
from eerecover.trees.node import Node, overt_words


def measure_agreement(pairs: Iterable[tuple[Node, Node]]) -> dict[str, Counts]:
    """F between the labellings on words, tagged words, labelled brackets, each metric, and pronouns."""
    counts = {name: Counts() for name in ("words", "tags", "brackets")}
    scores = Scores()
    for pair in pairs:
        (first_leaves, first_brackets), (second_leaves, second_brackets) = map(_constituents, pair)
        counts["words"].add([leaf[1:] for leaf in first_leaves], [leaf[1:] for leaf in second_leaves])
        counts["tags"].add(first_leaves, second_leaves)
        counts["brackets"].add(first_brackets, second_brackets)
        scores.add_empties(*map(_by_character, pair))
    return counts | scores.metrics | {"pronouns": scores.pronouns}


def _constituents(tree: Node) -> tuple[list[Bracket], list[Bracket]]:
    tags, words, brackets = read_parse(tree)
    offsets = [0, *accumulate(map(len, words))]
    leaves = [(parse_label(tag).category, offsets[word], offsets[word + 1]) for word, tag in enumerate(tags)]
    return leaves, [(category, offsets[start], offsets[end]) for category, start, end in brackets]


def _by_character(tree: Node) -> list[EmptyLeaf]:
    offsets = [0, *accumulate(map(len, overt_words(tree)))]
    return [
        empty._replace(
            gap=offsets[empty.gap],
            antecedent=empty.antecedent and (offsets[empty.antecedent[0]], offsets[empty.antecedent[1]]),
        )
        for empty in list_empties(tree)
    ]
