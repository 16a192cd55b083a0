"""Options that several commands share."""

import argparse
import io
from pathlib import Path

from eerecover.evaluation.parseval import PUNCTUATION
from eerecover.options import OPTIONS, check_min_score


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=name)
    except (LookupError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding; try utf-8, gb18030, big5 or utf-16") from error
    return name


def file_name(name: str) -> str:
    if not name:  # as from an unset shell variable; it would mean the present folder, where the input may be
        raise argparse.ArgumentTypeError("the name is empty; give a file or a folder")
    return name


def probability(text: str) -> float:
    try:
        return check_min_score(float(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(
            f"{text!r} is no probability; give a number from 0 to 1, such as 0.8"
        ) from error


def positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10_000):
        raise argparse.ArgumentTypeError(f"{text!r} is no count; give a whole number from 1 to 9999")
    return int(text)


def add_punctuation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--punctuation",
        choices=PUNCTUATION,
        default="collins",
        help="in brackets: as evalb's COLLINS.prm has it, where PU counts (default), or with PU deleted too",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, help="of the input (default: UTF-8, UTF-16, GB18030 or Big5, as found)"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress bar, warnings or summary")


def add_trees_in_and_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="IN", help="a file of bracketed trees, a folder, or - for standard input"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=file_name,
        metavar="OUT",
        help="a file, or a folder to mirror IN (default: standard output)",
    )
    add_reading(parser)


def add_line_buffered(parser: argparse.ArgumentParser, unit: str) -> None:
    parser.add_argument(
        "--line-buffered", action="store_true", help=f"answer each {unit} from a pipe as it arrives; this is slower"
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="default", metavar="NAME|PATH", help="'default', 'bert', or a file from eerecover train"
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


def add_labelled_text(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text", type=Path, metavar="FOLDER", help="the text that stand-off pronoun labels point into")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word2vec vectors for the pronoun networks")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON for scripts")


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**32):
        raise argparse.ArgumentTypeError(f"{text!r} is no seed; give a whole number from 0 to {2**32 - 1}")
    return int(text)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=_seed, default=0, help="of all random choices (default: %(default)s)")
