"""Remove empty elements, indices and function tags from trees, or pronoun labels from text."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

from eerecover.cli.arguments import TreesInAndOut, add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.io.files import TreeFile
from eerecover.jobs.rewriting import RewriteJob, rewrite
from eerecover.jobs.stream import BatchOutput, read_batches
from eerecover.jobs.stripping import strip_batches, strip_labels
from eerecover.writers.formats import format_of


@dataclass(frozen=True)
class StripArguments(TreesInAndOut):
    """The arguments of ``eerecover strip``."""

    keep_function_tags: bool
    collapse: bool
    labels: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> StripArguments:
    """Declare the command's options, and return their values."""
    add_trees_in_and_out(parser)
    parser.add_argument("--keep-function-tags", action="store_true", help="leave -SBJ, -TMP and the like")
    parser.add_argument("--collapse", action="store_true", help="merge unary chains of one label, as CoreNLP does")
    parser.add_argument("--labels", action="store_true", help="IN is text: remove labels such as <我>_S")
    return StripArguments(**vars(parser.parse_intermixed_args(words)))


def run(arguments: StripArguments) -> None:
    """Write the stripped trees."""

    def process(files: list[TreeFile]) -> Iterator[BatchOutput]:
        return strip_batches(read_batches(files), arguments.keep_function_tags, arguments.collapse)

    if arguments.labels:
        strip_labels(arguments.inputs, arguments.output, arguments.encoding)
        return
    console = Console(arguments.quiet)
    if format_of(arguments.output or "") in ("conllu", "html", "jsonl", "svg", "forest"):
        console.warn(f"{arguments.output}: strip writes bracketed trees, whatever the name")
    summary = rewrite(RewriteJob(arguments.inputs, arguments.output, arguments.encoding, process), console)
    console.say(f"{summary}: stripped")
