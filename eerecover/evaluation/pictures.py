"""A gold tree beside a system's, with the errors marked, for the viewer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.scored import Scored
from eerecover.evaluation.wording import tell_differences, tell_mistake
from eerecover.trees.inventory import EmptyLeaf
from eerecover.writers.viewer.drawing import draw
from eerecover.writers.viewer.entries import Finding, Panel, Remark, entry
from eerecover.writers.viewer.layout import Note


def comparison_entry(gold: Scored, test: Scored, mistakes: Sequence[Mistake], punctuation: str) -> str:
    """Return the viewer's entry for one sentence, with both trees and every error that the scores count."""
    told = [*(tell_mistake(mistake, gold, test) for mistake in mistakes), *tell_differences(gold, test, punctuation)]
    panels = [
        _panel("gold", gold, ((mistake.missing, mistake.cause) for mistake in mistakes)),
        _panel("system", test, ((mistake.extra, mistake.cause) for mistake in mistakes)),
    ]
    remarks = [Remark(cause, text, [gold.words_over(span), test.words_over(span)]) for cause, text, span in told]
    return entry(test.title, panels, remarks)


def _panel(caption: str, side: Scored, faults: Iterable[tuple[EmptyLeaf | None, str]]) -> Panel:
    """Return one tree, with the causes under each element that is at fault."""
    causes: dict[int, list[str]] = defaultdict(list)
    for faulty, cause in faults:
        if faulty:
            causes[faulty.number].append(cause)
    notes = [
        Note(tuple(filter(None, (empty.leaf.pronoun, *causes[empty.number]))), fault=bool(causes[empty.number]))
        for empty in side.empties
    ]
    findings = [Finding(causes=causes[empty.number]) for empty in side.empties]
    return Panel(caption, side.tree, draw(side.tree, notes), findings)
