"""Remove empty elements, indices and function tags."""

import argparse
from collections.abc import Iterator

from eerecover.cli.arguments import add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.cli.rewriting import Rewriting, rewrite
from eerecover.io.files import TreeFile
from eerecover.jobs.stream import Output, make_output, read_batches, with_readable_layout
from eerecover.trees.empties import strip
from eerecover.writers.formats import format_of, format_tree


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    parser.add_argument("--keep-function-tags", action="store_true", help="leave -SBJ, -TMP and the like")
    parser.add_argument("--collapse", action="store_true", help="merge unary chains of one label, as CoreNLP does")


def run(options: argparse.Namespace) -> None:
    def process(files: list[TreeFile]) -> Iterator[Output]:
        for batch in read_batches(files):
            records, trees = batch.with_trees()
            stripped = [strip(tree, options.keep_function_tags, options.collapse) for tree in trees]
            records = list(map(with_readable_layout, records, stripped))
            yield make_output(batch, list(map(format_tree, stripped, records)), keep_markup=True)

    console = Console(options.quiet)
    if format_of(options.output or "") in ("conllu", "html", "jsonl"):
        console.warn(f"{options.output}: strip writes bracketed trees, whatever the name")
    console.say(f"{rewrite(options, console, Rewriting(process))}: stripped")
