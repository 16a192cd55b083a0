"""A sentence's missing and extra empty elements, paired up and sorted by cause."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from eerecover.evaluation.parseval import Parse
from eerecover.trees.inventory import EmptyLeaf
from eerecover.trees.labels import LINKED_TYPES

CAUSES = ("parse error", "wrong link", "wrong type", "wrong gap", "missing", "extra")
_Key = Callable[[EmptyLeaf], Hashable]


def _identity(empty: EmptyLeaf) -> Hashable:
    """Return what a gold element and a test one must share if there is no mistake."""
    antecedent = empty.antecedent if empty.leaf.type in LINKED_TYPES else None
    return empty.gap, empty.leaf.type, antecedent


# What a gold element and a test one share if they are one mistake with this cause. The causes are tried in order.
_PAIRINGS: dict[str, _Key] = {
    "wrong link": lambda empty: (empty.gap, empty.leaf.type),
    "wrong type": lambda empty: empty.gap,
    "wrong gap": lambda empty: (empty.leaf.type, empty.host),
}


class Mistake(NamedTuple):
    """A gold element that was not found, an element that is not in the gold tree, or one of each."""

    cause: str
    missing: EmptyLeaf | None
    extra: EmptyLeaf | None

    @property
    def empties(self) -> list[EmptyLeaf]:
        """The one or two elements that the mistake is about."""
        return [empty for empty in (self.missing, self.extra) if empty]

    def __str__(self) -> str:
        sides = []
        if self.missing:
            sides.append(f"gold has {_describe(self.missing)}")
        if self.extra:
            sides.append(f"test has {_describe(self.extra)}")
        return f"{self.cause}: {', '.join(sides)}"


def _describe(empty: EmptyLeaf) -> str:
    """Return an element's type and gap, and its link if its type has one."""
    text = f"{empty.leaf.type} at gap {empty.gap}"
    if empty.leaf.type not in LINKED_TYPES:
        return text
    if empty.antecedent is None:
        return f"{text} with no link"
    start, end = empty.antecedent
    return f"{text} to words {start}:{end}"


def find_mistakes(wanted: list[EmptyLeaf], found: list[EmptyLeaf], gold: Parse, test: Parse) -> list[Mistake]:
    """Return the mistakes from left to right, given the gold elements (``wanted``) and the test ones (``found``).

    The cause is the parse if the two trees differ on the phrase around an element, or on its gold antecedent.
    """
    mistakes = list(_mistakes_by_kind(wanted, found))
    if not mistakes:
        return []
    disputed = {(start, end) for _, start, end in set(gold.brackets) ^ set(test.brackets)}
    mistakes = [_blame_the_parse(mistake, disputed) for mistake in mistakes]
    return sorted(mistakes, key=lambda mistake: min(empty.gap for empty in mistake.empties))


def _blame_the_parse(mistake: Mistake, disputed: set[tuple[int, int]]) -> Mistake:
    """Return the mistake as a parse error if it rests on a disputed span, and else as it is."""
    spans = [empty.host for empty in mistake.empties]
    if mistake.cause == "wrong link" and mistake.missing and mistake.missing.antecedent:
        spans.append(mistake.missing.antecedent)
    return mistake if disputed.isdisjoint(spans) else mistake._replace(cause="parse error")


def _mistakes_by_kind(wanted: list[EmptyLeaf], found: list[EmptyLeaf]) -> Iterator[Mistake]:
    """Yield the elements that are not right, in pairs where two make one mistake."""
    _, wanted, found = _pair_up(wanted, found, _identity)
    for cause, key in _PAIRINGS.items():
        pairs, wanted, found = _pair_up(wanted, found, key)
        for missing, extra in pairs:
            yield Mistake(cause, missing, extra)
    for missing in wanted:
        yield Mistake("missing", missing, None)
    for extra in found:
        yield Mistake("extra", None, extra)


def _pair_up(
    wanted: list[EmptyLeaf], found: list[EmptyLeaf], key: _Key
) -> tuple[list[tuple[EmptyLeaf, EmptyLeaf]], list[EmptyLeaf], list[EmptyLeaf]]:
    """Return the pairs of a gold and a test element with one key, then the gold and the test elements left over."""
    found_by_key: dict[Hashable, list[EmptyLeaf]] = {}
    for empty in found:
        found_by_key.setdefault(key(empty), []).append(empty)
    pairs = []
    unpaired = []
    for empty in wanted:
        partners = found_by_key.get(key(empty))
        if partners:
            pairs.append((empty, partners.pop()))
        else:
            unpaired.append(empty)
    return pairs, unpaired, [empty for rest in found_by_key.values() for empty in rest]
