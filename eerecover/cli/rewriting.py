"""The loop of every command that reads trees and writes something for each."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from eerecover.cli.console import Console, counted
from eerecover.errors import InputError
from eerecover.output import open_atomically
from eerecover.pronouns.reader import batches
from eerecover.trees.files import TreeFile, find_files
from eerecover.trees.node import Node, walk
from eerecover.trees.reader import Record

# The text for each of some records that have a tree.
Render = Callable[[TreeFile, list[Record], list[Node]], Iterable[str]]


def rewrite(options: argparse.Namespace, console: Console, render: Render, suffix: str | None = None) -> str:
    """Write ``render`` of each tree, and return a summary of what was read.

    Without ``suffix`` the output is trees, and the text between them is kept. With it, files in an output folder
    take that extension. No output file is replaced until it is whole.
    """
    files = find_files(options.inputs, options.encoding)
    trees = 0
    read: list[TreeFile] = []
    targets = _targets(files, options.output, suffix)
    for target, group in targets.items():
        if suffix and target and any(file.is_at(target) for file in group):
            raise InputError(
                f"{target}: this format would replace the input's trees; name another OUT, or use --format mrg"
            )
    for target, group in targets.items():
        with ExitStack() as stack:
            stream = None
            for file in group:
                for batch in batches(
                    console.progress(file.records(), file.name), lambda record: record.starts_document
                ):
                    if not read or read[-1] is not file:
                        read.append(file)
                    stream = stream or stack.enter_context(open_output(target))
                    stream.write("".join(_texts(file, batch, render, suffix is None, console)))
                    trees += sum(record.tree is not None for record in batch)
                if not read or read[-1] is not file:
                    console.warn(f"{file.name}: no trees in this file, so it is left out")
    if not read:
        raise InputError(f"{options.inputs[0]}: no bracketed tree in any file; name a folder of a parser's trees")
    encodings = ", ".join(sorted({file.encoding or "utf-8" for file in read}))
    return f"{counted(trees, 'tree')} in {counted(len(read), 'file')} ({encodings})"


def _texts(file: TreeFile, batch: list[Record], render: Render, keep_markup: bool, console: Console) -> Iterator[str]:
    trees = [record.tree for record in batch if record.tree is not None]
    for record, tree, text in zip(batch, trees, render(file, batch[: len(trees)], trees), strict=False):
        if all(node.word is None for node in walk(tree)):
            console.warn(f"{file.name}:{record.line}: an empty tree, as from a failed parse, is passed through")
        yield record.markup + text if keep_markup else text
    closing = batch[-1]
    if closing.tree is None and keep_markup:
        yield closing.markup if closing.markup.endswith("\n") or closing.starts_document else closing.markup + "\n"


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
    for file in files:
        target = path / (file.relative.with_suffix(suffix) if suffix else file.relative)
        if target in targets:
            raise InputError(f"{target}: both {targets[target][0].name} and {file.name} would go here; run them apart")
        targets[target] = [file]
    return targets


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
        return
    try:
        with open_atomically(path, "w", encoding="utf-8", newline="\n") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it ({error.strerror or error}); check the disk and the folder's rights"
        ) from error
