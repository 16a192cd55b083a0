"""Kong & Zhou's tables 1, 2 and 4 to 7, with our figures beside the published ones."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from eerecover.evaluation.scores import Counts
from eerecover.experiments.parsing.exchange import ConditionFiles
from eerecover.experiments.parsing.study import NONE, Study
from eerecover.experiments.parsing.summary import Summary, summarise_counts
from eerecover.experiments.results import Row, Tables, percent
from eerecover.experiments.trials import FILTERED, Trial, run_trial, without_filter
from eerecover.io.corpus import GoldDocument
from eerecover.trees.inventory import list_empties

_BASELINES = ("linear", "structured")


def reproduce(study: Study, folders: Sequence[Path], parsing: Summary) -> Tables:
    """Return the paper's tables. ``folders`` have each seed's parses, and ``parsing`` their scores."""
    paper = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
    runs = [_trials(study, folder) for folder in folders]
    positions = {name: summarise_counts([run[name].scores.metrics["position"] for run in runs]) for name in runs[0]}
    return {
        "table 1: types": _type_rows(study.training, paper["table1"]),
        "table 2: brackets, given gold empty elements": _beside_published(parsing["brackets"], paper["table2"]),
        "table 4: positions, by the baselines": _beside_published(positions, paper["table4"]),
        "table 5: positions, by the clause-level hybrid": _beside_published(positions, paper["table5"]),
        "table 6: recall by type, in automatic trees": [
            _recall_row(name, published, runs) for name, published in paper["table6"].items()
        ],
        "table 7: brackets, given recovered positions": _beside_published(parsing["brackets"], paper["table7"]),
        "section 5.2: commas": _beside_published(parsing["commas"], paper["commas"]),
    }


def _trials(study: Study, folder: Path) -> dict[str, Trial]:
    """Return the trials of the baselines on gold trees, and of every tagger on one seed's parses."""
    test = study.with_parses(ConditionFiles(folder / NONE).read_parses())
    hybrid = study.tagger("hybrid")
    models = {view: study.tagger(view) for view in _BASELINES}
    trials = {f"{name}, gold": run_trial(model, test, "plain") for name, model in models.items()}
    models |= {"hybrid": without_filter(hybrid), FILTERED: hybrid}
    return trials | {f"{name}, automatic": run_trial(model, test, "parsed") for name, model in models.items()}


def _type_rows(corpus: Sequence[GoldDocument], published: Mapping[str, int]) -> list[Row]:
    types = Counter(empty.leaf.type for document in corpus for tree in document.gold for empty in list_empties(tree))
    return [
        {
            "type": name,
            "count": types[name],
            "%": percent(types[name], types.total()),
            "paper count": count,
            "paper %": percent(count, sum(published.values())),
        }
        for name, count in published.items()
    ]


def _beside_published(ours: Mapping[str, Mapping[str, Any]], published: Mapping[str, list[float]]) -> list[Row]:
    return [
        {
            "system": name,
            "R": ours[name]["recall"],
            "P": ours[name]["precision"],
            "F": ours[name]["f"],
            "spread": ours[name]["spread"],
            "paper R": recall,
            "paper P": precision,
            "paper F": f_score,
        }
        for name, (recall, precision, f_score) in published.items()
    ]


def _recall_row(type_name: str, published: list[float], runs: Sequence[Mapping[str, Trial]]) -> Row:
    """Return each tagger's mean recall of one type, or of "all"."""

    def counts_of(trial: Trial) -> list[Counts]:
        return [counts for name, counts in trial.found.items() if type_name in (name, "all")]

    published_gold, *published_recalls = published
    gold = sum(counts.gold for counts in counts_of(runs[0][f"{FILTERED}, automatic"]))
    row: Row = {"type": type_name, "gold": gold, "paper gold": published_gold}
    for system, published_recall in zip((*_BASELINES, FILTERED), published_recalls, strict=True):
        right = [sum(counts.right for counts in counts_of(run[f"{system}, automatic"])) for run in runs]
        column = "hybrid" if system == FILTERED else system
        row[column] = percent(mean(right), gold)
        row[f"paper {column}"] = published_recall
    return row
