"""A tree as the scorer sees it: its positions count words or, where two sides have other words, characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from eerecover.evaluation.parseval import Parse, read_parse
from eerecover.io.writer import unescape
from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.node import Node

Span = tuple[int, int]


def characters_of(word: str) -> str:
    """Return a word as it is compared: with its brackets unescaped, and no white space."""
    return "".join(unescape(word).split())


class Scored(NamedTuple):
    """One side's sentence, or several where the sides break sentences differently."""

    place: str  # its file and line
    title: str  # the same, without the folders that lead to the input
    tree: Node
    trees: int  # that were joined to make it
    words: list[str]
    tags: list[str]
    bounds: Sequence[int]  # the position of each gap between its words
    parse: Parse
    empties: list[EmptyLeaf]

    @classmethod
    def of(cls, place: str, title: str, tree: Node, trees: int = 1) -> "Scored":
        """Return the view of a tree in words."""
        parse = read_parse(tree)
        bounds = range(len(parse.words) + 1)
        return cls(place, title, tree, trees, parse.words, parse.tags, bounds, parse, list_empties(tree))

    def in_characters(self) -> "Scored":
        """Return the same view in characters."""
        spelt = list(map(characters_of, self.words))
        bounds = list(accumulate(map(len, spelt), initial=0))

        def moved(span: Span) -> Span:
            return bounds[span[0]], bounds[span[1]]

        tags = [tag for tag, word in zip(self.tags, spelt, strict=True) for _ in word]
        brackets = [(category, *moved((start, end))) for category, start, end in self.parse.brackets]
        empties = [
            empty._replace(
                gap=bounds[empty.gap], host=moved(empty.host), antecedent=empty.antecedent and moved(empty.antecedent)
            )
            for empty in self.empties
        ]
        return self._replace(bounds=bounds, parse=Parse(tags, list("".join(spelt)), brackets), empties=empties)

    def word_spans(self) -> list[Span]:
        return list(pairwise(self.bounds))

    def tagged_spans(self) -> list[tuple[Span, str]]:
        return list(zip(self.word_spans(), self.tags, strict=True))

    def words_over(self, span: Span) -> Span:
        """Return the numbers of the first word that a span touches, and of the word after its last."""
        return bisect_right(self.bounds, span[0]) - 1, min(bisect_left(self.bounds, span[1]), len(self.words))
