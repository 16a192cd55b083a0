"""Score TEST against GOLD: trees with their empty elements, or text with its pronouns."""

import argparse
import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from eerecover.cli.arguments import UsageError, add_json, add_punctuation, add_reading, add_seed
from eerecover.cli.console import Console
from eerecover.cli.score_tables import score_sections
from eerecover.cli.tables import add_table, table
from eerecover.errors import InputError
from eerecover.evaluation.alignment import NamedInput, aligned_trees
from eerecover.evaluation.mistakes import Mistake
from eerecover.evaluation.pictures import comparison_entry
from eerecover.evaluation.report import Report
from eerecover.evaluation.restored_text import LineAligner, TextReport
from eerecover.evaluation.rivals import Rival, comparisons
from eerecover.evaluation.wording import tell_mistake
from eerecover.io.files import TreeFile, find_files, is_named_as_trees
from eerecover.io.lines import TextFile
from eerecover.jobs.guard import Guard
from eerecover.jobs.outputs import open_html_output
from eerecover.model.load import load_model
from eerecover.text.inline import is_labelled_text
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
    table: str
    encoding: str | None
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> ScoreArguments:
    """Declare the command's options, and return their values."""
    parser.add_argument(
        "gold", metavar="GOLD", help="a file or folder of gold trees, or of text with labels such as <我>_S"
    )
    parser.add_argument("test", metavar="TEST", help="the same text, as recovered or restored")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="OTHER",
        help="another system's output, for paired tests of significance; give it once for each",
    )
    parser.add_argument("--errors", action="store_true", help="list each sentence's wrong, missing and extra elements")
    parser.add_argument(
        "-o", "--output", type=_html_path, metavar="PAGE.html", help="draw gold beside TEST, errors marked"
    )
    add_punctuation(parser)
    add_seed(parser)
    add_json(parser)
    add_table(parser)
    add_reading(parser)
    return ScoreArguments(**vars(parser.parse_intermixed_args(words)))


def _html_path(name: str) -> Path:
    if format_of(name) != "html":
        raise argparse.ArgumentTypeError(f"{name!r} is no page's name; end it in .html, or use > to save the scores")
    return Path(name)


class _ErrorList:
    """What ``--errors`` lists. Plain text is printed as it comes; JSON and the other tables wait for the end."""

    def __init__(self, arguments: ScoreArguments) -> None:
        self._arguments = arguments
        self.entries: list[dict[str, Any]] = []
        self.rows: list[dict[str, str]] = []

    def add(self, place: str, sentence: str, told: Sequence[tuple[str, str]], as_json: dict[str, Any]) -> None:
        """Take in one sentence's errors, each as its cause and its wording."""
        if self._arguments.json:
            self.entries.append(as_json)
        elif self._arguments.table == "plain":
            print(f"{place}: {sentence}", *(f"{cause}: {text}" for cause, text in told), sep="\n  ", end="\n\n")
        else:
            self.rows += [{"place": place, "sentence": sentence, "cause": cause, "error": text} for cause, text in told]


def run(arguments: ScoreArguments) -> None:
    """Print the scores, and write the page if one is asked for."""
    names = [arguments.gold, arguments.test, *arguments.against]
    guard = Guard(names, arguments.output)
    guard.check(None)
    errors = _ErrorList(arguments)
    texts = [guard.list_inputs([name], arguments.encoding, is_text=True).files for name in names]
    if _is_labelled_text(arguments.gold, texts[0]):
        if arguments.output:
            raise UsageError("the page draws trees; for text, list the errors with --errors")
        result = _score_text(
            arguments, [[TextFile(f.path or "-", f.encoding) for f in files] for files in texts], errors
        )
    else:
        result = _score_trees_with_page(arguments, guard, errors)
    if arguments.json:
        print(json.dumps(result | ({"errors": errors.entries} if arguments.errors else {}), ensure_ascii=False))
        return
    metrics = [name for name, figures in result.items() if isinstance(figures, dict) and "signature" in figures]
    sections = [table(errors.rows, arguments.table), *score_sections(result, metrics, arguments.test, arguments.table)]
    print("\n\n".join(filter(None, sections)))


