"""Remove empty elements, indices and function tags."""

import argparse
from collections.abc import Iterable

from eerecover.cli.arguments import add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.cli.rewriting import rewrite
from eerecover.formats import format_tree
from eerecover.trees.empties import strip
from eerecover.trees.files import TreeFile
from eerecover.trees.node import Node
from eerecover.trees.reader import Record


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    parser.add_argument("--keep-function-tags", action="store_true", help="leave -SBJ, -TMP and the like")
    parser.add_argument("--collapse", action="store_true", help="merge unary chains of one label, as CoreNLP does")


def run(options: argparse.Namespace) -> None:
    def render(file: TreeFile, records: list[Record], trees: list[Node]) -> Iterable[str]:
        return map(format_tree, [strip(tree, options.keep_function_tags, options.collapse) for tree in trees], records)

    console = Console(options.quiet)
    console.say(f"{rewrite(options, console, render)}: stripped")
