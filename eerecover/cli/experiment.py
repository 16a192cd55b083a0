"""Run one of the papers' experiments, on our treebank or on yours."""

import argparse
import json
from collections.abc import Container
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

from eerecover._version import __version__
from eerecover.cli.arguments import (
    UsageError,
    add_grammar,
    add_json,
    add_model,
    add_punctuation,
    add_reading,
    add_seed,
    add_text,
    add_vectors,
    positive,
)
from eerecover.cli.console import Console
from eerecover.cli.tables import add_table, caption, table
from eerecover.experiments.results import Results
from eerecover.experiments.settings import (
    AccuracySettings,
    ExperimentSettings,
    ParsingExportSettings,
    ParsingScoreSettings,
    ParsingSettings,
    PronounsSettings,
    ReproduceSettings,
    ResolutionSettings,
    RestorationSettings,
    StatisticsSettings,
    SweepsSettings,
    TaggersSettings,
)
from eerecover.io.corpora.ldc import split_names
from eerecover.jobs.reporting import counted

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


class Experiment(NamedTuple):
    """A subcommand: its record, and its line in ``--help``."""

    settings: type[ExperimentSettings]
    summary: str

    @property
    def options(self) -> list[str]:
        """The names of the options that it uses."""
        return [field.name for field in fields(self.settings)]


_EXPERIMENTS = {
    "statistics": Experiment(StatisticsSettings, "what the trees of --train and --test hold"),
    "taggers": Experiment(TaggersSettings, "the three taggers, ablations and a learning curve"),
    "accuracy": Experiment(AccuracySettings, "each stage of --model on the trees of --test"),
    "pronouns": Experiment(
        PronounsSettings, "the paper's pronoun networks against its baselines, on a 3:1:1 split of --train"
    ),
    "sweeps": Experiment(SweepsSettings, "the pronoun networks' accuracy against each parameter, with a plot"),
    "restoration": Experiment(RestorationSettings, "the pronouns of --model on the labelled text or trees of --test"),
    "resolution": Experiment(ResolutionSettings, "antecedents of *pro*, with and without the recovered pronoun"),
    "parsing": Experiment(
        ParsingSettings, "stanza's parser with no, gold and recovered empty elements, and re-parsing at commas"
    ),
    "parsing-export": Experiment(
        ParsingExportSettings, "the conditions of parsing as files in --work, for any other parser"
    ),
    "parsing-score": Experiment(ParsingScoreSettings, "the scores of what that other parser wrote in --work"),
    "reproduce": Experiment(ReproduceSettings, "Kong & Zhou's tables 1, 2 and 4 to 7, beside the published figures"),
}


@dataclass(frozen=True)
class ExperimentArguments:
    """The arguments of ``eerecover experiment``: which one to run, its own record, and how to print its results."""

    name: str
    settings: ExperimentSettings
    seed: int  # the JSON of every experiment names it
    json: bool
    table: str
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> ExperimentArguments:
    """Return the experiment's name and record, or print the help that is asked for.

    Options may stand before or after the name, and one set of them may be given to several experiments. So the words
    are read with the options of all, and each experiment keeps those that it uses.
    """
    parser.usage = "%(prog)s NAME [options]"
    reader = argparse.ArgumentParser(parser.prog, parser.usage, add_help=False, allow_abbrev=False)
    reader.add_argument("name", nargs="?", choices=_EXPERIMENTS)
    reader.add_argument("-h", "--help", action="store_true")
    _add_options(reader, {option for experiment in _EXPERIMENTS.values() for option in experiment.options})
    values = vars(reader.parse_intermixed_args(words))
    name = values["name"]
    if values["help"]:
        _print_help(parser, name)
        parser.exit()
    if name is None:
        raise UsageError(f"name an experiment: {', '.join(_EXPERIMENTS)}")
    experiment = _EXPERIMENTS[name]
    if values["split"] and not values["corpus"]:
        raise UsageError("--split needs a corpus to split; name its folder with --corpus")
    if values["corpus"] and "corpus" not in experiment.options:
        raise UsageError("CTB and OntoNotes have no pronoun labels; name labelled data with --train or --test")
    settings = experiment.settings(**{option: values[option] for option in experiment.options})
    return ExperimentArguments(name, settings, values["seed"], values["json"], values["table"], values["quiet"])


