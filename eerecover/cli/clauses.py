"""Show each tree's comma decisions, predicates, arguments and clause hierarchy."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict

from eerecover.cli.arguments import add_json, add_model, add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.cli.rewriting import Rewriting, rewrite
from eerecover.doc import Doc
from eerecover.io.files import TreeFile
from eerecover.jobs.recipes import model_files
from eerecover.jobs.stream import Output, docs_of_batches, make_output, read_batches
from eerecover.records import Clause
from eerecover.recoverer import load
from eerecover.writers.analysis import clauses_of, commas_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    add_model(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    annotate = load(options.model, encoder=options.encoder).batch_annotator()

    def process(files: list[TreeFile]) -> Iterator[Output]:
        for batch, docs in docs_of_batches(read_batches(files)):
            annotate(docs)
            texts = [
                _as_json(doc) if options.json else _as_text(doc, f"{batch.name}:{record.line}")
                for record, doc in zip(batch.records, docs, strict=False)
            ]
            yield make_output(batch, texts, keep_markup=False)

    console = Console(options.quiet)
    job = Rewriting(process, ".jsonl" if options.json else ".txt", model_files(options.model, options.encoder))
    console.say(str(rewrite(options, console, job)))


def _as_json(doc: Doc) -> str:
    commas, clauses = list(map(asdict, commas_of(doc))), list(map(asdict, clauses_of(doc)))
    return json.dumps({"words": doc.words, "commas": commas, "clauses": clauses}, ensure_ascii=False) + "\n"


def _as_text(doc: Doc, place: str) -> str:
    words, clauses = doc.words, clauses_of(doc)
    lines = [f"{place}: {' '.join(words)}"]
    for comma in commas_of(doc):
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
