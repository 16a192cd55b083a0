"""Show each tree's comma decisions, predicates, arguments and clause hierarchy."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict

from eerecover.analysis import Clause, clauses_of, commas_of, words_of
from eerecover.cli.arguments import add_json, add_model, add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.cli.rewriting import Rewriting, rewrite
from eerecover.jobs.recipes import model_files
from eerecover.jobs.stream import Output, make_output, read_batches
from eerecover.model import load_model
from eerecover.options import Options
from eerecover.pipeline import Pipeline, Result
from eerecover.trees.files import TreeFile


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    add_model(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    pipeline = Pipeline(load_model(options.model, options.encoder), Options())

    def process(files: list[TreeFile]) -> Iterator[Output]:
        for batch in read_batches(files):
            records, trees = batch.with_trees()
            texts = [
                _as_json(result) if options.json else _as_text(result, f"{batch.name}:{record.line}")
                for record, result in zip(records, pipeline.recover_batch(trees), strict=True)
            ]
            yield make_output(batch, texts, keep_markup=False)

    console = Console(options.quiet)
    job = Rewriting(process, ".jsonl" if options.json else ".txt", model_files(options.model, options.encoder))
    console.say(str(rewrite(options, console, job)))


def _as_json(result: Result) -> str:
    commas, clauses = list(map(asdict, commas_of(result))), list(map(asdict, clauses_of(result)))
    return json.dumps({"words": words_of(result), "commas": commas, "clauses": clauses}, ensure_ascii=False) + "\n"


def _as_text(result: Result, place: str) -> str:
    words, clauses = words_of(result), clauses_of(result)
    lines = [f"{place}: {' '.join(words)}"]
    for comma in commas_of(result):
        before = "".join(words[max(comma.position - 2, 0) : comma.position])
        decision = "end of sentence" if comma.ends_sentence else "not an end of sentence"
        lines.append(f"  comma after {before}: {decision} ({comma.score:.2f})")
    for number, clause in enumerate(clauses, 1):
        lines.append(f"  clause C{number}, level {clause.level}: {_units(clause, clauses, words)}")
        for predicate in clause.predicates:
            arguments = " ".join(f"[{argument.text}]" for argument in predicate.arguments) or "none overt"
            lines.append(f"    predicate {predicate.verb.text}, arguments: {arguments}")
    return "\n".join(lines) + "\n\n"


def _units(clause: Clause, clauses: tuple[Clause, ...], words: tuple[str, ...]) -> str:
    """The clause as the tagger reads it: its own words, and its sub-clauses by name."""
    units, position = [], clause.start
    for number in clause.subclauses:
        units += [*words[position : clauses[number].start], f"<C{number + 1}>"]
        position = clauses[number].end
    return " ".join([*units, *words[position : clause.end]])
