"""Restore dropped pronouns in plain text, a chat or subtitles."""

import argparse
from contextlib import nullcontext
from dataclasses import dataclass

from eerecover.cli.arguments import UsageError, add_line_buffered, add_model, add_reading, file_name, probability
from eerecover.cli.console import Console
from eerecover.cli.workers import add_workers, open_pool, uses_workers
from eerecover.io.lines import TextFile
from eerecover.jobs.guard import Guard
from eerecover.jobs.outputs import open_output
from eerecover.jobs.plain_text import TextJob, restore_files
from eerecover.jobs.recipes import model_files
from eerecover.jobs.recovery import recoverer_of, refer_to_model
from eerecover.jobs.reporting import counted
from eerecover.jobs.targets import output_path
from eerecover.pronouns.requests import Wanted, parse_roles
from eerecover.writers.formats import format_of


@dataclass(frozen=True)
class PronounsArguments:
    """The arguments of ``eerecover pronouns``."""

    inputs: list[str]
    output: str | None
    format: str | None
    given: bool
    speakers: bool
    roles: frozenset[str]
    resolve: bool
    min_score: float | None
    jobs: int | None
    scheduler: str | None
    line_buffered: bool
    model: str
    encoder: str | None
    encoding: str | None
    quiet: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> PronounsArguments:
    """Declare the command's options, and return their values."""
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="TEXT",
        help="a file with a sentence or turn a line, subtitles, or - for standard input",
    )
    parser.add_argument("-o", "--output", type=file_name, metavar="OUT", help="a file (default: standard output)")
    parser.add_argument("--format", choices=("text", "jsonl"), help="default: jsonl if OUT ends in .jsonl, else text")
    parser.add_argument("--given", action="store_true", help="type exactly the positions that are marked *pro*")
    parser.add_argument("--speakers", action="store_true", help="each line is a name, a tab or a colon, and the text")
    parser.add_argument("--roles", metavar="LIST", help="restore only these: subject, object, possessive")
    parser.add_argument("--resolve", action="store_true", help="give each pronoun its antecedent")
    parser.add_argument(
        "--min-score",
        type=probability,
        metavar="P",
        help="leave out pronouns that score under P (default: 0.53; with no parser, 0.3)",
    )
    add_workers(parser)
    add_line_buffered(parser, "line")
    add_model(parser)
    add_reading(parser)
    values = vars(parser.parse_intermixed_args(words))
    if values["given"] and values["roles"] is not None:
        raise UsageError("--given types every marked position; leave out --roles")
    try:
        values["roles"] = parse_roles(values["roles"])
    except ValueError as error:
        raise UsageError(f"argument --roles: {error}") from error
    return PronounsArguments(**values)


def run(arguments: PronounsArguments) -> None:
    """Write the lines of all the inputs, with their pronouns, to one output."""
    is_shared = uses_workers(arguments.jobs, arguments.scheduler, arguments.line_buffered)
    console = Console(arguments.quiet)
    target = output_path(arguments.output)
    Guard(arguments.inputs, target, model_files(arguments.model, arguments.encoder)).check(target)
    files = [TextFile(name, arguments.encoding, arguments.line_buffered) for name in arguments.inputs]
    model = refer_to_model(arguments.model, arguments.encoder, for_cluster=bool(arguments.scheduler))
    recoverer_of(model)  # loaded before any worker is forked
    output_format = arguments.format or format_of(arguments.output or "")
    job = TextJob(
        model=model,
        given=arguments.given,
        speakers=arguments.speakers,
        wanted=Wanted(arguments.min_score, arguments.roles, arguments.resolve),
        as_json=output_format == "jsonl",
        line_buffered=arguments.line_buffered,
    )
    workers = open_pool(arguments.jobs, arguments.scheduler, model.name) if is_shared else nullcontext()
    with workers as pool, open_output(target) as stream:
        summaries = restore_files(files, job, stream, console, pool)
    lines = sum(summary.lines for summary in summaries)
    pronouns = sum(summary.pronouns for summary in summaries)
    if arguments.given and lines and not pronouns:
        console.warn("no position is marked; write *pro* at each, or leave out --given")
    encodings = ", ".join(sorted({file.encoding or "utf-8" for file in files}))
    console.say(f"{counted(lines, 'line')} ({encodings}): restored {counted(pronouns, 'pronoun')}")
