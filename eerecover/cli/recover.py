"""Recover empty elements and type each *pro*."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import cast

from eerecover.cli.arguments import (
    add_line_buffered,
    add_model,
    add_recovery_options,
    add_trees_in_and_out,
    positive,
)
from eerecover.cli.console import Console, counted
from eerecover.cli.rewriting import Rewriting, rewrite
from eerecover.io.files import SPEAKER_SIDECARS, TreeFile
from eerecover.jobs.recipes import model_files, settings_of
from eerecover.jobs.recovery import FOREIGN, Task, recover_batches, recoverer_of
from eerecover.jobs.stream import Output, read_batches
from eerecover.options import OPTIONS, Options
from eerecover.syntax.language import FOREIGN_ADVICE
from eerecover.writers.formats import FORMATS, format_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    parser.add_argument("--format", choices=FORMATS, help="default: by OUT's extension, else mrg")
    add_model(parser)
    add_recovery_options(parser)
    parser.add_argument("-j", "--jobs", type=positive, metavar="N", help="processes to use; the output is the same")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on, such as tcp://host:8786")
    parser.add_argument(
        "--skip-finished", action="store_true", help="leave outputs that the same input, model and options made"
    )
    add_line_buffered(parser, "tree")


def run(options: argparse.Namespace) -> None:
    if options.line_buffered and (options.scheduler or options.jobs not in (None, 1)):
        options.refuse("--line-buffered answers one tree at a time; leave out --jobs and --scheduler")
    console, task = Console(options.quiet), _task(options)
    if options.resolve and task.form in ("mrg", "text", "pretty"):
        console.warn("this format has no place for antecedents of *pro*; add --format jsonl, conllu or html")
    with ExitStack() as stack:

        def process(files: list[TreeFile]) -> Iterator[Output]:
            if not options.scheduler and options.jobs in (None, 1):
                return recover_batches(task, read_batches(files, speakers=True))
            from eerecover.jobs.workers import cluster, local_pool, recover_apart

            workers = cluster(options.scheduler, options.jobs) if options.scheduler else local_pool(options.jobs)
            return recover_apart(task, read_batches(files, speakers=True, skim=True), *stack.enter_context(workers))

        model = model_files(task.model, task.encoder)
        job = Rewriting(
            process,
            FORMATS[task.form],
            model,
            SPEAKER_SIDECARS,
            settings_of(task),
            options.skip_finished,
            options.line_buffered,
        )
        totals = rewrite(options, console, job)
    added = Counter[str]()
    for name, counts in totals.counts.items():
        if counts.pop(FOREIGN, 0) > 0:
            console.warn(f"{name}: {FOREIGN_ADVICE}")
        added += counts
    by_type = ", ".join(f"{number:,} {kind}" for kind, number in added.most_common())
    console.say(f"{totals}: added {counted(added.total(), 'empty element')}" + (f" ({by_type})" if added else ""))


def _task(options: argparse.Namespace) -> Task:
    name, stamp, encoder = options.model, 0, options.encoder
    if name not in ("default", "bert") and Path(name).is_file():
        stamp = Path(name).stat().st_mtime_ns
        name = str(Path(name).resolve()) if options.scheduler else name  # a worker has a folder of its own
    recoverer = recoverer_of(name, encoder, stamp)
    try:
        chosen = recoverer.complete_options(cast(Options, {name: getattr(options, name) for name in OPTIONS}))
    except ValueError as error:
        options.refuse(f"argument --types: {error}")
    return Task(name, encoder, chosen, options.format or format_of(options.output or ""), stamp)
