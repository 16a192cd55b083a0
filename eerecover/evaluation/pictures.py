"""A gold tree beside a system's, with the errors marked, for the viewer."""

from collections.abc import Iterable, Sequence

from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.report import Scored
from eerecover.trees.inventory import EmptyLeaf
from eerecover.writers.viewer.drawing import Note, draw
from eerecover.writers.viewer.page import entry


def comparison_entry(gold: Scored, test: Scored, mistakes: Sequence[Mistake]) -> str:
    mistakes = [*mistakes, *_wrong_pronouns(gold, test)]
    pictures = {
        "gold": _picture(gold, ((mistake.missing, mistake.cause) for mistake in mistakes)),
        "system": _picture(test, ((mistake.extra, mistake.cause) for mistake in mistakes)),
    }
    return entry(test.place, [gold.tree, test.tree], pictures, map(str, mistakes))


def _wrong_pronouns(gold: Scored, test: Scored) -> list[Mistake]:
    wanted, found = ({(e.gap, e.leaf.pronoun): e for e in side.empties if e.leaf.pronoun} for side in (gold, test))
    missed = {empty.gap: empty for key, empty in wanted.items() if key not in found}
    return [
        Mistake("wrong pronoun", missed[e.gap], e) for key, e in found.items() if key not in wanted and e.gap in missed
    ]


def _picture(side: Scored, faults: Iterable[tuple[EmptyLeaf | None, str]]) -> str:
    causes = {empty.number: cause for empty, cause in faults if empty}
    notes = [
        Note(tuple(filter(None, [empty.leaf.pronoun, causes.get(empty.number)])), empty.number in causes)
        for empty in side.empties
    ]
    return draw(side.tree, notes)
