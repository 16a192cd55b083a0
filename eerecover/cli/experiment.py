"""Run one of the papers' experiments, on our treebank or on yours."""

import argparse
import json
from collections.abc import Iterable, Sequence
from typing import Any

from eerecover._version import __version__
from eerecover.cli.arguments import add_json, add_model, add_reading
from eerecover.cli.console import Console, counted
from eerecover.cli.tables import table
from eerecover.model import load_model
from eerecover.resources import data_dir
from eerecover.trees.corpus import Document, read_corpus

_EXPERIMENTS = {
    "statistics": "what the trees of --train and --test hold",
    "taggers": "the three taggers, ablations and a learning curve",
    "accuracy": "each stage of --model on the trees of --test",
}
_QUICK_TREES = 120


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=_EXPERIMENTS, help="; ".join(f"{k}: {v}" for k, v in _EXPERIMENTS.items()))
    parser.add_argument("--train", nargs="+", metavar="TREES", help="default: our treebank's train part")
    parser.add_argument("--test", nargs="+", metavar="TREES", help="default: its test part")
    parser.add_argument("--quick", action="store_true", help=f"use about {_QUICK_TREES} trees of each part")
    parser.add_argument("--svm", action="store_true", help="taggers: detect with the paper's RBF SVM (slow)")
    parser.add_argument("--seed", type=int, default=0)
    add_model(parser)
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from eerecover.experiments.accuracy import measure_accuracy
    from eerecover.experiments.statistics import treebank_statistics
    from eerecover.experiments.taggers import compare_taggers
    from eerecover.training.train import Settings, require_empties

    console, model, ours = Console(options.quiet), load_model(options.model), data_dir("treebank")

    def read(names: list[str]) -> list[Document]:
        corpus = read_corpus(names, options.encoding)
        if options.name != "statistics":
            require_empties(corpus, ", ".join(names))
        return _sample(corpus) if options.quick else corpus

    def progress(items: Sequence[Any], name: str) -> Iterable[Any]:
        return console.progress(items, options.name, name)

    if options.name == "statistics":
        parts = {"all": read((options.train or []) + (options.test or []) or [str(ours)])}
        tables = treebank_statistics(parts["all"], model)
    else:
        parts = {"test": read(options.test or [str(ours / "test")])}
        if options.name == "accuracy":
            tables = measure_accuracy(model, parts["test"], progress)
        else:
            parts["train"] = read(options.train or [str(ours / "train")])
            settings = Settings(seed=options.seed, kernel=options.svm)
            tables = compare_taggers(parts["train"], parts["test"], model, settings, progress)
    sizes = {part: sum(len(document.gold) for document in corpus) for part, corpus in parts.items()}
    if options.json:
        print(json.dumps({**tables, "trees": sizes, "seed": options.seed, "version": __version__}, ensure_ascii=False))
        return
    for title, rows in tables.items():
        if rows:
            print(title, table(rows), sep="\n\n", end="\n\n")
    print(", ".join(f"{part}: {counted(size, 'tree')}" for part, size in sizes.items()), f"(eerecover {__version__})")


def _sample(corpus: list[Document]) -> list[Document]:
    """Documents from all through the corpus, cut short if they are long."""
    step = max(sum(len(document.gold) for document in corpus) // _QUICK_TREES, 1)
    return [Document(name, gold[:_QUICK_TREES], parsed[:_QUICK_TREES]) for name, gold, parsed in corpus[::step]]
