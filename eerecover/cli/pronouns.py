"""Restore dropped pronouns in plain text, with no parser."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from eerecover.cli.arguments import add_line_buffered, add_model, add_reading, file_name, probability
from eerecover.cli.console import Console, counted
from eerecover.cli.rewriting import open_output
from eerecover.errors import InputError
from eerecover.io.lines import MAX_LINE, TextFile
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.jobs.targets import output_path
from eerecover.pronouns.restoration import MIN_PRONOUN_SCORE, Request, marked_request, with_pronouns
from eerecover.records import Restored
from eerecover.recoverer import load
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.trees.labels import DROPPED_PRONOUN
from eerecover.writers.formats import format_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="TEXT", help="a file with a sentence or turn a line, or - for standard input"
    )
    parser.add_argument("-o", "--output", type=file_name, metavar="OUT", help="a file (default: standard output)")
    parser.add_argument("--format", choices=("text", "jsonl"), help="default: jsonl if OUT ends in .jsonl, else text")
    parser.add_argument("--given", action="store_true", help="type exactly the positions that are marked *pro*")
    parser.add_argument("--speakers", action="store_true", help="each line is a name, a tab and the text")
    parser.add_argument(
        "--min-score",
        type=probability,
        default=MIN_PRONOUN_SCORE,
        metavar="P",
        help="leave out pronouns less probable than P (default: %(default)s)",
    )
    add_line_buffered(parser, "line")
    add_model(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    console = Console(options.quiet)
    target = output_path(options.output)
    as_json = options.format == "jsonl" if options.format else format_of(options.output or "") == "jsonl"
    Guard(options.inputs, target, model_files(options.model, options.encoder)).check(target)
    files = [TextFile(name, options.encoding, options.line_buffered) for name in options.inputs]
    recoverer, counts = load(options.model, encoder=options.encoder), Counter[str]()
    model = recoverer.model
    with open_output(target) as stream:
        for file in files:
            foreign = 0
            results = recoverer.restore_requests(
                _requests(file, options, console), options.min_score, options.line_buffered
            )
            for number, (request, restored) in enumerate(console.progress(results, file.name, "lines"), 1):
                if not as_json:
                    print(_as_text(request, restored, model.grammar, f"{file.name}:{number}"), file=stream)
                if not request.is_blank():
                    if as_json:
                        print(_as_json(request, restored), file=stream)
                    shown = [p for p in restored.pronouns if as_json or p.pronoun in model.grammar.overt_pronouns]
                    counts.update(lines=1, pronouns=len(shown))
                    foreign += 1 if is_foreign(request.text.split(), model.grammar) else -1
                if options.line_buffered:
                    stream.flush()
            if foreign > 0:
                console.warn(f"{file.name}: {FOREIGN_ADVICE}")
    if options.given and counts["lines"] and not counts["pronouns"]:
        console.warn("no position is marked; write *pro* at each, or leave out --given")
    encodings = ", ".join(sorted({file.encoding or "utf-8" for file in files}))
    console.say(f"{counted(counts['lines'], 'line')} ({encodings}): restored {counted(counts['pronouns'], 'pronoun')}")


def _requests(file: TextFile, options: argparse.Namespace, console: Console) -> Iterator[Request]:
    warned = False
    for number, line in file.lines():
        speaker = None
        if options.speakers and line.strip():
            speaker, tab, line = line.partition("\t")
            if not tab:
                raise InputError(
                    f"{file.name}:{number}: no tab here; write a name, a tab and the text, or leave out --speakers"
                )
        if not (options.given or warned) and (warned := DROPPED_PRONOUN in line):
            console.warn(f"{file.name}:{number}: *pro* is read as text; add --given to type such positions")
        yield marked_request(line, speaker) if options.given else Request(line, speaker)


def _as_text(request: Request, restored: Restored, grammar: Grammar, place: str) -> str:
    line = ("" if request.speaker is None else f"{request.speaker}\t") + with_pronouns(restored, grammar)
    if len(line) > MAX_LINE:
        raise InputError(
            f"{place}: with its pronouns the line has over {MAX_LINE:,} characters, too many to read back; "
            "put each sentence or paragraph on a line of its own"
        )
    return line


def _as_json(request: Request, restored: Restored) -> str:
    pronouns = [
        {key: value for key, value in asdict(found).items() if value is not False} for found in restored.pronouns
    ]
    speaker = {} if request.speaker is None else {"speaker": request.speaker}
    return json.dumps({**speaker, "text": restored.text, "pronouns": pronouns}, ensure_ascii=False)
