"""Run one of the papers' experiments, on our treebank or on yours."""

import argparse
import json
from pathlib import Path

from eerecover._version import __version__
from eerecover.cli.arguments import (
    add_json,
    add_labelled_text,
    add_model,
    add_punctuation,
    add_reading,
    add_seed,
    positive,
)
from eerecover.cli.console import counted
from eerecover.cli.corpus import add_grammar, add_split
from eerecover.cli.tables import table

_EXPERIMENTS = {
    "statistics": "what the trees of --train and --test hold",
    "taggers": "the three taggers, ablations and a learning curve",
    "accuracy": "each stage of --model on the trees of --test",
    "pronouns": "the paper's pronoun networks against its baselines, on a 3:1:1 split of --train",
    "sweeps": "their accuracy against each parameter, with a plot",
    "restoration": "the pronouns of --model on the labelled text or trees of --test",
    "resolution": "antecedents of *pro*, with and without the recovered pronoun",
}
_WITH_A_PARSER = {
    "parsing": "stanza's parser with no, gold and recovered empty elements, and re-parsing at commas",
    "parsing-export": "the same conditions as files in --work, for any other parser",
    "parsing-score": "the scores of what that parser wrote",
    "reproduce": "Kong & Zhou's tables 1, 2 and 4 to 7, beside the published figures",
}
_PICTURES = (".png", ".svg", ".pdf")


def _picture(name: str) -> Path:
    if Path(name).suffix.lower() not in _PICTURES:
        raise argparse.ArgumentTypeError(f"{name!r} is no picture's name; end it in {', '.join(_PICTURES)}")
    return Path(name)


def configure(parser: argparse.ArgumentParser) -> None:
    names = _EXPERIMENTS | _WITH_A_PARSER
    parser.add_argument("name", choices=names, help="; ".join(f"{k}: {v}" for k, v in names.items()))
    parser.add_argument(
        "--train", nargs="+", metavar="TREES", help="default: our treebank's train part, or our labelled text"
    )
    parser.add_argument("--test", nargs="+", metavar="TREES", help="default: their test parts")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="CTB or OntoNotes, for both those parts")
    add_split(parser, "of --corpus (default: paper)")
    add_grammar(parser)
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="parsing: for its files (default: eerecover-work)")
    parser.add_argument("--seeds", type=positive, metavar="N", help="parsing: runs, from --seed on (default: 3)")
    parser.add_argument("--epochs", type=positive, metavar="N", help="parsing: passes over the trees (default: 2)")
    add_punctuation(parser)
    parser.add_argument("--quick", action="store_true", help="a small run, on a sample of each part")
    parser.add_argument("--svm", action="store_true", help="taggers: detect with the paper's RBF SVM (slow)")
    parser.add_argument(
        "--preset", choices=("zhidao", "ontonotes"), default="zhidao", help="pronouns, sweeps: a setting of table 5"
    )
    parser.add_argument(
        "-o", "--output", type=_picture, default="sweeps.png", metavar="PLOT", help="sweeps: default %(default)s"
    )
    add_labelled_text(parser)
    add_seed(parser)
    add_model(parser)
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from eerecover.cli.parser_runs import ParserRun
    from eerecover.cli.runs import Run

    if options.split and not options.corpus:
        options.refuse("--split needs a corpus to split; name its folder with --corpus")
    if options.corpus and options.name in ("pronouns", "sweeps", "restoration"):
        options.refuse("CTB and OntoNotes have no pronoun labels; name labelled data with --train or --test")
    experiment = (ParserRun if options.name in _WITH_A_PARSER else Run)(options)
    tables = getattr(experiment, options.name.replace("-", "_"))()
    sizes, figures = experiment.sizes, experiment.figures
    if options.json:
        print(json.dumps(figures | tables | sizes | {"seed": options.seed, "version": __version__}, ensure_ascii=False))
        return
    for title, rows in tables.items():
        if rows:
            print(title, table(rows), sep="\n\n", end="\n\n")
    read = (
        f"{part}: {counted(size, unit[:-1])}" for unit, parts in sizes.items() for part, size in parts.items() if size
    )
    settings = (f"{name}: {figures[name]}" for name in ("seeds", "epochs", "punctuation") if name in figures)
    print(", ".join([*read, *settings]), f"(eerecover {__version__})")
