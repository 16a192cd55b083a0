"""Recover empty elements and type each *pro*."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from eerecover.cli.arguments import (
    TreesInAndOut,
    UsageError,
    add_line_buffered,
    add_model,
    add_recovery_options,
    add_trees_in_and_out,
)
from eerecover.cli.console import Console
from eerecover.cli.workers import add_workers, open_pool, uses_workers
from eerecover.io.files import SPEAKER_SIDECARS, TreeFile
from eerecover.io.prose import ProseReader
from eerecover.jobs.recipes import model_files, settings_digest
from eerecover.jobs.recovery import RecoveryTask, recover_batches, recoverer_of, refer_to_model
from eerecover.jobs.reporting import counted
from eerecover.jobs.rewriting import RewriteJob, RewriteSummary, rewrite
from eerecover.jobs.stream import BatchOutput, RecordBatch, read_batches
from eerecover.jobs.tally import Tally
from eerecover.options import OPTIONS, Options
from eerecover.syntax.language import FOREIGN_ADVICE
from eerecover.writers.formats import FORMATS, format_of


@dataclass(frozen=True)
class RecoverArguments(TreesInAndOut):
    """The arguments of ``eerecover recover``."""

    format: str | None
    model: str
    encoder: str | None
    options: Options
    jobs: int | None
    scheduler: str | None
    skip_finished: bool
    line_buffered: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> RecoverArguments:
    """Declare the command's options, and return their values."""
    add_trees_in_and_out(parser)
    add_options(parser, "tree")
    return arguments_of(vars(parser.parse_intermixed_args(words)))


def add_options(parser: argparse.ArgumentParser, unit: str) -> None:
    """Add the options that ``parse`` has too. ``unit`` is what the input is made of."""
    parser.add_argument("--format", choices=FORMATS, help="default: by OUT's extension, else mrg")
    add_model(parser)
    add_recovery_options(parser)
    add_workers(parser)
    parser.add_argument(
        "--skip-finished", action="store_true", help="leave outputs that the same input, model and options made"
    )
    add_line_buffered(parser, unit)


def arguments_of(values: dict[str, Any]) -> RecoverArguments:
    """Return the parsed options as a record."""
    options = cast(Options, {name: values.pop(name) for name in OPTIONS})
    return RecoverArguments(options=options, **values)


def run(arguments: RecoverArguments, prose: ProseReader | None = None) -> None:
    """Write the recovered trees, and say what was added. With ``prose``, the inputs are raw text."""
    is_shared = uses_workers(arguments.jobs, arguments.scheduler, arguments.line_buffered)
    console = Console(arguments.quiet)
    task = _task_of(arguments, prose)
    if arguments.line_buffered and task.format == "svg":
        raise UsageError("an SVG is written once it is whole; leave out --line-buffered")
    if task.options["resolve"] and task.format not in ("jsonl", "conllu", "html", "svg"):
        console.warn("this format has no place for antecedents of *pro*; add --format jsonl, conllu or html")
    with ExitStack() as stack:
        job = RewriteJob(
            arguments.inputs,
            arguments.output,
            arguments.encoding,
            process=partial(_in_workers, task, arguments, stack) if is_shared else partial(_in_this_process, task),
            suffix=FORMATS[task.format] or (".mrg" if prose else None),
            model_files=model_files(task.model.name, task.model.encoder),
            sidecars=() if prose else SPEAKER_SIDECARS,
            settings_digest=settings_digest(task),
            skip_finished=arguments.skip_finished,
            line_buffered=arguments.line_buffered,
            prose=prose,
        )
        summary = rewrite(job, console)
    _print_summary(summary, task, console)


def _task_of(arguments: RecoverArguments, prose: ProseReader | None) -> RecoveryTask:
    """Return the task, with its options checked against the model, which alone knows its types."""
    model = refer_to_model(arguments.model, arguments.encoder, for_cluster=bool(arguments.scheduler))
    recoverer = recoverer_of(model)
    if prose:
        recoverer.model.require_encoder("parse")
    try:
        options = recoverer.complete_options(arguments.options)
    except ValueError as error:
        raise UsageError(f"argument --types: {error}") from error
    form = arguments.format or format_of(arguments.output or "")
    options["resolve"] = options["resolve"] or form == "html"  # the page shows what each element stands for
    return RecoveryTask(model, options, form, prose)


def _in_this_process(task: RecoveryTask, files: list[TreeFile]) -> Iterator[BatchOutput]:
    return recover_batches(task, read_batches(files, speakers=not task.prose))


def _in_workers(
    task: RecoveryTask, arguments: RecoverArguments, stack: ExitStack, files: list[TreeFile]
) -> Iterator[BatchOutput]:
    """Return the files' outputs, made by the workers that the arguments ask for, who end with ``stack``."""
    from eerecover.parallel.workers import in_pool

    pool = stack.enter_context(open_pool(arguments.jobs, arguments.scheduler, task.model.name))
    batches = read_batches(files, speakers=not task.prose, skim=True)
    return in_pool(partial(recover_batches, task), batches, RecordBatch.starts, pool)


def _print_summary(summary: RewriteSummary, task: RecoveryTask, console: Console) -> None:
    total = Tally()
    for counts in summary.files:
        total.add(counts.tally)
        if counts.tally.foreign_trees > counts.trees / 2:
            console.warn(f"{counts.file.name}: {FOREIGN_ADVICE}")
    message = f"{summary}: added {counted(total.added.total(), 'empty element')}"
    if total.added:
        by_type = ", ".join(f"{count:,} {name}" for name, count in total.added.most_common())
        message += f" ({by_type})"
    if task.options["mend"] and not task.prose:
        message += f"; mended {counted(total.mended_trees, 'tree')}"
        message += f" ({counted(total.removed_brackets, 'bracket')} removed, {total.added_brackets:,} added)"
    elif total.unplaced and not task.prose:
        message += f"; {total.unplaced:,} more found no place in these brackets, which --mend may change"
    console.say(message)
