"""Score the empty elements and brackets of TEST against GOLD."""

import argparse
import json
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
from eerecover.evaluation.rivals import Rival, comparisons
from eerecover.io.files import Listing
from eerecover.io.writer import escape
from eerecover.jobs.guard import Guard
from eerecover.trees.inventory import EmptyLeaf
from eerecover.writers.formats import format_of


def _page(name: str) -> Path:
    if format_of(name) != "html":
        raise argparse.ArgumentTypeError(f"{name!r} is no page's name; end it in .html, or use > to save the scores")
    return Path(name)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file or folder of trees with their empty elements")
    parser.add_argument("test", metavar="TEST", help="the same sentences, as recovered")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="OTHER",
        help="another system's trees, for paired tests of significance; give it once for each",
    )
    parser.add_argument("--errors", action="store_true", help="list each sentence's missing and extra elements")
    parser.add_argument("-o", "--output", type=_page, metavar="PAGE.html", help="draw gold beside TEST, errors marked")
    add_punctuation(parser)
    add_seed(parser)
    add_json(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    names = [options.gold, options.test, *options.against]
    guard = Guard(names, options.output)
    for target in {None, options.output}:
        guard.check(target)
    with open_page(options.output) if options.output else nullcontext() as page:
        try:
            scores = _score(options, [(name, guard.list_inputs([name], options.encoding)) for name in names], page)
        except BrokenPipeError as error:
            if page:
                raise InputError(
                    f"{options.output}: not written, as the list of errors was cut off; drop --errors"
                ) from error
            raise
    guard.record(options.output)
    print(scores)


def _score(options: argparse.Namespace, sides: list[tuple[str, Listing]], page: IO[str] | None) -> str:
    console, report = Console(options.quiet), Report(options.punctuation)
    rivals = [Rival(name, options.punctuation) for name in options.against]
    errors: list[dict[str, Any]] = []
    for gold, test, *others in console.progress(_aligned(sides, console), "scoring"):
        if (mistakes := report.add(gold, test)) and options.errors:
            if options.json:
                errors.append({"tree": report.scores.trees, "place": test.place, "items": list(map(_record, mistakes))})
            else:
                print(f"{test.place}: {' '.join(gold.parse.words)}", *mistakes, sep="\n  ", end="\n\n")
        if page:
            page.write(comparison_entry(gold, test, mistakes))
        for rival, other in zip(rivals, others, strict=True):
            rival.add(gold, other, report)
    for _, listing in sides:
        notes = [file.path for file in listing.files if file.path and file.in_folder and not file.has_trees]
        console.name_left_out(listing.left_out | dict.fromkeys(notes, "no trees"))
    if not report.metrics["typed"].gold:
        console.warn(f"{options.gold}: no empty elements here; GOLD comes first, and must keep its -NONE- leaves")
    result = report.as_dict() | ({"errors": errors} if options.errors else {})
    if rivals and report.scores.trees:
        result |= comparisons(rivals, options.seed)
    return json.dumps(result, ensure_ascii=False) if options.json else "\n\n".join(_sections(report, result))


def _aligned(sides: list[tuple[str, Listing]], console: Console) -> Iterator[tuple[Scored, ...]]:
    """The next tree of each input. They must be of one sentence, or a failed parse."""
    names = [name for name, _ in sides]
    if names.count("-") > 1:
        raise InputError("<stdin>: it can be read only once; name a file for the other trees")
    for done, trees in enumerate(zip_longest(*(_trees(listing) for _, listing in sides))):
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


def _trees(listing: Listing) -> Iterator[Scored]:
    for file in listing.files:
        yield from (Scored.of(f"{file.name}:{r.line}", r.tree) for r in file.records() if r.tree is not None)


def _difference(gold: list[str], test: list[str]) -> str | None:
    pairs = enumerate(zip_longest(map(escape, gold), map(escape, test)), 1)
    return next((f"word {n} is {b or 'missing'} here but {a or 'missing'}" for n, (a, b) in pairs if a != b), None)


def _record(mistake: Mistake) -> dict[str, Any]:
    def item(empty: EmptyLeaf | None) -> dict[str, Any] | None:
        return empty and {"gap": empty.gap, "type": empty.leaf.type, "antecedent": empty.antecedent}

    return {"cause": mistake.cause, "missing": item(mistake.missing), "extra": item(mistake.extra)}


def _sections(report: Report, result: dict[str, Any]) -> Iterator[str]:
    yield table([{"metric": metric, **result[metric]} for metric in report.metrics])
    if result["by_type"]:
        yield table([{"type": kind, **figures} for kind, figures in result["by_type"].items()])
        yield table([{"cause": cause, "errors": count} for cause, count in report.causes.items()])
    if pronouns := result.get("pronouns"):
        yield f"pronoun accuracy {pronouns['accuracy']:.1f} on the {pronouns['compared']:,} *pro* typed on both sides"
    for comparison in result.get("comparisons", ()):
        if len(result["comparisons"]) > 1:
            yield f"against {comparison['against']}"
        columns = {"TEST F": "f", "OTHER F": "other", "difference": "difference"}
        yield table(
            [
                {"metric": metric}
                | {name: "{:.1f} ({:.1f} to {:.1f})".format(c[k], *c[f"{k}_interval"]) for name, k in columns.items()}
                | {"t-test p": c["t_test_p"], "bootstrap p": c["bootstrap_p"]}
                for metric, c in comparison["metrics"].items()
            ]
        )
    if "comparisons" in result:
        yield f"95% intervals from {result['resamples']:,} resamples of the sentences, seed {result['seed']}"
