"""``eerecover``: argument parsing, and errors as messages."""

import argparse
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from eerecover._version import __version__
from eerecover.cli import check, clauses, experiment, pronouns, recover, score, strip, train
from eerecover.errors import EERecoverError

_COMMANDS = {
    "recover": recover,
    "strip": strip,
    "check": check,
    "clauses": clauses,
    "pronouns": pronouns,
    "score": score,
    "train": train,
    "experiment": experiment,
}
_OUT_OF_MEMORY = "out of memory; give it more, use fewer --jobs, or split the longest trees or lines"


def _parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="eerecover",
        description="Recover empty elements and dropped pronouns in Chinese parse trees.",
        epilog="'eerecover trees.mrg -o out.mrg' is short for 'eerecover recover ...'. Each command has a --help.",
    )
    parser.add_argument("--version", action="version", version=f"eerecover {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for name, module in _COMMANDS.items():
        # No abbreviations: one that works today would break when a later release adds a similar option.
        parsers[name] = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.configure(parsers[name])
        parsers[name].set_defaults(run=module.run, refuse=parsers[name].error)
    return parser, parsers


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Turn a request to stop into an exception, which removes the half-written temporary file.

    A signal that is ignored, as SIGHUP is under ``nohup``, stays so.
    """
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    previous = {
        number: signal.signal(number, lambda received, _: sys.exit(128 + received))
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Exit status: 0 done, 1 bad input, 2 bad usage."""
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser, parsers = _parser()
    if not words or words[0] in ("-h", "--help", "--version"):
        parser.parse_args(words)
    name = words.pop(0) if words[0] in _COMMANDS else "recover"
    options = parsers[name].parse_intermixed_args(words)
    # A batch of trees is many small objects that die together; collecting every 700 of them wastes a fifth of the time.
    gc.set_threshold(50_000)
    try:
        with _stopping_cleanly():
            options.run(options)
        sys.stdout.flush()
    except EERecoverError as error:
        print(f"eerecover: {error}", file=sys.stderr)
        return 1
    except MemoryError as error:
        error.__traceback__ = None  # its frames hold what filled the memory
        print(f"eerecover: {_OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except OSError as error:
        if error.errno == errno.ENOMEM:
            print(f"eerecover: {_OUT_OF_MEMORY}", file=sys.stderr)
            return 1
        # Python flushes standard output again on exit, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print(
            f"eerecover: {error.filename or 'output'}: {error.strerror or error}; check the disk and the path",
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
