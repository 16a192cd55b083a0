"""Agreement between two labellings of one text. They may segment it differently, so positions count characters."""

from collections.abc import Iterable
from itertools import accumulate

from eerecover.evaluation.scores import Counts, Scores
from eerecover.trees.inventory import Occurrence, list_empties
from eerecover.trees.labels import parse_label
from eerecover.trees.node import ROOT_LABELS, Node, is_empty, overt_words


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


def _constituents(tree: Node) -> tuple[list[tuple[str, int, int]], list[tuple[str, int, int]]]:
    leaves: list[tuple[str, int, int]] = []
    brackets = []

    def visit(node: Node, start: int) -> int:
        category = parse_label(node.label).category
        if node.word is not None and not is_empty(node):
            leaves.append((category, start, start + len(node.word)))
            return start + len(node.word)
        end = start
        for child in node.children:
            end = visit(child, end)
        if end > start and category not in ROOT_LABELS:
            brackets.append((category, start, end))
        return end

    visit(tree, 0)
    return leaves, brackets


def _by_character(tree: Node) -> list[Occurrence]:
    offsets = [0, *accumulate(map(len, overt_words(tree)))]
    return [
        empty._replace(
            gap=offsets[empty.gap],
            antecedent=empty.antecedent and (offsets[empty.antecedent[0]], offsets[empty.antecedent[1]]),
        )
        for empty in list_empties(tree)
    ]
