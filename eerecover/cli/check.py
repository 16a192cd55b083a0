"""Report illegal trees, each with its file and line."""

import argparse
from dataclasses import dataclass

from eerecover.cli.arguments import add_grammar, add_reading
from eerecover.cli.console import Console
from eerecover.errors import InputError
from eerecover.io.files import find_files
from eerecover.jobs.reporting import counted
from eerecover.syntax.grammar import grammar_names, load_grammar
from eerecover.syntax.legality import grammar_of, legality_faults


@dataclass(frozen=True)
class CheckArguments:
    """The arguments of ``eerecover check``."""

    inputs: list[str]
    grammar: str | None
    encoding: str | None
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> CheckArguments:
    """Declare the command's options, and return their values."""
    parser.add_argument("inputs", nargs="+", metavar="TREES", help="files or folders of trees, or - for standard input")
    add_grammar(parser, default="the one whose labels each tree has")
    add_reading(parser)
    return CheckArguments(**vars(parser.parse_intermixed_args(words)))


def run(arguments: CheckArguments) -> None:
    """Print each fault of each tree, and fail if there is one."""
    console = Console(arguments.quiet)
    names = [arguments.grammar] if arguments.grammar else grammar_names()
    grammars = [load_grammar(name) for name in names]
    trees = illegal = 0
    for file in find_files(arguments.inputs, arguments.encoding):
        for record in console.progress(file.records(), file.name):
            if record.tree is None:
                continue
            trees += 1
            faults = legality_faults(record.tree, grammar_of(record.tree, grammars))
            if faults:
                illegal += 1
            for fault in faults:
                print(f"{file.name}:{record.line}: {fault}")
    if illegal:
        raise InputError(f"{illegal:,} of {counted(trees, 'tree')} not legal; mend the lines that are listed")
    if not trees:
        raise InputError(f"{arguments.inputs[0]}: no bracketed tree to check; name a file or folder of trees")
    console.say(f"{counted(trees, 'tree')}: all legal")