def _is_labelled_text(name: str, files: list[TreeFile]) -> bool:
    """Return whether GOLD's first file is labelled text, and no trees lie beside it. A pipe cannot be read twice."""
    if not files or files[0].path is None or not files[0].path.is_file():
        return False
    has_trees = Path(name).is_dir() and any(
        file.suffix != ".txt" and is_named_as_trees(file) for file in find_files([name])
    )
    return not has_trees and is_labelled_text(TextFile(files[0].path, files[0].encoding))


def _score_trees_with_page(arguments: ScoreArguments, guard: Guard, errors: _ErrorList) -> dict[str, Any]:
    if arguments.output:
        guard.check(arguments.output)
    names = [arguments.gold, arguments.test, *arguments.against]
    with open_html_output(arguments.output) if arguments.output else nullcontext() as page:
        inputs = [NamedInput(name, guard.list_inputs([name], arguments.encoding)) for name in names]
        try:
            result = _score_trees(arguments, inputs, errors, page)
        except BrokenPipeError as error:
            if page:
                raise InputError(
                    f"{arguments.output}: not written, as the list of errors was cut off; drop --errors"
                ) from error
            raise
    guard.record(arguments.output)
    return result


def _score_trees(
    arguments: ScoreArguments, inputs: list[NamedInput], errors: _ErrorList, page: IO[str] | None
) -> dict[str, Any]:
    """Return the scores as ``--json`` has them. The page and the list of errors are written on the way."""
    console = Console(arguments.quiet)
    report, *of_rivals = (Report(arguments.punctuation) for _ in inputs[1:])
    rivals = [Rival(name, own.metrics, report.metrics) for name, own in zip(arguments.against, of_rivals, strict=True)]
    for gold, test, *others in console.progress(aligned_trees(inputs, console), "scoring"):
        number = report.trees + 1
        mistakes = report.add(gold, test)
        if mistakes and arguments.errors:
            told = [tell_mistake(mistake, gold, test)[:2] for mistake in mistakes]
            items = [_mistake_as_dict(mistake) for mistake in mistakes]
            errors.add(test.place, " ".join(gold.words), told, {"tree": number, "place": test.place, "items": items})
        if page:
            page.write(comparison_entry(gold, test, mistakes, arguments.punctuation))
        for rival, own, other in zip(rivals, of_rivals, others, strict=True):
            own.add(gold, other)
            rival.pair_latest()
    if not report.metrics["typed"].gold:
        console.warn(f"{arguments.gold}: no empty elements here; GOLD comes first, and must keep its -NONE- leaves")
    return report.as_dict() | comparisons(rivals, report.shown_metrics(), arguments.seed)


def _score_text(arguments: ScoreArguments, inputs: list[list[TextFile]], errors: _ErrorList) -> dict[str, Any]:
    """Return the scores of restored text as ``--json`` has them."""
    model = load_model("fast")  # for its spellings of the pronouns
    report, *of_rivals = (TextReport() for _ in inputs[1:])
    rivals = [Rival(name, own.metrics, report.metrics) for name, own in zip(arguments.against, of_rivals, strict=True)]
    for gold, test, *others in LineAligner(model.grammar, model.lexicon).aligned(inputs[0], inputs[1:]):
        if (told := report.add(gold, test)) and arguments.errors:
            items = [{"cause": cause, "text": text} for cause, text in told]
            errors.add(test.place, gold.text, told, {"place": test.place, "items": items})
        for rival, own, other in zip(rivals, of_rivals, others, strict=True):
            own.add(gold, other)
            rival.pair_latest()
    return report.as_dict() | comparisons(rivals, list(report.metrics), arguments.seed)


def _mistake_as_dict(mistake: Mistake) -> dict[str, Any]:
    def as_dict(empty: EmptyLeaf | None) -> dict[str, Any] | None:
        if empty is None:
            return None
        return {
            "gap": empty.gap,
            "type": empty.leaf.type,
            "pronoun": empty.leaf.pronoun,
            "antecedent": empty.antecedent,
        }

    return {"cause": mistake.cause, "missing": as_dict(mistake.missing), "extra": as_dict(mistake.extra)}
