"""Train a model on trees that have their empty elements, on text with pronoun labels, or on both."""

import argparse
from pathlib import Path

from eerecover.cli.arguments import UsageError, add_grammar, add_reading, add_seed, add_text, add_vectors
from eerecover.cli.console import Console
from eerecover.empties.views import VIEWS
from eerecover.io.corpora.ldc import split_names
from eerecover.training.job import TrainingJob


def parse(parser: argparse.ArgumentParser, words: list[str]) -> TrainingJob:
    """Declare the command's options, and return their values."""
    parser.add_argument(
        "trees",
        nargs="+",
        metavar="TREES",
        help="files or folders of gold trees, or of text with labels such as <我>_S",
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="MODEL", help="the file to write, such as my.npz"
    )
    parser.add_argument(
        "--base",
        choices=("default", "none"),
        help="build on the default model (the default for Chinese), or learn from TREES alone (so under --split)",
    )
    parser.add_argument(
        "--dev",
        action="extend",
        nargs="+",
        default=[],
        metavar="TREES",
        help="gold trees to score the new model on (default: the split's dev part, or a held-out fifth)",
    )
    add_grammar(parser)
    parser.add_argument(
        "--split",
        choices=split_names(),
        help="train only on this split's train part of CTB or OntoNotes (default: on every file)",
    )
    parser.add_argument(
        "--tagger", choices=VIEWS, default="hybrid", help="Kong & Zhou's method (default) or a baseline"
    )
    add_text(parser)
    add_vectors(parser)
    add_seed(parser)
    add_reading(parser)
    job = TrainingJob(**vars(parser.parse_intermixed_args(words)))
    if job.base == "default" and job.tagger != "hybrid":
        raise UsageError("the default model has the hybrid tagger; give --base none for another")
    return job


def run(job: TrainingJob) -> None:
    """Train the model and write it."""
    from eerecover.training.from_files import train_from_files  # slow to import, and not needed for --help

    train_from_files(job, Console(job.quiet))
