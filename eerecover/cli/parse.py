"""Parse raw text into trees with empty elements and pronouns."""

import argparse
from dataclasses import dataclass

from eerecover.cli import recover
from eerecover.cli.arguments import add_output, add_reading
from eerecover.io.prose import ProseReader


@dataclass(frozen=True)
class ParseArguments:
    """The arguments of ``eerecover parse``."""

    recovery: recover.RecoverArguments
    reader: ProseReader


def parse(parser: argparse.ArgumentParser, words: list[str]) -> ParseArguments:
    """Declare the command's options, and return their values."""
    parser.add_argument(
        "inputs", nargs="+", metavar="TEXT", help="a file of text or subtitles, a folder, or - for standard input"
    )
    add_output(parser)
    add_reading(parser)
    parser.add_argument("--lines", action="store_true", help="each line is exactly one sentence")
    parser.add_argument("--segmented", action="store_true", help="the same, and spaces divide the words")
    parser.add_argument("--speakers", action="store_true", help="each line is a name, a tab or a colon, and the text")
    recover.add_options(parser, "line")
    values = vars(parser.parse_intermixed_args(words))
    reader = ProseReader(values.pop("lines"), values.pop("segmented"), values.pop("speakers"))
    return ParseArguments(recover.arguments_of(values), reader)


def run(arguments: ParseArguments) -> None:
    """Write a tree for each sentence, and say what was added."""
    recover.run(arguments.recovery, arguments.reader)
