"""Each experiment, from its settings to its results."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from eerecover.errors import InputError, needs_extra
from eerecover.experiments.accuracy import measure_accuracy
from eerecover.experiments.data import OUR_TREEBANK, ExperimentData
from eerecover.experiments.parsing.runs import run_parsing, run_parsing_export, run_parsing_score, run_reproduce
from eerecover.experiments.resolution import compare_resolvers
from eerecover.experiments.restoration import measure_restoration
from eerecover.experiments.results import Results
from eerecover.experiments.settings import (
    AccuracySettings,
    ExperimentSettings,
    PronounsSettings,
    ResolutionSettings,
    RestorationSettings,
    StatisticsSettings,
    SweepsSettings,
    TaggersSettings,
)
from eerecover.experiments.statistics import treebank_statistics
from eerecover.experiments.taggers import compare_taggers
from eerecover.experiments.windows import Split
from eerecover.jobs.reporting import Reporter
from eerecover.jobs.targets import require_file_path
from eerecover.pronouns.stages import ResolverStage
from eerecover.text.turns import is_held_out
from eerecover.training.guesses import with_guessed_pronouns
from eerecover.training.train import Settings
from eerecover.training.user_vectors import read_user_vectors

if TYPE_CHECKING:
    from eerecover.training.fit_nrm import Setup

_QUICK_EPOCHS = 5  # at most, of a pronoun network


def run_experiment(name: str, settings: ExperimentSettings, reporter: Reporter) -> Results:
    """Run the experiment of this name, whose own record ``settings`` must be."""
    runs: dict[str, Callable[[Any, ExperimentData], Results]] = {
        "statistics": _run_statistics,
        "accuracy": _run_accuracy,
        "taggers": _run_taggers,
        "restoration": _run_restoration,
        "pronouns": _run_pronouns,
        "sweeps": _run_sweeps,
        "resolution": _run_resolution,
        "parsing": run_parsing,
        "parsing-export": run_parsing_export,
        "parsing-score": run_parsing_score,
        "reproduce": run_reproduce,
    }
    return runs[name](settings, ExperimentData(name, settings, reporter))


def _run_statistics(settings: StatisticsSettings, data: ExperimentData) -> Results:
    return Results(treebank_statistics(data.all_trees(), data.model), data.sizes)


def _run_accuracy(settings: AccuracySettings, data: ExperimentData) -> Results:
    return Results(measure_accuracy(data.model, data.trees("test"), data.progress), data.sizes)


def _run_taggers(settings: TaggersSettings, data: ExperimentData) -> Results:
    training = data.trees("train")
    test = data.trees("test")
    base = data.base_model(settings.grammar)
    tables = compare_taggers(training, test, base, Settings(seed=settings.seed, kernel=settings.svm), data.progress)
    return Results(tables, data.sizes)


def _run_restoration(settings: RestorationSettings, data: ExperimentData) -> Results:
    if settings.test:
        test = data.read_pronoun_labels(settings.test)
    else:
        ours = data.read_pronoun_labels([OUR_TREEBANK / "pronouns", OUR_TREEBANK / "test"])
        test = ours._replace(passages=[passage for passage in ours.passages if is_held_out(passage)])
    return Results(measure_restoration(data.model, data.take("test", test), data.progress), data.sizes)


def _run_pronouns(settings: PronounsSettings, data: ExperimentData) -> Results:
    with needs_extra("this experiment", "train"):
        from eerecover.experiments.pronouns import compare_pronoun_models
    tables = compare_pronoun_models(_split(settings, data), _setups(settings), settings.seed, data.progress)
    return Results(tables, data.sizes)


def _run_sweeps(settings: SweepsSettings, data: ExperimentData) -> Results:
    with needs_extra("this experiment", "train"):
        from eerecover.experiments.sweeps import plot, sweep
    require_file_path(settings.output, "a plot")
    data.guard.check(settings.output)
    tables = sweep(_split(settings, data), _setups(settings), settings.seed, settings.quick, data.progress)
    plot(tables, settings.output)
    data.guard.record(settings.output)
    data.reporter.say(f"wrote {settings.output}")
    return Results(tables, data.sizes)


def _split(settings: PronounsSettings, data: ExperimentData) -> Split:
    """Return the pronoun labels in three parts. The test part is the user's own only if both parts are named."""
    if settings.train and settings.test:
        documents = data.as_lines(data.take("train", data.read_pronoun_labels(settings.train)))
        test = data.as_lines(data.take("test", data.read_pronoun_labels(settings.test)))
    else:
        labelled = data.read_pronoun_labels(settings.train or settings.test or [OUR_TREEBANK / "pronouns"])
        documents = data.as_lines(data.take("all", labelled))
        test = []
    if settings.vectors:
        vectors = read_user_vectors(settings.vectors, settings.encoding)
    else:
        vectors = data.model.require_pronouns().network.vocabulary.vectors
    return Split(documents, test, data.model.grammar, vectors, settings.seed)


def _setups(settings: PronounsSettings) -> "dict[str, Setup]":
    """Return the network's hyperparameters for each task."""
    from eerecover.training.fit_nrm import PRESETS

    setups = PRESETS[settings.preset]
    if settings.quick:
        return {task: replace(setup, epochs=min(setup.epochs, _QUICK_EPOCHS)) for task, setup in setups.items()}
    return setups


def _run_resolution(settings: ResolutionSettings, data: ExperimentData) -> Results:
    with needs_extra("this experiment", "train"):
        from eerecover.training.fit_resolver import fit_resolver
    model = data.model
    parts = {part: data.trees(part) for part in ("train", "test")}
    for part, corpus in parts.items():
        if not any(document.links for document in corpus):
            raise InputError(
                f"the {part} trees have no antecedents; put a .links or .coref file beside each (docs/formats.md)"
            )
    training = with_guessed_pronouns(model, parts["train"])
    test = with_guessed_pronouns(model, parts["test"])
    vectors = model.require_pronouns().network.vocabulary.vectors
    without_pronouns, with_pronouns = (
        fit_resolver(training, model.grammar, model.lexicon, vectors, settings.seed, reads_pronouns, data.progress)
        for reads_pronouns in (False, True)
    )
    tables = compare_resolvers(replace(model, resolver=ResolverStage(with_pronouns)), without_pronouns, test)
    tables |= {
        f"the model's own resolver, {title}": rows for title, rows in compare_resolvers(model, None, test).items()
    }
    return Results(tables, data.sizes)
