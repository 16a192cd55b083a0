"""Show each tree's comma decisions, predicates, arguments and clause hierarchy."""

import argparse
import json
from dataclasses import asdict

from eerecover.analysis import Clause, clauses_of, commas_of, words_of
from eerecover.cli.arguments import add_json, add_model, add_trees_in_and_out
from eerecover.cli.console import Console
from eerecover.cli.rewriting import rewrite
from eerecover.model import load_model
from eerecover.options import Options
from eerecover.pipeline import Pipeline
from eerecover.trees.files import TreeFile
from eerecover.trees.node import Node
from eerecover.trees.reader import Record


def configure(parser: argparse.ArgumentParser) -> None:
    add_trees_in_and_out(parser)
    add_model(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> None:
    model = load_model(options.model)

    def render(file: TreeFile, record: Record, tree: Node) -> str:
        result = Pipeline(model, Options()).recover(tree)
        words, commas, clauses = words_of(result), commas_of(result), clauses_of(result)
        if options.json:
            entry = {"words": words, "commas": list(map(asdict, commas)), "clauses": list(map(asdict, clauses))}
            return json.dumps(entry, ensure_ascii=False) + "\n"
        lines = [f"{file.name}:{record.line}: {' '.join(words)}"]
        for comma in commas:
            decision = "end of sentence" if comma.ends_sentence else "not an end of sentence"
            lines.append(
                f"  comma after {''.join(words[max(comma.position - 2, 0) : comma.position])}: {decision} ({comma.score:.2f})"
            )
        for number, clause in enumerate(clauses):
            lines.append(f"  clause C{number + 1}, level {clause.level}: {_units(clause, clauses, words)}")
            for predicate in clause.predicates:
                arguments = " ".join(f"[{argument.text}]" for argument in predicate.arguments) or "none overt"
                lines.append(f"    predicate {predicate.verb.text}, arguments: {arguments}")
        return "\n".join(lines) + "\n\n"

    console = Console(options.quiet)
    console.say(rewrite(options, console, render, ".jsonl" if options.json else ".txt"))


def _units(clause: Clause, clauses: tuple[Clause, ...], words: tuple[str, ...]) -> str:
    """The clause as the tagger reads it: its own words, and its sub-clauses by name."""
    units, position = [], clause.start
    for number in clause.subclauses:
        units += [*words[position : clauses[number].start], f"<C{number + 1}>"]
        position = clauses[number].end
    return " ".join([*units, *words[position : clause.end]])
