"""A gold tree beside a system's, with the errors marked, for the viewer."""

from collections.abc import Iterable, Sequence

from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.report import Scored
from eerecover.trees.inventory import EmptyLeaf
from eerecover.writers.viewer.drawing import draw
from eerecover.writers.viewer.layout import Note
from eerecover.writers.viewer.page import entry


def comparison_entry(gold: Scored, test: Scored, mistakes: Sequence[Mistake]) -> str:
    """Return the viewer's entry for one sentence, with both trees and the mistakes."""
    mistakes = [*mistakes, *_wrong_pronouns(gold, test)]
    pictures = {
        "gold": _picture(gold, ((mistake.missing, mistake.cause) for mistake in mistakes)),
        "system": _picture(test, ((mistake.extra, mistake.cause) for mistake in mistakes)),
    }
    return entry(test.place, [gold.tree, test.tree], pictures, map(str, mistakes))


def _wrong_pronouns(gold: Scored, test: Scored) -> list[Mistake]:
    """Return a mistake for each gap at which the two trees have different pronouns."""
    wanted = _by_gap_and_pronoun(gold)
    found = _by_gap_and_pronoun(test)
    missed = {empty.gap: empty for key, empty in wanted.items() if key not in found}
    return [
        Mistake("wrong pronoun", missed[empty.gap], empty)
        for key, empty in found.items()
        if key not in wanted and empty.gap in missed
    ]


def _by_gap_and_pronoun(side: Scored) -> dict[tuple[int, str], EmptyLeaf]:
    return {(empty.gap, empty.leaf.pronoun): empty for empty in side.empties if empty.leaf.pronoun}


def _picture(side: Scored, faults: Iterable[tuple[EmptyLeaf | None, str]]) -> str:
    """Return one tree as SVG, with the cause under each element that is at fault."""
    causes = {empty.number: cause for empty, cause in faults if empty}
    notes = []
    for empty in side.empties:
        lines = [line for line in (empty.leaf.pronoun, causes.get(empty.number)) if line]
        notes.append(Note(tuple(lines), fault=empty.number in causes))
    return draw(side.tree, notes)
