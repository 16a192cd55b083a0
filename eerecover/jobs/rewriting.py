"""The loop of every command that reads files of trees and writes something for each tree."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.io.prose import ProseReader
from eerecover.jobs.guard import Guard, is_rewritten
from eerecover.jobs.outputs import open_html_output, open_output, open_svg_output
from eerecover.jobs.recipes import is_finished, recipe_of
from eerecover.jobs.reporting import Reporter, counted
from eerecover.jobs.stream import BatchOutput
from eerecover.jobs.tally import Tally
from eerecover.jobs.targets import Targets, output_path, plan_targets


@dataclass(frozen=True)
class RewriteJob:
    """What a command reads, what it makes of it, and where that goes."""

    inputs: Sequence[str]
    output: str | None
    encoding: str | None
    process: Callable[[list[TreeFile]], Iterable[BatchOutput]]  # gives the outputs of these files' batches, in order
    suffix: str | None = None  # of the files in an output folder; None for bracketed trees, which keep their names
    model_files: Sequence[Path] = ()
    sidecars: Sequence[str] = ()  # the extensions of the files that are read beside the trees
    settings_digest: str = ""  # of the model and the options, if finished outputs can be recognised later
    skip_finished: bool = False
    line_buffered: bool = False
    prose: ProseReader | None = None  # the reader of the inputs, if they are raw text


@dataclass
class FileSummary:
    """The counts of one input file."""

    file: TreeFile
    trees: int = 0
    tally: Tally = field(default_factory=Tally)


@dataclass
class RewriteSummary:
    """The input files whose output was written, and the numbers of the others."""

    files: list[FileSummary] = field(default_factory=list)
    failed: int = 0
    skipped: int = 0
    left_out: int = 0

    def __str__(self) -> str:
        trees = sum(summary.trees for summary in self.files)
        text = f"{counted(trees, 'tree')} in {counted(len(self.files), 'file')}"
        if self.files:
            encodings = {summary.file.encoding or "utf-8" for summary in self.files}
            text += f" ({', '.join(sorted(encodings))})"
        if self.skipped:
            text += f", {counted(self.skipped, 'finished file')} skipped"
        if self.left_out:
            text += f", {self.left_out:,} left out"
        return text


def rewrite(job: RewriteJob, reporter: Reporter) -> RewriteSummary:
    """Write what the job makes of its inputs. No output file is replaced until it is whole.

    With an output folder, a bad file is reported and the others go on.
    """
    guard = Guard(job.inputs, output_path(job.output), job.model_files)
    listing = guard.list_inputs(job.inputs, job.encoding, job.sidecars, is_text=job.prose is not None)
    targets = plan_targets(listing, job.output, job.suffix)
    summary = _TargetWriter(job, targets, guard, reporter).write_all()
    reporter.name_left_out(listing.left_out)
    summary.left_out += len(listing.left_out)
    if summary.failed:
        raise InputError(
            f"{counted(summary.failed, 'file')} failed, and {summary} went through; mend the rest and run it again"
        )
    if not (summary.files or summary.skipped):
        if job.prose:
            raise InputError(f"{job.inputs[0]}: no text in any file; name a folder of .txt files")
        raise InputError(f"{job.inputs[0]}: no bracketed tree in any file; name a folder of a parser's trees")
    return summary


class _BadInputFileError(InputError):
    """A fault of one input, as against a fault of the output."""


class _TargetWriter:
    """Writes the targets of one job. All of them are checked before the first is touched."""

    def __init__(self, job: RewriteJob, targets: Targets, guard: Guard, reporter: Reporter) -> None:
        self._job = job
        self._targets = targets
        self._guard = guard
        self._reporter = reporter
        self._summary = RewriteSummary()
        self._files: list[TreeFile] = []  # to be read; a batch names its file by its number here
        self._target_of_file: list[Path | None] = []
        self._files_with_output: set[int] = set()
        self._recipes: dict[Path | None, str] = {}  # of each target but an input that is rewritten as itself

    def write_all(self) -> RewriteSummary:
        """Write each target that is not finished, and return what was done."""
        for target, sources in self._targets.items():
            self._plan(target, sources)
        with self._reporter.counter("trees") as advance:
            outputs = self._job.process(self._files)
            for target, group in groupby(outputs, lambda output: self._target_of_file[output.file_number]):
                try:
                    self._write_target(target, group, advance)
                except _BadInputFileError as error:
                    if len(self._targets) == 1:
                        raise
                    self._reporter.fail(str(error))
                    self._summary.failed += 1
        for number, file in enumerate(self._files):
            if file.encoding_warning:
                self._reporter.warn(file.encoding_warning)
            if file.spoken and (warning := file.spoken.warning()):
                self._reporter.warn(warning)
            if number not in self._files_with_output:
                self._reporter.warn(f"{file.name}: no trees in this file, so it is left out")
                self._summary.left_out += 1
        return self._summary

    def _plan(self, target: Path | None, sources: list[TreeFile]) -> None:
        """Skip a finished target, refuse one that may not be written, or queue its sources."""
        job = self._job
        recipe = recipe_of(sources, job.settings_digest) if target and job.settings_digest else ""
        if job.skip_finished and is_finished(target, recipe):
            self._summary.skipped += len(sources)
            return
        self._guard.check(target, () if job.suffix else sources)
        for file in sources:
            file.line_buffered = job.line_buffered
            file.prose = job.prose
            self._files.append(file)
            self._target_of_file.append(target)
        if not is_rewritten(target, sources):
            self._recipes[target] = recipe

    def _write_target(
        self, target: Path | None, outputs: Iterable[BatchOutput], advance: Callable[[int], object]
    ) -> None:
        open_target = {".html": open_html_output, ".svg": open_svg_output}.get(self._job.suffix or "", open_output)
        summaries: dict[int, FileSummary] = {}
        with ExitStack() as stack:
            stream = None
            for output in outputs:
                self._check(output, target)
                if stream is None:  # opened late, so that nothing is written for a file that fails at once
                    stream = stack.enter_context(open_target(target))
                stream.write(output.text)
                if self._job.line_buffered:
                    stream.flush()
                for warning in output.warnings:
                    self._reporter.warn(warning)
                summary = summaries.setdefault(output.file_number, FileSummary(self._files[output.file_number]))
                summary.trees += output.trees
                summary.tally.add(output.tally)
                advance(output.trees)
        if target in self._recipes:
            self._guard.record(target, self._recipes[target], self._job.skip_finished)
        self._summary.files += summaries.values()

    def _check(self, output: BatchOutput, target: Path | None) -> None:
        """Raise the fault of the batch's file, or refuse to rewrite a file that holds more than bracketed trees."""
        self._files_with_output.add(output.file_number)
        if output.error:
            raise _BadInputFileError(output.error)
        if self._files[output.file_number].is_container and target not in self._recipes:
            self._guard.check(target, self._targets[target])
