"""Score the empty elements and brackets of TEST against GOLD."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from eerecover.cli.arguments import add_json, add_punctuation, add_reading, add_seed
from eerecover.cli.console import Console, counted
from eerecover.cli.rewriting import open_page
from eerecover.cli.tables import table
from eerecover.errors import InputError
from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.pictures import comparison_entry
from eerecover.evaluation.report import Report, Scored
from eerecover.formats import format_of
from eerecover.trees.files import find_files
from eerecover.trees.inventory import Occurrence
from eerecover.trees.writer import escape


def _page(name: str) -> Path:
    if format_of(name) != "html":
        raise argparse.ArgumentTypeError(f"{name!r} is no page's name; end it in .html, or use > to save the scores")
    return Path(name)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file or folder of trees with their empty elements")
    parser.add_argument("test", metavar="TEST", help="the same sentences, as recovered")
    parser.add_argument("--against", metavar="OTHER", help="a second system's trees, for paired tests of significance")
    parser.add_argument("--errors", action="store_true", help="list each sentence's missing and extra elements")
    parser.add_argument("-o", "--output", type=_page, metavar="PAGE.html", help="draw gold beside TEST, errors marked")
    add_punctuation(parser)
    add_seed(parser)
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    with open_page(options.output) if options.output else nullcontext() as page:
        try:
            scores = _score(options, page)
        except BrokenPipeError as error:
            if page:
                raise InputError(
                    f"{options.output}: not written, as the list of errors was cut off; drop --errors"
                ) from error
            raise
    print(scores)


def _score(options: argparse.Namespace, page: IO[str] | None) -> str:
    console, report, other = Console(options.quiet), Report(options.punctuation), Report(options.punctuation)
    outcomes: dict[str, Counter[Any]] = defaultdict(Counter)
    errors: list[dict[str, Any]] = []
    names = [options.gold, options.test, *filter(None, [options.against])]
    for gold, test, *second in console.progress(_aligned(names, options.encoding, console), "scoring"):
        if (mistakes := report.add(gold, test)) and options.errors:
            if options.json:
                errors.append({"tree": report.scores.trees, "place": test.place, "items": list(map(_record, mistakes))})
            else:
                print(f"{test.place}: {' '.join(gold.parse.words)}", *mistakes, sep="\n  ", end="\n\n")
        if page:
            page.write(comparison_entry(gold, test, mistakes))
        if second:
            other.add(gold, *second)
            for metric, counts in report.latest.items():
                outcomes[metric][counts + other.latest[metric][1:]] += 1
    if not report.metrics["typed"].gold:
        console.warn(f"{options.gold}: no empty elements here; GOLD comes first, and must keep its -NONE- leaves")
    result = report.as_dict() | ({"errors": errors} if options.errors else {})
    if outcomes:
        from eerecover.evaluation.significance import RESAMPLES, compare

        result["comparison"] = {metric: compare(counts, options.seed) for metric, counts in outcomes.items()}
        result |= {"resamples": RESAMPLES, "seed": options.seed}
    return json.dumps(result, ensure_ascii=False) if options.json else "\n\n".join(_sections(report, result))


def _aligned(names: list[str], encoding: str | None, console: Console) -> Iterator[tuple[Scored, ...]]:
    """The next tree of each input. They must be of one sentence, or a failed parse."""
    if names.count("-") > 1:
        raise InputError("<stdin>: it can be read only once; name a file for the other trees")
    for done, trees in enumerate(zip_longest(*(_trees(name, encoding) for name in names))):
        if None in trees:
            raise InputError(
                f"{next(filter(None, trees)).place}: this tree has no partner, as {names[trees.index(None)]} ends "
                f"after {counted(done, 'tree')}; both sides need the same sentences in the same order"
            )
        gold = trees[0]
        for test in (tree for tree in trees[1:] if tree.parse.words != gold.parse.words):
            if not test.parse.words:
                console.warn(f"{test.place}: a failed parse; its gold empty elements and brackets count as missed")
            elif difference := _difference(gold.parse.words, test.parse.words):
                raise InputError(
                    f"{test.place}: {difference} at {gold.place}; "
                    "score the same sentences, recovered with --pronoun-style tag or none"
                )
        yield trees


def _trees(name: str, encoding: str | None) -> Iterator[Scored]:
    for file in find_files([name], encoding):
        yield from (Scored.of(f"{file.name}:{r.line}", r.tree) for r in file.records() if r.tree is not None)


def _difference(gold: list[str], test: list[str]) -> str | None:
    pairs = enumerate(zip_longest(map(escape, gold), map(escape, test)), 1)
    return next((f"word {n} is {b or 'missing'} here but {a or 'missing'}" for n, (a, b) in pairs if a != b), None)


def _record(mistake: Mistake) -> dict[str, Any]:
    def item(empty: Occurrence | None) -> dict[str, Any] | None:
        return empty and {"gap": empty.gap, "type": empty.leaf.type, "antecedent": empty.antecedent}

    return {"cause": mistake.cause, "missing": item(mistake.missing), "extra": item(mistake.extra)}


def _sections(report: Report, result: dict[str, Any]) -> Iterator[str]:
    yield table([{"metric": metric, **result[metric]} for metric in report.metrics])
    if result["by_type"]:
        yield table([{"type": kind, **figures} for kind, figures in result["by_type"].items()])
        yield table([{"cause": cause, "errors": count} for cause, count in report.causes.items()])
    if pronouns := result.get("pronouns"):
        yield f"pronoun accuracy {pronouns['accuracy']:.1f} on the {pronouns['compared']:,} *pro* typed on both sides"
    if "comparison" in result:
        columns = {"TEST F": "f", "OTHER F": "other", "difference": "difference"}
        yield table(
            [
                {"metric": metric}
                | {name: "{:.1f} ({:.1f} to {:.1f})".format(c[k], *c[f"{k}_interval"]) for name, k in columns.items()}
                | {"t-test p": c["t_test_p"], "bootstrap p": c["bootstrap_p"]}
                for metric, c in result["comparison"].items()
            ]
        )
        yield f"95% intervals from {result['resamples']:,} resamples of the sentences, seed {result['seed']}"
