"""A sentence's missing and extra empty elements, paired up and sorted by cause."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from eerecover.evaluation.parseval import Parse
from eerecover.trees.inventory import EmptyLeaf
from eerecover.trees.labels import LINKED_TYPES

CAUSES = ("parse error", "wrong link", "wrong type", "wrong gap", "missing", "extra", "wrong wrapper", "wrong pronoun")
_Key = Callable[[EmptyLeaf], Hashable]


def _identity(empty: EmptyLeaf) -> Hashable:
    """Return what a gold element and a test one share if they are the same element."""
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
    disputed: tuple[int, int] | None = None  # of a parse error, the span that only one tree has as this phrase

    @property
    def empties(self) -> list[EmptyLeaf]:
        """The one or two elements that the mistake is about."""
        return [empty for empty in (self.missing, self.extra) if empty]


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
    if mistake.cause in ("wrong wrapper", "wrong pronoun"):
        return mistake
    spans = [empty.host for empty in mistake.empties]
    if mistake.cause == "wrong link" and mistake.missing and mistake.missing.antecedent:
        spans.append(mistake.missing.antecedent)
    span = next((span for span in spans if span in disputed), None)
    return mistake if span is None else mistake._replace(cause="parse error", disputed=span)


def _mistakes_by_kind(wanted: list[EmptyLeaf], found: list[EmptyLeaf]) -> Iterator[Mistake]:
    """Yield the elements that are not right, in pairs where two make one mistake."""
    _, wanted, found = _pair_up(wanted, found, lambda e: (_identity(e), e.wrapper.category, e.leaf.pronoun))
    pairs, wanted, found = _pair_up(wanted, found, _identity)
    for missing, extra in pairs:
        if missing.wrapper.category != extra.wrapper.category:
            yield Mistake("wrong wrapper", missing, extra)
        if missing.leaf.pronoun and extra.leaf.pronoun and missing.leaf.pronoun != extra.leaf.pronoun:
            yield Mistake("wrong pronoun", missing, extra)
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
