"""Options that several commands share."""

import argparse
import io
from dataclasses import dataclass
from pathlib import Path

from eerecover.evaluation.parseval import PUNCTUATION
from eerecover.options import OPTIONS, check_min_score
from eerecover.syntax.grammar import grammar_names

_MAX_COUNT = 9999
_MAX_SEED = 2**32 - 1


class UsageError(Exception):
    """Options that cannot go together. It is printed below the command's usage, and the exit status is 2."""


@dataclass(frozen=True)
class TreesInAndOut:
    """The arguments of every command that writes something for each tree."""

    inputs: list[str]
    output: str | None
    encoding: str | None
    quiet: bool


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=name)
    except (LookupError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding; try utf-8, gb18030, big5 or utf-16") from error
    return name


def file_name(name: str) -> str:
    """Parse the name of an output."""
    if not name:  # as from an unset shell variable; it would mean the present folder, where the input may be
        raise argparse.ArgumentTypeError("the name is empty; give a file or a folder")
    return name


def probability(text: str) -> float:
    """Parse a number from 0 to 1."""
    try:
        return check_min_score(float(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(
            f"{text!r} is no probability; give a number from 0 to 1, such as 0.8"
        ) from error


def positive(text: str) -> int:
    """Parse a count of 1 or more."""
    if not (text.isdecimal() and 0 < int(text) <= _MAX_COUNT):
        raise argparse.ArgumentTypeError(f"{text!r} is no count; give a whole number from 1 to {_MAX_COUNT}")
    return int(text)


def add_punctuation(parser: argparse.ArgumentParser) -> None:
    """Add ``--punctuation``."""
    parser.add_argument(
        "--punctuation",
        choices=PUNCTUATION,
        default="collins",
        help="in brackets: as evalb's COLLINS.prm has it, where PU counts (default), or with PU deleted too",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    """Add ``--encoding`` and ``--quiet``, which every command has."""
    parser.add_argument(
        "--encoding", type=_encoding, help="of the input (default: UTF-8, UTF-16, GB18030 or Big5, as found)"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress bar, warnings or summary")


def add_trees_in_and_out(parser: argparse.ArgumentParser) -> None:
    """Add the options that fill ``TreesInAndOut``."""
    parser.add_argument(
        "inputs", nargs="+", metavar="IN", help="a file of bracketed trees, a folder, or - for standard input"
    )
    add_output(parser)
    add_reading(parser)


def add_output(parser: argparse.ArgumentParser) -> None:
    """Add ``--output``."""
    parser.add_argument(
        "-o",
        "--output",
        type=file_name,
        metavar="OUT",
        help="a file, or a folder to mirror IN (default: standard output)",
    )


def add_line_buffered(parser: argparse.ArgumentParser, unit: str) -> None:
    """Add ``--line-buffered``, for input that comes a ``unit`` at a time."""
    parser.add_argument(
        "--line-buffered", action="store_true", help=f"answer each {unit} from a pipe as it arrives; this is slower"
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    """Add ``--model`` and ``--encoder``."""
    parser.add_argument(
        "--model",
        default="default",
        metavar="NAME|PATH",
        help="'default', 'fast', 'bert', or a file from eerecover train",
    )
    parser.add_argument(
        "--encoder", metavar="FOLDER", help="for --model bert: a copy of BERT (default: the model hub's)"
    )


def add_recovery_options(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each of ``Options``."""
    for name, option in OPTIONS.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(option.default, bool):
            parser.add_argument(flag, action="store_true", help=option.help)
        elif isinstance(option.default, float):
            parser.add_argument(flag, type=probability, default=option.default, metavar="P", help=option.help)
        else:
            parser.add_argument(flag, choices=option.choices, default=option.default, help=option.help)


def add_text(parser: argparse.ArgumentParser) -> None:
    """Add ``--text``."""
    parser.add_argument(
        "--text", type=Path, metavar="FOLDER", help="the text that stand-off trees and labels point into"
    )


def add_vectors(parser: argparse.ArgumentParser) -> None:
    """Add ``--vectors``."""
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word2vec vectors for the pronoun networks")


def add_grammar(parser: argparse.ArgumentParser, default: str = "the one whose labels the trees have") -> None:
    """Add ``--grammar``. ``default`` says which is used without it."""
    parser.add_argument("--grammar", choices=grammar_names(), help=f"default: {default}")


def add_json(parser: argparse.ArgumentParser) -> None:
    """Add ``--json``."""
    parser.add_argument("--json", action="store_true", help="print JSON for scripts")


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) <= _MAX_SEED):
        raise argparse.ArgumentTypeError(f"{text!r} is no seed; give a whole number from 0 to {_MAX_SEED}")
    return int(text)


def add_seed(parser: argparse.ArgumentParser) -> None:
    """Add ``--seed``."""
    parser.add_argument("--seed", type=_seed, default=0, help="of all random choices (default: %(default)s)")
