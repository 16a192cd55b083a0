"""Report illegal trees, each with its file and line."""

import argparse

from eerecover.cli.arguments import add_reading
from eerecover.cli.console import Console, counted
from eerecover.errors import InputError
from eerecover.io.files import find_files
from eerecover.syntax.grammar import grammar_names, load_grammar
from eerecover.syntax.legality import grammar_of, legality_faults


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="TREES", help="files or folders of trees, or - for standard input")
    parser.add_argument("--grammar", choices=grammar_names(), help="default: the one whose labels each tree has")
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    console = Console(options.quiet)
    grammars = [load_grammar(name) for name in ([options.grammar] if options.grammar else grammar_names())]
    trees = illegal = 0
    for file in find_files(options.inputs, options.encoding):
        for record in console.progress(file.records(), file.name):
            if record.tree is None:
                continue
            faults = legality_faults(record.tree, grammar_of(record.tree, grammars))
            for fault in faults:
                print(f"{file.name}:{record.line}: {fault}")
            trees += 1
            illegal += bool(faults)
    if illegal:
        raise InputError(f"{illegal:,} of {counted(trees, 'tree')} not legal; mend the lines that are listed")
    if not trees:
        raise InputError(f"{options.inputs[0]}: no bracketed tree to check; name a file or folder of trees")
    console.say(f"{counted(trees, 'tree')}: all legal")
