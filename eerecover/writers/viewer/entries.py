"""What the page knows of one sentence. ``page.js`` reads these fields by name."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from eerecover.io.writer import write_tree
from eerecover.records import Antecedent, Speaker
from eerecover.trees.inventory import list_empties
from eerecover.trees.node import Node, overt_words
from eerecover.writers.forest import as_forest
from eerecover.writers.viewer.drawing import Picture
from eerecover.writers.viewer.referents import referents


class Finding(NamedTuple):
    """What is known of an empty leaf besides its tree."""

    score: float | None = None
    antecedent: Antecedent | Speaker | None = None
    causes: Sequence[str] = ()  # of the errors that it is part of


class Panel(NamedTuple):
    """One tree of a sentence. ``findings`` is empty, or has one for each empty leaf."""

    caption: str
    tree: Node
    picture: Picture
    findings: Sequence[Finding] = ()


class Remark(NamedTuple):
    """An error in words, with the span of words that it is about in each panel."""

    cause: str
    text: str
    spans: Sequence[tuple[int, int]]


def entry(place: str, panels: Sequence[Panel], errors: Sequence[Remark] = (), sentence: int = 0) -> str:
    """Return one sentence's line of the page. ``sentence`` is its number in its document."""
    record = {
        "place": place,
        "sentence": sentence,
        "words": overt_words(panels[0].tree),
        "panels": [_panel(panel, sentence) for panel in panels],
        "errors": [error._asdict() for error in errors],
    }
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    # Only "</script" or "<!--" could end or derail the element that holds the entries.
    return text.replace("</", "<\\/").replace("<!", "\\u003c!") + "\n"


def _panel(panel: Panel, sentence: int) -> dict[str, Any]:
    empties = list_empties(panel.tree)
    findings = panel.findings or [Finding()] * len(empties)
    elements = []
    for empty, finding, referent in zip(empties, findings, referents(panel.tree), strict=True):
        # An element whose chain ends at another, as a *PRO*'s may at a *pro*, means what that one means.
        end = referent if isinstance(referent, int) else empty.number
        means = (sentence, *referent) if isinstance(referent, tuple) else _meaning(findings[end].antecedent)
        elements.append(
            {
                "gap": empty.gap,
                "type": empty.leaf.type,
                "wrapper": str(empty.wrapper._replace(coindex=None, gapping=None)),
                "pronoun": empty.leaf.pronoun,
                "score": finding.score,
                "causes": finding.causes,
                "means": means or (None if end == empty.number else empties[end].leaf.pronoun),
            }
        )
    return {
        "caption": panel.caption,
        "words": overt_words(panel.tree),
        "elements": elements,
        "brackets": write_tree(panel.tree),
        "forest": as_forest(panel.tree),
        **panel.picture._asdict(),
    }


def _meaning(antecedent: Antecedent | Speaker | None) -> tuple[int, int, int] | str | None:
    """Return a speaker's name, or the sentence, start and end of some words."""
    if isinstance(antecedent, Speaker):
        return antecedent.speaker
    return (antecedent.sentence, antecedent.start, antecedent.end) if antecedent and antecedent.text else None
