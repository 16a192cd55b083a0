"""The loop of every command that reads trees and writes something for each."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO

from eerecover.cli.console import Console, counted
from eerecover.errors import InputError
from eerecover.jobs.stream import Output
from eerecover.output import open_text
from eerecover.trees.files import TreeFile, find_files
from eerecover.viewer import page

# The outputs for the batches of some files, in order.
Process = Callable[[list[TreeFile]], Iterable[Output]]


class _BadFile(InputError):
    """An input's fault, as against an output's."""


@dataclass
class Totals:
    """Of the files that were written. ``counts`` go by the input's name."""

    trees: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=dict)
    read: list[TreeFile] = field(default_factory=list)
    failed: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        encodings = ", ".join(sorted({file.encoding or "utf-8" for file in self.read}))
        text = f"{counted(self.trees, 'tree')} in {counted(len(self.read), 'file')}" + f" ({encodings})" * bool(
            self.read
        )
        return text + f", {counted(self.skipped, 'finished file')} skipped" * bool(self.skipped)


def rewrite(
    options: argparse.Namespace, console: Console, process: Process, suffix: str | None = None, skip: bool = False
) -> Totals:
    """Write what ``process`` makes of the inputs. No output file is replaced until it is whole.

    Without ``suffix`` the output is trees. With it, files in an output folder take that extension. There, a bad file
    is reported and the others go on. With ``skip``, an output that is newer than its one input is left as it is.
    """
    targets = _targets(find_files(options.inputs, options.encoding), options.output, suffix)
    if suffix:
        for target, group in targets.items():
            _protect(target, group)
    pending = [(file, to) for to, group in targets.items() if not (skip and _is_finished(to, group)) for file in group]
    files = [file for file, _ in pending]
    totals, seen = Totals(skipped=sum(map(len, targets.values())) - len(files)), set[int]()
    with console.counter("trees") as advance:
        for target, outputs in groupby(process(files), lambda output: pending[output.file][1]):
            trees, counts = 0, dict[int, Counter[str]]()
            try:
                with ExitStack() as stack:
                    stream = None
                    for output in outputs:
                        seen.add(output.file)
                        if output.error:
                            raise _BadFile(output.error)
                        if files[output.file].is_container:
                            _protect(target, [files[output.file]])
                        stream = stream or stack.enter_context(open_page(target, suffix == ".html"))
                        stream.write(output.text)
                        for warning in output.warnings:
                            console.warn(warning)
                        trees += output.trees
                        counts.setdefault(output.file, Counter()).update(output.counts)
                        advance(output.trees)
            except _BadFile as error:
                if len(targets) == 1:
                    raise
                console.fail(str(error))
                totals.failed += 1
            else:
                totals.trees += trees
                totals.read += [files[number] for number in counts]
                totals.counts |= {files[number].name: found for number, found in counts.items()}
    for number in sorted(set(range(len(files))) - seen):
        console.warn(f"{files[number].name}: no trees in this file, so it is left out")
    if totals.failed:
        raise InputError(
            f"{counted(totals.failed, 'file')} failed, and {totals} went through; mend the rest and run it again"
        )
    if not (totals.read or totals.skipped):
        raise InputError(f"{options.inputs[0]}: no bracketed tree in any file; name a folder of a parser's trees")
    return totals


def _protect(target: Path | None, files: list[TreeFile]) -> None:
    if target and any(file.is_at(target) for file in files):
        raise InputError(f"{target}: this format would replace what the input holds; name another OUT")


def _is_finished(target: Path | None, files: list[TreeFile]) -> bool:
    """An output that exists is whole. But it may be its own input, and one of many inputs may lack a new one."""
    file, *others = files
    if others or target is None or file.path is None or not target.is_file() or file.is_at(target):
        return False
    sources = filter(None, [file.path, file.beside(".speakers")])
    return all(source.stat().st_mtime_ns <= target.stat().st_mtime_ns for source in sources)


def _is_inside(file: TreeFile, folder: Path) -> bool:
    """Whether it lies in an output folder that is itself inside the input folder."""
    if not (file.in_folder and file.path and folder.is_dir()):
        return False
    return any(above.samefile(folder) for above in file.path.parents[: len(file.relative.parts) - 1])


def _targets(files: list[TreeFile], output: str | None, suffix: str | None) -> dict[Path | None, list[TreeFile]]:
    """The files that go to each output. None is standard output."""
    if output is None or output == "-":
        return {None: files}
    path = Path(output)
    if not (
        path.is_dir()
        or output.endswith(("/", os.sep))
        or (files[0].in_folder and not path.suffix and not path.exists())
    ):
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent} to write it in; create that first")
        return {path: files}
    targets: dict[Path | None, list[TreeFile]] = {}
    for file in (file for file in files if not _is_inside(file, path)):
        target = path / file.mirrored(suffix)
        if target in targets:
            raise InputError(f"{target}: both {targets[target][0].name} and {file.name} would go here; run them apart")
        targets[target] = [file]
    return targets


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