def _print_help(parser: argparse.ArgumentParser, name: str | None) -> None:
    """Print the options of one experiment or, with no name, the list of experiments."""
    parser.epilog = "Each experiment has a --help."
    subcommands = parser.add_subparsers(title="experiments", metavar="NAME", prog=parser.prog)
    for other, experiment in _EXPERIMENTS.items():
        subparser = subcommands.add_parser(other, help=experiment.summary, description=experiment.summary)
        _add_options(subparser, experiment.options)
    if name is None:
        parser.print_help()
    else:
        subcommands.choices[name].print_help()


def _add_options(parser: argparse.ArgumentParser, used: Container[str]) -> None:
    """Declare the options that are named in ``used``, and those that every experiment has."""
    add = parser.add_argument
    if "train" in used:
        add("--train", nargs="+", metavar="TREES", help="files or folders to learn from (default: our own data)")
    add("--test", nargs="+", metavar="TREES", help="files or folders to test on (default: our own data)")
    if "corpus" in used:
        add("--corpus", type=Path, metavar="FOLDER", help="CTB or OntoNotes, in place of our own data")
    if "split" in used:
        add("--split", choices=split_names(), help="of --corpus (default: paper)")
    if "grammar" in used:
        add_grammar(parser)
    if "work" in used:
        add("--work", type=Path, metavar="FOLDER", help="for the parser's files (default: eerecover-work)")
    if "seeds" in used:
        add("--seeds", type=positive, metavar="N", help="runs, from --seed on (default: 3)")
    if "epochs" in used:
        add("--epochs", type=positive, metavar="N", help="passes over the trees (default: 2)")
    if "punctuation" in used:
        add_punctuation(parser)
    add("--quick", action="store_true", help="a small run, on a sample of each part")
    if "svm" in used:
        add("--svm", action="store_true", help="detect with the paper's RBF SVM (slow)")
    if "preset" in used:
        add("--preset", choices=("zhidao", "ontonotes"), default="zhidao", help="a setting of the paper's table 5")
    if "output" in used:
        add("-o", "--output", type=_picture_path, default="sweeps.png", metavar="PLOT", help="default: %(default)s")
    if "text" in used:
        add_text(parser)
    if "vectors" in used:
        add_vectors(parser)
    if "seed" in used:
        add_seed(parser)
    add_model(parser)
    add_json(parser)
    add_table(parser)
    add_reading(parser)


def _picture_path(name: str) -> Path:
    if Path(name).suffix.lower() not in _PICTURE_SUFFIXES:
        raise argparse.ArgumentTypeError(f"{name!r} is no picture's name; end it in {', '.join(_PICTURE_SUFFIXES)}")
    return Path(name)


def run(arguments: ExperimentArguments) -> None:
    """Run the experiment, and print its tables or their JSON."""
    from eerecover.experiments.runs import run_experiment  # slow to import, and not needed for --help

    results = run_experiment(arguments.name, arguments.settings, Console(arguments.quiet))
    if arguments.json:
        provenance = {"seed": arguments.seed, "version": __version__}
        print(json.dumps(results.figures | results.tables | results.sizes | provenance, ensure_ascii=False))
        return
    for title, rows in results.tables.items():
        if rows:
            print(caption(title, arguments.table), table(rows, arguments.table), sep="\n\n", end="\n\n")
    print(caption(_closing_line(results), arguments.table))


def _closing_line(results: Results) -> str:
    """Return the size of each part, and the settings that the figures depend on."""
    facts = []
    for unit, sizes in results.sizes.items():
        facts += [f"{part}: {counted(size, unit.removesuffix('s'))}" for part, size in sizes.items() if size]
    for name in ("seeds", "epochs", "punctuation"):
        if name in results.figures:
            facts.append(f"{name}: {results.figures[name]}")
    return f"{', '.join(facts)} (eerecover {__version__})"
