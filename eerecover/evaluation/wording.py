"""A sentence's errors, told in its own words."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.parseval import unmatched_brackets
from eerecover.evaluation.scored import Scored, Span
from eerecover.trees.inventory import EmptyLeaf
from eerecover.trees.labels import LINKED_TYPES

_QUOTED_WORDS = 8  # of a longer phrase, only the ends are quoted


class Told(NamedTuple):
    """An error in words, and the span that it is about."""

    cause: str
    text: str
    span: Span


def tell_mistake(mistake: Mistake, gold: Scored, test: Scored) -> Told:
    """Return what each side has, such as "gold has *pro* 我 before 喝, test has *pro* 你 before 喝"."""
    sides = [("gold", mistake.missing, gold), ("test", mistake.extra, test)]
    parts = [f"{name} has {_element(empty, side, mistake.cause)}" for name, empty, side in sides if empty]
    if mistake.disputed:
        has_it = any((start, end) == mistake.disputed for _, start, end in gold.parse.brackets)
        parts[-1] += f"; the trees differ on the phrase {_quoted(gold if has_it else test, mistake.disputed)}"
    return Told(mistake.cause, ", ".join(parts), mistake.disputed or mistake.empties[0].host)


def tell_differences(gold: Scored, test: Scored, punctuation: str) -> Iterator[Told]:
    """Yield the errors of words, tags and brackets."""
    if gold.words and not test.words:
        yield Told("failed parse", "test has no tree", (0, gold.bounds[-1]))
        return
    shared_bounds = sorted({*gold.bounds}.intersection(test.bounds))
    for span in pairwise(shared_bounds):
        gold_tags, test_tags = (side.tags[slice(*side.words_over(span))] for side in (gold, test))
        if len(gold_tags) > 1 or len(test_tags) > 1:
            yield Told("wrong words", f"gold has {_quoted(gold, span)}, test has {_quoted(test, span)}", span)
        elif gold_tags != test_tags:
            yield Told("wrong tag", f"gold has {_quoted(gold, span)} as {gold_tags[0]}, test as {test_tags[0]}", span)
    missing, extra = unmatched_brackets(gold.parse, test.parse, punctuation)
    for name, side, brackets in (("gold", gold, missing), ("test", test, extra)):
        for (category, start, end), times in Counter(brackets).items():
            text = f"only {name} has {category} over {_quoted(side, (start, end))}"
            yield Told("wrong bracket", text if times == 1 else f"{text}, {times} times", (start, end))


def _element(empty: EmptyLeaf, side: Scored, cause: str) -> str:
    text = " ".join(filter(None, (empty.leaf.type, empty.leaf.pronoun, _beside(side, empty.gap))))
    if cause == "wrong wrapper":
        return f"{text} under {empty.wrapper.category}"
    if empty.leaf.type not in LINKED_TYPES:
        return text
    if empty.antecedent is None:
        return f"{text} with no link"
    start, end = empty.antecedent
    antecedent = _quoted(side, empty.antecedent) if start < end else f"the empty element {_beside(side, start)}"
    return f"{text} linked to {antecedent}"


def _beside(side: Scored, gap: int) -> str:
    """Return a gap by the words on its two sides."""
    number, _ = side.words_over((gap, gap))
    if 0 < number < len(side.words):
        return f"between {side.words[number - 1]} and {side.words[number]}"
    if not side.words:
        return "alone"
    return f"after {side.words[-1]}" if number else f"before {side.words[0]}"


def _quoted(side: Scored, span: Span) -> str:
    words = side.words[slice(*side.words_over(span))]
    if len(words) > _QUOTED_WORDS:
        words = [*words[: _QUOTED_WORDS // 2], "…", *words[1 - _QUOTED_WORDS // 2 :]]
    return f"“{' '.join(words)}”"
