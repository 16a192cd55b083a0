"""The loop of every command that reads trees and writes something for each."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO

from eerecover.cli.console import Console, counted
from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.io.output import open_text
from eerecover.jobs.guard import Guard, is_rewritten
from eerecover.jobs.recipes import is_finished, recipe_of
from eerecover.jobs.stream import Output
from eerecover.jobs.targets import output_path, plan_targets
from eerecover.writers.viewer import page

# The outputs for the batches of some files, in order.
Process = Callable[[list[TreeFile]], Iterable[Output]]


class _BadFile(InputError):
    """An input's fault, as against an output's."""


@dataclass(frozen=True)
class Rewriting:
    """What a command makes of its files.

    Without ``suffix`` the output is bracketed trees. With it, files in an output folder take that extension.
    ``resources`` are the model's files, and ``sidecars`` the extensions that are read beside the trees. ``settings``
    is a digest of the model and the options, for a command that can skip finished outputs.
    """

    process: Process
    suffix: str | None = None
    resources: Sequence[Path] = ()
    sidecars: Sequence[str] = ()
    settings: str = ""
    skip_finished: bool = False
    line_buffered: bool = False


@dataclass
class Totals:
    """Of the files that were written. ``counts`` go by the input's name."""

    trees: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=dict)
    read: list[TreeFile] = field(default_factory=list)
    failed: int = 0
    skipped: int = 0
    left_out: int = 0

    def __str__(self) -> str:
        text = f"{counted(self.trees, 'tree')} in {counted(len(self.read), 'file')}"
        if self.read:
            text += f" ({', '.join(sorted({file.encoding or 'utf-8' for file in self.read}))})"
        if self.skipped:
            text += f", {counted(self.skipped, 'finished file')} skipped"
        if self.left_out:
            text += f", {self.left_out:,} left out"
        return text


def rewrite(options: argparse.Namespace, console: Console, job: Rewriting) -> Totals:
    """Write what the job makes of the inputs. No output file is replaced until it is whole.

    With an output folder, a bad file is reported and the others go on.
    """
    guard = Guard(options.inputs, output_path(options.output), job.resources)
    listing = guard.list_inputs(options.inputs, options.encoding, job.sidecars)
    targets = plan_targets(listing, options.output, job.suffix)
    totals, recipes = Totals(), dict[Path | None, str]()
    pending: list[tuple[TreeFile, Path | None]] = []
    for target, group in targets.items():
        recipe = recipe_of(group, job.settings) if target and job.settings else ""
        if job.skip_finished and is_finished(target, recipe):
            totals.skipped += len(group)
            continue
        guard.check(target, () if job.suffix else group)
        pending += [(file, target) for file in group]
        if not is_rewritten(target, group):
            recipes[target] = recipe
    files, seen = [file for file, _ in pending], set[int]()
    for file in files:
        file.line_buffered = job.line_buffered

    def checked(outputs: Iterable[Output], target: Path | None) -> Iterator[Output]:
        for output in outputs:
            seen.add(output.file)
            if output.error:
                raise _BadFile(output.error)
            if files[output.file].is_container and target not in recipes:
                guard.check(target, targets[target])
            yield output

    with console.counter("trees") as advance:
        for target, outputs in groupby(job.process(files), lambda output: pending[output.file][1]):
            try:
                trees, counts = _write(checked(outputs, target), target, job, console, advance)
            except _BadFile as error:
                if len(targets) == 1:
                    raise
                console.fail(str(error))
                totals.failed += 1
                continue
            if target in recipes:
                guard.record(target, recipes[target], job.skip_finished)
            totals.trees += trees
            totals.read += [files[number] for number in counts]
            totals.counts |= {files[number].name: found for number, found in counts.items()}
    for number in sorted(set(range(len(files))) - seen):
        console.warn(f"{files[number].name}: no trees in this file, so it is left out")
        totals.left_out += 1
    console.name_left_out(listing.left_out)
    totals.left_out += len(listing.left_out)
    if totals.failed:
        raise InputError(
            f"{counted(totals.failed, 'file')} failed, and {totals} went through; mend the rest and run it again"
        )
    if not (totals.read or totals.skipped):
        raise InputError(f"{options.inputs[0]}: no bracketed tree in any file; name a folder of a parser's trees")
    return totals


def _write(
    outputs: Iterable[Output], target: Path | None, job: Rewriting, console: Console, advance: Callable[[int], object]
) -> tuple[int, dict[int, Counter[str]]]:
    """Write the outputs of one target. Return the number of trees, and the counts by the number of their file."""
    trees, counts = 0, dict[int, Counter[str]]()
    with ExitStack() as stack:
        stream = None
        for output in outputs:
            stream = stream or stack.enter_context(open_page(target, job.suffix == ".html"))
            stream.write(output.text)
            if job.line_buffered:
                stream.flush()
            for warning in output.warnings:
                console.warn(warning)
            trees += output.trees
            counts.setdefault(output.file, Counter()).update(output.counts)
            advance(output.trees)
    return trees, counts


@contextmanager
def open_page(path: Path | None, is_page: bool = True) -> Iterator[IO[str]]:
    """An output for the viewer's entries, or else a plain one."""
    with open_output(path) as stream:
        stream.write(page.opening() if is_page else "")
        yield stream
        stream.write(page.CLOSING if is_page else "")


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
        return
    try:
        with open_text(path) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it ({error.strerror or error}); check the disk and the folder's rights"
        ) from error
