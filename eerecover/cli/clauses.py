"""Draw each recovered tree, and show its comma decisions, predicates, arguments and clause hierarchy."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from eerecover.cli.arguments import TreesInAndOut, add_json, add_model, add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.doc import Doc
from eerecover.io.files import TreeFile
from eerecover.jobs.recipes import model_files
from eerecover.jobs.rewriting import RewriteJob, rewrite
from eerecover.jobs.stream import BatchOutput, docs_of_batches, make_output, read_batches
from eerecover.records import Clause
from eerecover.recoverer import load
from eerecover.writers.analysis import clauses_of, commas_of
from eerecover.writers.text_drawing import draw_as_text

_WORDS_BEFORE_COMMA = 2  # that are shown, to tell which comma is meant


@dataclass(frozen=True)
class ClausesArguments(TreesInAndOut):
    """The arguments of ``eerecover clauses``."""

    model: str
    encoder: str | None
    json: bool


def parse(parser: argparse.ArgumentParser, words: list[str]) -> ClausesArguments:
    """Declare the command's options, and return their values."""
    add_trees_in_and_out(parser)
    add_model(parser)
    add_json(parser)
    return ClausesArguments(**vars(parser.parse_intermixed_args(words)))


def run(arguments: ClausesArguments) -> None:
    """Write the analysis of each tree, as text or as a line of JSON."""
    annotate = load(arguments.model, encoder=arguments.encoder).batch_annotator()

    def process(files: list[TreeFile]) -> Iterator[BatchOutput]:
        for batch, docs in docs_of_batches(read_batches(files)):
            annotate(docs)
            texts = [
                _as_json(doc) if arguments.json else _as_text(doc, f"{batch.name}:{record.line}")
                for record, doc in zip(batch.records, docs, strict=False)
            ]
            yield make_output(batch, texts, keep_markup=False)

    job = RewriteJob(
        arguments.inputs,
        arguments.output,
        arguments.encoding,
        process,
        suffix=".jsonl" if arguments.json else ".txt",
        model_files=model_files(arguments.model, arguments.encoder),
    )
    console = Console(arguments.quiet)
    console.say(str(rewrite(job, console)))


def _as_json(doc: Doc) -> str:
    commas = [asdict(comma) for comma in commas_of(doc)]
    clauses = [asdict(clause) for clause in clauses_of(doc)]
    return json.dumps({"words": doc.words, "commas": commas, "clauses": clauses}, ensure_ascii=False) + "\n"


def _as_text(doc: Doc, place: str) -> str:
    words = doc.words
    lines = [f"{place}: {' '.join(words)}", draw_as_text(doc.tree)]
    for comma in commas_of(doc):
        before = "".join(words[max(comma.position - _WORDS_BEFORE_COMMA, 0) : comma.position])
        decision = "end of sentence" if comma.ends_sentence else "not an end of sentence"
        lines.append(f"  comma after {before}: {decision} ({comma.score:.2f})")
    clauses = clauses_of(doc)
    for number, clause in enumerate(clauses, 1):
        lines.append(f"  clause C{number}, level {clause.level}: {_clause_text(clause, clauses, words)}")
        for predicate in clause.predicates:
            arguments = " ".join(f"[{argument.text}]" for argument in predicate.arguments) or "none overt"
            lines.append(f"    predicate {predicate.verb.text}, arguments: {arguments}")
    return "\n".join(lines) + "\n\n"


def _clause_text(clause: Clause, clauses: tuple[Clause, ...], words: tuple[str, ...]) -> str:
    """Return the clause as the tagger reads it: its own words, and its sub-clauses by name."""
    units: list[str] = []
    position = clause.start
    for number in clause.subclauses:
        units += words[position : clauses[number].start]
        units.append(f"<C{number + 1}>")
        position = clauses[number].end
    units += words[position : clause.end]
    return " ".join(units)
