"""Join stand-off trees to their text, and write them as .mrg files."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from eerecover.cli.arguments import add_reading, file_name
from eerecover.cli.console import Console
from eerecover.jobs.joining import join_files


@dataclass(frozen=True)
class JoinArguments:
    """The arguments of ``eerecover join``."""

    inputs: list[str]
    text: Path
    output: str
    encoding: str | None
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> JoinArguments:
    """Declare the command's options, and return their values."""
    parser.add_argument("inputs", nargs="+", metavar="TREES", help="files or folders of stand-off trees")
    parser.add_argument("--text", required=True, type=Path, metavar="FOLDER", help="the text that they point into")
    parser.add_argument("-o", "--output", required=True, type=file_name, metavar="OUT", help="the folder to write")
    add_reading(parser)
    return JoinArguments(**vars(parser.parse_intermixed_args(words)))


def run(arguments: JoinArguments) -> None:
    """Write a file of trees for each document."""
    join_files(arguments.inputs, arguments.text, Path(arguments.output), arguments.encoding, Console(arguments.quiet))
