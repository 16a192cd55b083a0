"""Each experiment that needs a parser, from its settings to its results."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eerecover.errors import InputError, needs_extra
from eerecover.experiments.data import ExperimentData
from eerecover.experiments.parsing.exchange import ConditionFiles
from eerecover.experiments.parsing.study import CONDITIONS, GOLD_CONDITIONS, NONE, Study
from eerecover.experiments.parsing.summary import Summary, as_tables, summarise
from eerecover.experiments.reproduction import reproduce
from eerecover.experiments.results import Results, Row
from eerecover.experiments.settings import (
    ParsingExportSettings,
    ParsingScoreSettings,
    ParsingSettings,
    ReproduceSettings,
)

_DEFAULT_WORK = Path("eerecover-work")
_SEEDS = 3
_QUICK_SEEDS = 1
_EPOCHS = 2
_QUICK_EPOCHS = 3  # a small sample needs more passes


def run_parsing(settings: ParsingSettings, data: ExperimentData) -> Results:
    """Train stanza's parser in each condition, and score its trees."""
    study = _study(settings, data)
    with _parsed_by_stanza(study, settings, data) as folders:
        summary = summarise([study.score(folder, settings.punctuation) for folder in folders])
    return Results(as_tables(summary), data.sizes, _parser_figures(settings) | _score_figures(summary, settings))


def run_reproduce(settings: ReproduceSettings, data: ExperimentData) -> Results:
    """Do what ``run_parsing`` does, and return Kong & Zhou's tables beside the published figures."""
    study = _study(settings, data)
    if study.base.grammar.tables.inventory:
        raise InputError("the paper's tables are of Chinese; for these trees, run the experiments parsing and taggers")
    if not settings.corpus:
        data.reporter.warn("the published figures are of CTB 6.0; to compare with them, name it with --corpus")
    with _parsed_by_stanza(study, settings, data) as folders:
        summary = summarise([study.score(folder, settings.punctuation) for folder in folders])
        tables = reproduce(study, folders, summary)
    return Results(tables, data.sizes, _parser_figures(settings) | _score_figures(summary, settings))


def run_parsing_export(settings: ParsingExportSettings, data: ExperimentData) -> Results:
    """Write the files of each condition that can be set up by now, for another parser."""
    study = _study(settings, data)
    folder = settings.work or _DEFAULT_WORK
    for name in CONDITIONS:
        files = ConditionFiles(folder / name)
        data.guard.check_work_folder(files.folder)
        for path in (files.training, files.words, files.tags, files.recovered):
            data.guard.check(path)
    study.open(folder)
    baseline = ConditionFiles(folder / NONE)
    rows: list[Row] = []
    for name in CONDITIONS if baseline.has_parses() else GOLD_CONDITIONS:
        files = study.export(folder, name)
        rows.append(
            {"condition": name, "train on": str(files.training), "parse": str(files.words), "write": str(files.parsed)}
        )
    if not baseline.has_parses():
        data.reporter.say(f"once {baseline.parsed} is there, run this again for the other conditions")
    return Results({"files": rows}, data.sizes)


def run_parsing_score(settings: ParsingScoreSettings, data: ExperimentData) -> Results:
    """Score the trees that another parser wrote."""
    study = _study(settings, data)
    folder = settings.work or _DEFAULT_WORK
    missing = [name for name in CONDITIONS if not ConditionFiles(folder / name).has_parses()]
    if len(missing) == len(CONDITIONS):
        baseline = ConditionFiles(folder / NONE)
        raise InputError(f"{baseline.parsed}: no such file; run the experiment parsing-export, and then your parser")
    study.open(folder)
    if missing:
        data.reporter.warn(f"{folder}: no parsed.mrg yet for {', '.join(missing)}")
    summary = summarise([study.score(folder, settings.punctuation)])
    return Results(as_tables(summary), data.sizes, _score_figures(summary, settings))


def _study(settings: ParsingExportSettings, data: ExperimentData) -> Study:
    training = data.trees("train")
    test = data.trees("test")
    return Study(training, test, data.base_model(settings.grammar), settings.seed, data.progress)


def _seeds(settings: ParsingSettings) -> list[int]:
    default = _QUICK_SEEDS if settings.quick else _SEEDS
    return list(range(settings.seed, settings.seed + (settings.seeds or default)))


def _epochs(settings: ParsingSettings) -> int:
    default = _QUICK_EPOCHS if settings.quick else _EPOCHS
    return settings.epochs or default


@contextmanager
def _parsed_by_stanza(study: Study, settings: ParsingSettings, data: ExperimentData) -> Iterator[list[Path]]:
    """Run the parser, and provide each seed's folder. Those of a quick run with no ``--work`` are removed after."""
    with needs_extra("this experiment", "stanza"):
        from eerecover.experiments.parsing.seeds import run_seeds
    pronouns = study.base.pronouns
    vectors = pronouns.network.vocabulary.vectors if pronouns else None
    with tempfile.TemporaryDirectory() as scratch:
        if settings.quick and not settings.work:
            work = Path(scratch)
        else:
            work = settings.work or _DEFAULT_WORK
            data.guard.check_work_folder(work)
            data.reporter.say(f"working in {work}; if this stops, the same command resumes it")
        yield run_seeds(study, work, _seeds(settings), _epochs(settings), vectors, data.progress)


def _parser_figures(settings: ParsingSettings) -> dict[str, Any]:
    return {"seeds": _seeds(settings), "epochs": _epochs(settings)}


def _score_figures(summary: Summary, settings: ParsingScoreSettings) -> dict[str, Any]:
    return {
        **summary["brackets"],
        "recovery": {"position": summary["position"], "typed": summary["typed"]},
        "commas": summary["commas"],
        "punctuation": settings.punctuation,
    }
