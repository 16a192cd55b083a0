"""The experiments that need a parser, from their options to their tables."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eerecover.cli.runs import Run
from eerecover.errors import InputError, needs_extra
from eerecover.experiments.parsing.exchange import Task
from eerecover.experiments.parsing.study import CONDITIONS, NONE, Study
from eerecover.experiments.parsing.summary import Summary, as_tables, summarise
from eerecover.experiments.reproduction import reproduce
from eerecover.experiments.statistics import Tables

WORK = Path("eerecover-work")
# Of a full run, and of a quick one.
_SEEDS, _EPOCHS = (3, 1), (2, 3)


class ParserRun(Run):
    """A method for each."""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        self._training = self._trees("train")
        self._study = Study(self._training, self._trees("test"), self._base, options.seed, self._progress)

    def parsing(self) -> Tables:
        with self._parsed() as folders:
            return as_tables(self._score(folders))

    def reproduce(self) -> Tables:
        if self._base.grammar.tables.inventory:
            raise InputError(
                "the paper's tables are of Chinese; for these trees, run the experiments parsing and taggers"
            )
        if not self._options.corpus:
            self._console.warn("the published figures are of CTB 6.0; to compare with them, name it with --corpus")
        with self._parsed() as folders:
            return reproduce(self._study, folders, self._score(folders), self._training)

    def parsing_export(self) -> Tables:
        folder = self._options.work or WORK
        for task in (Task(folder / name) for name in CONDITIONS):
            self._guard.check_work_folder(task.folder)
            for path in (task.training, task.words, task.tags, task.folder / "recovered.mrg"):
                self._guard.check(path)
        self._study.open(folder)
        names = CONDITIONS if Task(folder / NONE).is_done() else CONDITIONS[:3]
        tasks = {name: self._study.set_task(folder, name) for name in names}
        if names != CONDITIONS:
            self._console.say(f"once {tasks[NONE].parsed} is there, run this again for the other conditions")
        return {
            "files": [
                {"condition": name, "train on": str(task.training), "parse": str(task.words), "write": str(task.parsed)}
                for name, task in tasks.items()
            ]
        }

    def parsing_score(self) -> Tables:
        folder = self._options.work or WORK
        missing = [name for name in CONDITIONS if not Task(folder / name).is_done()]
        if len(missing) == len(CONDITIONS):
            raise InputError(
                f"{Task(folder / NONE).parsed}: no such file; run the experiment parsing-export, and then your parser"
            )
        self._study.open(folder)
        if missing:
            self._console.warn(f"{folder}: no parsed.mrg yet for {', '.join(missing)}")
        return as_tables(self._score([folder]))

    @contextmanager
    def _parsed(self) -> Iterator[list[Path]]:
        with needs_extra("this experiment", "stanza"):
            from eerecover.experiments.parsing.seeds import run_seeds
        options, network = self._options, self._base.pronouns
        seeds = range(options.seed, options.seed + (options.seeds or _SEEDS[options.quick]))
        epochs, vectors = (
            options.epochs or _EPOCHS[options.quick],
            network.network.vocabulary.vectors if network else None,
        )
        self.figures |= {"seeds": list(seeds), "epochs": epochs}
        with tempfile.TemporaryDirectory() as scratch:
            work = options.work or (Path(scratch) if options.quick else WORK)
            if work != Path(scratch):
                self._guard.check_work_folder(work)
                self._console.say(f"working in {work}; if this stops, the same command resumes it")
            yield run_seeds(self._study, work, seeds, epochs, vectors, self._progress)

    def _score(self, folders: list[Path]) -> Summary:
        summary = summarise([self._study.score(folder, self._options.punctuation) for folder in folders])
        recovery: dict[str, Any] = {metric: summary[metric] for metric in ("position", "typed")}
        self.figures |= summary["brackets"] | {"recovery": recovery, "commas": summary["commas"]}
        self.figures["punctuation"] = self._options.punctuation
        return summary
