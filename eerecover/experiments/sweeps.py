"""Zhang et al.'s figures 4 to 11: accuracy on the dev part, as one parameter at a time leaves table 5's setting."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from eerecover.experiments.pronouns import NRM, fit_system
from eerecover.experiments.results import Tables, percent
from eerecover.experiments.windows import TASKS, Split
from eerecover.io.output import open_atomically
from eerecover.training.fit_nrm import Setup
from eerecover.training.progress import Progress

_VALUES: dict[str, tuple[Any, ...]] = {
    "dimensions": (25, 50, 100, 200, 300),
    "window": (1, 2, 3, 5),
    "layers": (1, 2, 3, 4, 6, 10),
    "dropout": (0.0, 0.3, 0.5, 0.8),
    "epochs": (1, 5, 10, 25, 40),
}
_INSTANCES = 10_000  # to train on, since there are some fifty networks


def sweep(split: Split, setups: Mapping[str, Setup], seed: int, quick: bool, progress: Progress) -> Tables:
    """Return a table of accuracies for each parameter. ``quick`` tries only its first and last value."""
    data = {task: (split.instances(task, "train", _INSTANCES), split.instances(task, "dev")) for task in TASKS}

    @cache
    def accuracy(task: str, setup: Setup) -> float:
        training, dev = data[task]
        guesses = fit_system(NRM, split, training, setup, seed)(dev).argmax(axis=1)
        return percent(int((guesses == dev.answers).sum()), len(guesses))

    tables: Tables = {}
    for parameter, values in _VALUES.items():
        tables[parameter] = []
        for value in progress((values[0], values[-1]) if quick else values, parameter):
            accuracies = {task: accuracy(task, replace(setups[task], **{parameter: value})) for task in TASKS}
            tables[parameter].append({parameter: value, **accuracies})
    return tables


def plot(tables: Tables, path: Path) -> None:
    """Draw the tables as one picture, in the format that the file's extension names."""
    figure = Figure(figsize=(14, 5), layout="constrained")
    for task, row in zip(TASKS, figure.subplots(len(TASKS), len(tables), sharex="col", sharey="row"), strict=True):
        row[0].set_ylabel(f"{task} accuracy (%)")
        for axes, (name, points) in zip(row, tables.items(), strict=True):
            axes.plot([point[name] for point in points], [point[task] for point in points], marker="o")
            axes.set_xlabel(name if task == TASKS[-1] else "")
            axes.grid(alpha=0.3)
    with open_atomically(path, "wb") as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=80)
