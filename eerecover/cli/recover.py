"""Recover empty elements and type each *pro*."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from eerecover.analysis import words_of
from eerecover.cli.arguments import add_model, add_trees_in_and_out, probability
from eerecover.cli.console import Console, counted
from eerecover.cli.rewriting import rewrite
from eerecover.errors import InputError
from eerecover.formats import FORMATS, format_result
from eerecover.language import FOREIGN_ADVICE, is_foreign
from eerecover.model import load_model
from eerecover.options import Options, parse_types
from eerecover.pipeline import Pipeline
from eerecover.pronouns.styles import PRONOUN_STYLES
from eerecover.trees.files import TreeFile
from eerecover.trees.node import Node
from eerecover.trees.reader import Record
from eerecover.trees.sidecars import read_speakers

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".txt": "text", ".text": "text"}
# Writing brackets under these names now would change meaning once their formats exist.
_RESERVED_SUFFIXES = (".conllu", ".html")


def _types(names: str) -> frozenset[str]:
    try:
        return parse_types(names)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    parser.add_argument("--format", choices=FORMATS, help="default: by OUT's extension (.jsonl, .txt), else mrg")
    parser.add_argument(
        "--pronoun-style", choices=PRONOUN_STYLES, default="tag", help="*pro*:我 (default), (PN 我) or *pro*"
    )
    add_model(parser)
    parser.add_argument("--types", type=_types, help="insert only these, such as pro,PRO (also T, OP, RNR, star)")
    parser.add_argument(
        "--min-score", type=probability, default=0.0, metavar="P", help="leave out elements less probable than P"
    )
    parser.add_argument("--redo", action="store_true", help="remove the input's empty elements first")
    parser.add_argument("--resolve", action="store_true", help="give each anaphoric *pro* its antecedent, in jsonl")


def run(options: argparse.Namespace) -> None:
    console = Console(options.quiet)
    suffix = Path(options.output or "").suffix.lower()
    if options.format is None and suffix in _RESERVED_SUFFIXES:
        raise InputError(f"{options.output}: there is no {suffix[1:]} output; choose --format {' or '.join(FORMATS)}")
    form = options.format or _FORMAT_OF_SUFFIX.get(suffix, "mrg")
    if options.resolve and form != "jsonl":
        console.warn("antecedents of *pro* are written in jsonl only; add --format jsonl")
    model = load_model(options.model, options.encoder)
    pipeline = Pipeline(
        model, Options(options.pronoun_style, options.types, options.min_score, options.redo, options.resolve)
    )
    added: Counter[str] = Counter()
    foreign: Counter[str] = Counter()  # by file: foreign trees less the others
    speakers: dict[int, Iterator[str | None]] = {}  # of the file being read

    def render(file: TreeFile, records: list[Record], trees: list[Node]) -> Iterator[str]:
        starts = {position for position, record in enumerate(records) if record.starts_document}
        if id(file) not in speakers:
            speakers.clear()
            speakers[id(file)] = read_speakers(file)
        names = list(islice(speakers[id(file)], len(trees)))
        for record, result in zip(records, pipeline.recover_batch(trees, starts, names), strict=True):
            for element in result.added:
                added[element.type] += 1
            foreign[file.name] += 1 if is_foreign(words_of(result), model.grammar) else -1
            yield format_result(form, result, record, options.pronoun_style, model.grammar)

    summary = rewrite(options, console, render, FORMATS[form])
    for name in +foreign:
        console.warn(f"{name}: {FOREIGN_ADVICE}")
    by_type = ", ".join(f"{number:,} {kind}" for kind, number in added.most_common())
    console.say(f"{summary}: added {counted(added.total(), 'empty element')}" + (f" ({by_type})" if added else ""))
