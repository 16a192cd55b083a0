"""Agreement between two labellings of one text. They may segment it differently, so positions count characters."""

from collections.abc import Iterable
from itertools import accumulate

from eerecover.evaluation.parseval import Bracket, read_parse
from eerecover.evaluation.scores import Counts, Scores
from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.labels import parse_label
from eerecover.trees.node import Node, overt_words


def measure_agreement(pairs: Iterable[tuple[Node, Node]]) -> dict[str, Counts]:
    """Return the agreement on words, tagged words, labelled brackets, each metric, and pronouns."""
    counts = {name: Counts() for name in ("words", "tags", "brackets")}
    scores = Scores()
    for first, second in pairs:
        first_leaves, first_brackets = _constituents(first)
        second_leaves, second_brackets = _constituents(second)
        counts["words"].add([leaf[1:] for leaf in first_leaves], [leaf[1:] for leaf in second_leaves])
        counts["tags"].add(first_leaves, second_leaves)
        counts["brackets"].add(first_brackets, second_brackets)
        scores.add_empties(_by_character(first), _by_character(second))
    return counts | scores.metrics | {"pronouns": scores.pronouns}


def _constituents(tree: Node) -> tuple[list[Bracket], list[Bracket]]:
    """Return the tagged words and the phrases, each with its span in characters."""
    tags, words, brackets = read_parse(tree)
    offsets = [0, *accumulate(map(len, words))]
    leaves = [(parse_label(tag).category, offsets[word], offsets[word + 1]) for word, tag in enumerate(tags)]
    return leaves, [(category, offsets[start], offsets[end]) for category, start, end in brackets]


def _by_character(tree: Node) -> list[EmptyLeaf]:
    """Return the empty leaves, with their gaps and antecedents counted in characters."""
    offsets = [0, *accumulate(map(len, overt_words(tree)))]
    empties = []
    for empty in list_empties(tree):
        antecedent = None
        if empty.antecedent:
            start, end = empty.antecedent
            antecedent = (offsets[start], offsets[end])
        empties.append(empty._replace(gap=offsets[empty.gap], antecedent=antecedent))
    return empties
