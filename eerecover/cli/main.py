"""``eerecover``: argument parsing, and errors as messages."""

import argparse
import atexit
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from eerecover._version import __version__
from eerecover.cli.arguments import UsageError
from eerecover.errors import EERecoverError
from eerecover.learn.collector import GC_THRESHOLD

# Each is a module of this package, imported only when it is run. Its docstring is its line in --help, and it has:
#   parse(parser, words), which declares the command's options and returns their values as a frozen record;
#   run(record), which does the work and prints.
_COMMANDS = ("recover", "parse", "strip", "check", "clauses", "pronouns", "score", "train", "join", "experiment")
_OUT_OF_MEMORY = "out of memory; give it more, use fewer --jobs, or split the longest trees or lines"
_SIGNAL_STATUS = 128  # a shell's exit status for a signal is this plus its number


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Exit status: 0 done, 1 bad input, 2 bad usage."""
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] in ("-h", "--help", "--version"):
        _overview_parser().parse_args(words)  # prints, and exits
    name = words.pop(0) if words[0] in _COMMANDS else "recover"
    command = _import_command(name)
    # No abbreviations: one that works today would break when a later release adds a similar option.
    parser = argparse.ArgumentParser(prog=f"eerecover {name}", description=command.__doc__, allow_abbrev=False)
    try:
        return _run(command, command.parse(parser, words))
    except UsageError as error:
        parser.error(str(error))


def _import_command(name: str) -> ModuleType:
    return import_module(f"eerecover.cli.{name}")


def _overview_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="eerecover",
        description="Recover empty elements and dropped pronouns in Chinese trees or text.",
        epilog="'eerecover trees.mrg -o out.mrg' is short for 'eerecover recover ...'. Each command has a --help.",
    )
    parser.add_argument("--version", action="version", version=f"eerecover {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS:
        commands.add_parser(name, help=_import_command(name).__doc__)
    return parser


def _run(command: ModuleType, arguments: object) -> int:
    """Run the command and return its exit status, with each error that a user can mend as one message."""
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # or the collector takes the whole model apart as Python ends
    try:
        with _stopping_cleanly():
            command.run(arguments)
        sys.stdout.flush()
    except EERecoverError as error:
        return _fail(str(error))
    except MemoryError as error:
        error.__traceback__ = None  # its frames hold what filled the memory
        return _fail(_OUT_OF_MEMORY)
    except OSError as error:
        if error.errno == errno.ENOMEM:
            return _fail(_OUT_OF_MEMORY)
        # Python flushes standard output again on exit, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        return _fail(f"{error.filename or 'output'}: {error.strerror or error}; check the disk and the path")
    except KeyboardInterrupt:
        return _SIGNAL_STATUS + signal.SIGINT
    return 0


def _fail(message: str) -> int:
    print(f"eerecover: {message}", file=sys.stderr)
    return 1


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Turn a request to stop into an exception, which removes the half-written temporary file.

    A signal that is ignored, as SIGHUP is under ``nohup``, stays so.
    """
    previous_handlers = {}
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            previous_handlers[number] = signal.signal(number, lambda received, _: sys.exit(_SIGNAL_STATUS + received))
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
