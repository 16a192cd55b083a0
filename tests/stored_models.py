"""The models kept in ``data/models``, and everything that they answer through the public API.

The models are never remade. Run this file to record their answers again, but only where a wrong result was corrected
on purpose, and read the difference before committing it.
"""

import json
import re
from dataclasses import astuple
from pathlib import Path

import numpy as np

import eerecover

FOLDER = Path(__file__).parent / "data" / "models"
# Each model with its language. format-2-masc was trained on part of MASC (American National Corpus, CC BY 3.0 US).
MODELS = {
    "format-1": "chinese",
    "format-2": "chinese",
    "format-2-linear": "chinese",
    "format-2-structured": "chinese",
    "format-2-english": "english",
    "format-2-masc": "english",
    "format-3": "chinese",
    "format-3-english": "english",
    "format-4": "chinese",
}
# In a tree, only the drawing shows how sure the model is of a pronoun.
PRONOUN_SCORE = re.compile(r">[^<>\s]+ ([01]\.\d\d)<")


def read_file(name):
    """Return a stored model's header and arrays, as plain data."""
    with np.load(FOLDER / f"{name}.npz") as members:
        arrays = dict(members)
    return json.loads(arrays.pop("header").tobytes()), arrays


def write_file(path, header, arrays):
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def recorded_answers(name):
    return read_rows(FOLDER / f"{name}.answers.jsonl")


def answers(recoverer, language):
    """Yield a row for each tree, and then for each line of plain text."""
    for document in read_rows(FOLDER / f"{language}.jsonl"):
        for analysis in recoverer.analyze_document(document["trees"], speakers=document["speakers"], resolve=True):
            yield tree_row(analysis)
    if language == "chinese":
        rows = [line.partition("\t") for line in (FOLDER / "chinese.txt").read_text(encoding="utf-8").splitlines()]
        speakers, lines = [name or None for name, _, _ in rows], [text for _, _, text in rows]
        marked = [line.replace("，", "，*pro*") for line in lines]
        found = recoverer.restore_pronouns(lines, speakers=speakers, min_score=0.05)
        for restored in found + recoverer.restore_pronouns(marked, speakers=speakers, given=True):
            yield {"text": restored.text, "pronouns": [list(astuple(pronoun)[:4]) for pronoun in restored.pronouns]}
        if recoverer.model.encoder:
            yield from map(tree_row, recoverer.parse(lines, speakers=speakers))


def tree_row(analysis):
    def antecedent(empty):
        if isinstance(empty.antecedent, eerecover.Antecedent):
            return [empty.antecedent.sentence, empty.antecedent.start, empty.antecedent.end]
        return empty.antecedent and empty.antecedent.speaker

    def predicates(clause):
        return " ".join(f"{p.verb.start}<{a.start}:{a.end}" for p in clause.predicates for a in p.arguments)

    return {
        "tree": analysis.tree,
        "empties": [[empty.gap, empty.score, antecedent(empty)] for empty in analysis.empties],
        "pronoun_percent": [round(100 * float(score)) for score in PRONOUN_SCORE.findall(analysis._repr_html_())],
        "commas": [[comma.position, comma.score] for comma in analysis.commas],
        "clauses": [f"{c.start}:{c.end} {c.level} {predicates(c)}".strip() for c in analysis.clauses],
    }


def same(found, recorded):
    """Whether two rows agree. Scores may differ in their last digit, as they do between processors."""
    if isinstance(recorded, dict):
        return found.keys() == recorded.keys() and all(
            same_percentages(found[key], value) if key == "pronoun_percent" else same(found[key], value)
            for key, value in recorded.items()
        )
    if isinstance(recorded, list):
        return isinstance(found, list) and len(found) == len(recorded) and all(map(same, found, recorded))
    return abs(found - recorded) < 0.0003 if isinstance(recorded, float) else found == recorded


def same_percentages(found, recorded):
    return len(found) == len(recorded) and all(abs(a - b) <= 1 for a, b in zip(found, recorded, strict=True))


if __name__ == "__main__":
    for name, language in MODELS.items():
        rows = answers(eerecover.load(FOLDER / f"{name}.npz"), language)
        text = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
        (FOLDER / f"{name}.answers.jsonl").write_text(text, encoding="utf-8")
