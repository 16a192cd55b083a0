"""Kong & Zhou's tables 1, 2 and 4 to 7, with our figures beside the published ones."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from eerecover.experiments.parsing.exchange import Task
from eerecover.experiments.parsing.study import NONE, TAGGERS, Study
from eerecover.experiments.parsing.summary import Summary, summarise
from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.experiments.trials import FILTERED, Trial, run_trial, without_filter
from eerecover.io.corpus import GoldDocument
from eerecover.trees.inventory import list_empties


def reproduce(study: Study, folders: Sequence[Path], parsing: Summary, corpus: Sequence[GoldDocument]) -> Tables:
    """``folders`` have each seed's parses, and ``parsing`` their scores. Table 1 counts ``corpus``."""
    paper = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
    runs = [_trials(study, folder) for folder in folders]
    positions = summarise([{"": {name: t.scores.metrics["position"] for name, t in run.items()}} for run in runs])[""]
    types = Counter(empty.leaf.type for document in corpus for tree in document.gold for empty in list_empties(tree))
    return {
        "table 1: types": [
            {"type": kind, "count": types[kind], "%": percent(types[kind], types.total())}
            | {"paper count": count, "paper %": percent(count, sum(paper["table1"].values()))}
            for kind, count in paper["table1"].items()
        ],
        "table 2: brackets, given gold empty elements": _beside(parsing["brackets"], paper["table2"]),
        "table 4: positions, by the baselines": _beside(positions, paper["table4"]),
        "table 5: positions, by the clause-level hybrid": _beside(positions, paper["table5"]),
        "table 6: recall by type, in automatic trees": [_recalls(k, row, runs) for k, row in paper["table6"].items()],
        "table 7: brackets, given recovered positions": _beside(parsing["brackets"], paper["table7"]),
        "section 5.2: commas": _beside(parsing["commas"], paper["commas"]),
    }


def _trials(study: Study, folder: Path) -> dict[str, Trial]:
    test, hybrid = study.with_parses(Task(folder / NONE).parses()), study.tagger("hybrid")
    models = {view: study.tagger(view) for view in TAGGERS[:2]}
    trials = {f"{name}, gold": run_trial(model, test, "plain") for name, model in models.items()}
    models |= {"hybrid": without_filter(hybrid), FILTERED: hybrid}
    return trials | {f"{name}, automatic": run_trial(model, test, "parsed") for name, model in models.items()}


def _beside(ours: Mapping[str, Mapping[str, Any]], published: Mapping[str, list[float]]) -> list[Row]:
    return [
        {"system": name, "R": ours[name]["recall"], "P": ours[name]["precision"], "F": ours[name]["f"]}
        | {"spread": ours[name]["spread"], "paper R": recall, "paper P": precision, "paper F": f}
        for name, (recall, precision, f) in published.items()
    ]


def _recalls(kind: str, published: list[float], runs: Sequence[Mapping[str, Trial]]) -> Row:
    row: Row = {"type": kind}
    for system, theirs in zip((*TAGGERS[:2], FILTERED), published[1:], strict=True):
        found = [[c for k, c in run[f"{system}, automatic"].found.items() if kind in (k, "all")] for run in runs]
        gold, name = sum(counts.gold for counts in found[0]), system.split()[0]
        row |= {"gold": gold, "paper gold": published[0]}
        row |= {name: percent(mean(sum(c.right for c in run) for run in found), gold), f"paper {name}": theirs}
    return row
