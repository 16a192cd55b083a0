"""Score the empty elements of TEST against GOLD."""

import argparse
import json
from collections.abc import Iterator
from itertools import zip_longest

from eerecover._version import __version__
from eerecover.cli.arguments import add_json, add_reading
from eerecover.cli.console import Console, counted
from eerecover.cli.tables import table
from eerecover.errors import InputError
from eerecover.evaluation.scores import Counts, Scores
from eerecover.trees.corpus import same_words
from eerecover.trees.files import find_files
from eerecover.trees.node import Node, overt_words
from eerecover.trees.writer import escape


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file or folder of trees with their empty elements")
    parser.add_argument("test", metavar="TEST", help="the same sentences, as recovered")
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    console = Console(options.quiet)
    scores = Scores()
    pairs = zip_longest(_trees(options.gold, options.encoding), _trees(options.test, options.encoding))
    for gold, test in console.progress(pairs, "scoring"):
        if gold is None or test is None:
            shorter, (place, _) = (options.gold, test) if gold is None else (options.test, gold)
            raise InputError(
                f"{place}: this tree has no partner, as {shorter} ends after {counted(scores.trees, 'tree')}; "
                "both sides need the same sentences in the same order"
            )
        if not same_words(gold[1], test[1]):
            raise InputError(
                f"{test[0]}: {_difference(gold[1], test[1])} at {gold[0]}; "
                "score the same sentences, recovered with --pronoun-style tag or none"
            )
        if not overt_words(test[1]) and overt_words(gold[1]):
            console.warn(f"{test[0]}: a failed parse; its gold empty elements count as missed")
        scores.add(gold[1], test[1])
    if not scores.metrics["typed"].gold:
        console.warn(f"{options.gold}: no empty elements here; GOLD comes first, and must keep its -NONE- leaves")
    signature = f"match:gap|trees:{scores.trees}|version:{__version__}"
    if options.json:
        print(json.dumps({**scores.as_dict(), "signature": signature}, ensure_ascii=False))
        return
    print(_table("metric", scores.metrics), _table("type", dict(sorted(scores.types.items()))), sep="\n\n", end="\n\n")
    if scores.pronouns.gold:
        print(
            f"pronoun accuracy {scores.pronouns.recall:.1f} on the {scores.pronouns.gold:,} *pro* typed on both sides"
        )
    print(signature)


def _trees(name: str, encoding: str | None) -> Iterator[tuple[str, Node]]:
    for file in find_files([name], encoding):
        yield from ((f"{file.name}:{record.line}", record.tree) for record in file.records() if record.tree is not None)


def _difference(gold: Node, test: Node) -> str:
    pairs = zip_longest(map(escape, overt_words(gold)), map(escape, overt_words(test)), fillvalue="missing")
    number, (wanted, found) = next((number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1])
    return f"word {number} is {found} here but {wanted}"


def _table(name: str, counts: dict[str, Counts]) -> str:
    return table([{name: key, **value.as_dict()} for key, value in counts.items()])
