"""Score the empty elements and brackets of TEST against GOLD."""

import argparse
import json
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from eerecover.cli.arguments import add_json, add_punctuation, add_reading, add_seed
from eerecover.cli.console import Console
from eerecover.cli.tables import table
from eerecover.errors import InputError
from eerecover.evaluation.alignment import NamedInput, aligned_trees
from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.pictures import comparison_entry
from eerecover.evaluation.report import Report
from eerecover.evaluation.rivals import Rival, comparisons
from eerecover.jobs.guard import Guard
from eerecover.jobs.outputs import open_html_output
from eerecover.trees.inventory import EmptyLeaf
from eerecover.writers.formats import format_of


@dataclass(frozen=True)
class ScoreArguments:
    """The arguments of ``eerecover score``."""

    gold: str
    test: str
    against: list[str]
    errors: bool
    output: Path | None
    punctuation: str
    seed: int
    json: bool
    encoding: str | None
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> ScoreArguments:
    """Declare the command's options, and return their values."""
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
    parser.add_argument(
        "-o", "--output", type=_html_path, metavar="PAGE.html", help="draw gold beside TEST, errors marked"
    )
    add_punctuation(parser)
    add_seed(parser)
    add_json(parser)
    add_reading(parser)
    return ScoreArguments(**vars(parser.parse_intermixed_args(words)))


def _html_path(name: str) -> Path:
    if format_of(name) != "html":
        raise argparse.ArgumentTypeError(f"{name!r} is no page's name; end it in .html, or use > to save the scores")
    return Path(name)


def run(arguments: ScoreArguments) -> None:
    """Print the scores, and write the page if one is asked for."""
    names = [arguments.gold, arguments.test, *arguments.against]
    guard = Guard(names, arguments.output)
    guard.check(None)
    if arguments.output:
        guard.check(arguments.output)
    with open_html_output(arguments.output) if arguments.output else nullcontext() as page:
        inputs = [NamedInput(name, guard.list_inputs([name], arguments.encoding)) for name in names]
        try:
            scores = _score(arguments, inputs, page)
        except BrokenPipeError as error:
            if page:
                raise InputError(
                    f"{arguments.output}: not written, as the list of errors was cut off; drop --errors"
                ) from error
            raise
    guard.record(arguments.output)
    print(scores)


def _score(arguments: ScoreArguments, inputs: list[NamedInput], page: IO[str] | None) -> str:
    """Return the scores as text or JSON. The page and the list of errors are written on the way."""
    console = Console(arguments.quiet)
    report = Report(arguments.punctuation)
    rivals = [Rival(name, arguments.punctuation) for name in arguments.against]
    errors: list[dict[str, Any]] = []
    for gold, test, *others in console.progress(aligned_trees(inputs, console), "scoring"):
        mistakes = report.add(gold, test)
        if mistakes and arguments.errors:
            if arguments.json:
                items = [_mistake_as_dict(mistake) for mistake in mistakes]
                errors.append({"tree": report.scores.trees, "place": test.place, "items": items})
            else:
                print(f"{test.place}: {' '.join(gold.parse.words)}", *mistakes, sep="\n  ", end="\n\n")
        if page:
            page.write(comparison_entry(gold, test, mistakes))
        for rival, other in zip(rivals, others, strict=True):
            rival.add(gold, other, report)
    if not report.metrics["typed"].gold:
        console.warn(f"{arguments.gold}: no empty elements here; GOLD comes first, and must keep its -NONE- leaves")
    result = report.as_dict()
    if arguments.errors:
        result["errors"] = errors
    if rivals and report.scores.trees:
        result |= comparisons(rivals, arguments.seed)
    if arguments.json:
        return json.dumps(result, ensure_ascii=False)
    return "\n\n".join(_sections(report, result))


def _mistake_as_dict(mistake: Mistake) -> dict[str, Any]:
    def as_dict(empty: EmptyLeaf | None) -> dict[str, Any] | None:
        if empty is None:
            return None
        return {"gap": empty.gap, "type": empty.leaf.type, "antecedent": empty.antecedent}

    return {"cause": mistake.cause, "missing": as_dict(mistake.missing), "extra": as_dict(mistake.extra)}


def _sections(report: Report, result: dict[str, Any]) -> Iterator[str]:
    """Yield the tables and lines of the printed scores."""
    yield table([{"metric": metric, **result[metric]} for metric in report.metrics])
    if result["by_type"]:
        yield table([{"type": name, **figures} for name, figures in result["by_type"].items()])
        yield table([{"cause": cause, "errors": count} for cause, count in report.causes.items()])
    pronouns = result.get("pronouns")
    if pronouns:
        yield f"pronoun accuracy {pronouns['accuracy']:.1f} on the {pronouns['compared']:,} *pro* typed on both sides"
    if "comparisons" in result:
        for comparison in result["comparisons"]:
            if len(result["comparisons"]) > 1:
                yield f"against {comparison['against']}"
            yield table([_comparison_row(metric, figures) for metric, figures in comparison["metrics"].items()])
        yield f"95% intervals from {result['resamples']:,} resamples of the sentences, seed {result['seed']}"


def _comparison_row(metric: str, figures: dict[str, Any]) -> dict[str, object]:
    def with_interval(key: str) -> str:
        low, high = figures[f"{key}_interval"]
        return f"{figures[key]:.1f} ({low:.1f} to {high:.1f})"

    return {
        "metric": metric,
        "TEST F": with_interval("f"),
        "OTHER F": with_interval("other"),
        "difference": with_interval("difference"),
        "t-test p": figures["t_test_p"],
        "bootstrap p": figures["bootstrap_p"],
    }
