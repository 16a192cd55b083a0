"""A sentence's missing and extra empty elements, paired up and sorted by cause."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from eerecover.evaluation.parseval import Parse
from eerecover.trees.inventory import EmptyLeaf
from eerecover.trees.labels import LINKED_TYPES

CAUSES = ("parse error", "wrong link", "wrong type", "wrong gap", "missing", "extra")
# In this order, what a gold element and a test one share if they are one mistake. None is no mistake.
_PAIRINGS: dict[str | None, Callable[[EmptyLeaf], Hashable]] = {
    None: lambda empty: (empty.gap, empty.leaf.type, empty.leaf.type in LINKED_TYPES and empty.antecedent),
    "wrong link": lambda empty: (empty.gap, empty.leaf.type),
    "wrong type": lambda empty: empty.gap,
    "wrong gap": lambda empty: (empty.leaf.type, empty.host),
}


class Mistake(NamedTuple):
    cause: str
    missing: EmptyLeaf | None
    extra: EmptyLeaf | None

    def __str__(self) -> str:
        def item(empty: EmptyLeaf) -> str:
            link = " to words {}:{}".format(*empty.antecedent) if empty.antecedent else " with no link"
            return f"{empty.leaf.type} at gap {empty.gap}{link if empty.leaf.type in LINKED_TYPES else ''}"

        sides = (("gold has", self.missing), ("test has", self.extra))
        return f"{self.cause}: {', '.join(f'{side} {item(empty)}' for side, empty in sides if empty)}"


def find_mistakes(wanted: list[EmptyLeaf], found: list[EmptyLeaf], gold: Parse, test: Parse) -> list[Mistake]:
    """The cause is the parse if the two trees differ on the phrase around an element, or on its gold antecedent."""
    mistakes = list(_pair(wanted, found))
    if not mistakes:
        return []
    disputed = {bracket[1:] for bracket in set(gold.brackets) ^ set(test.brackets)}

    def blame(mistake: Mistake) -> Mistake:
        spans = [empty.host for empty in (mistake.missing, mistake.extra) if empty]
        if mistake.cause == "wrong link" and mistake.missing and mistake.missing.antecedent:
            spans.append(mistake.missing.antecedent)
        return mistake if disputed.isdisjoint(spans) else mistake._replace(cause="parse error")

    return sorted(map(blame, mistakes), key=lambda m: min(empty.gap for empty in (m.missing, m.extra) if empty))


def _pair(wanted: list[EmptyLeaf], found: list[EmptyLeaf]) -> Iterator[Mistake]:
    for cause, key in _PAIRINGS.items():
        waiting: dict[Hashable, list[EmptyLeaf]] = {}
        for empty in found:
            waiting.setdefault(key(empty), []).append(empty)
        unpaired = []
        for empty in wanted:
            if not (partners := waiting.get(key(empty))):
                unpaired.append(empty)
            elif (partner := partners.pop()) and cause:
                yield Mistake(cause, empty, partner)
        wanted, found = unpaired, [empty for rest in waiting.values() for empty in rest]
    yield from (Mistake("missing", empty, None) for empty in wanted)
    yield from (Mistake("extra", None, empty) for empty in found)
