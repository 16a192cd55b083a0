"""Seeded samples of whole documents from the open text."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from eerecover.resources import data_dir
from eerecover.syntax.grammar import Grammar
from eerecover.text.standoff import read_source, source_names
from eerecover.text.turns import Passage, Turn, is_held_out

_MAX_CHARACTERS = 900  # a longer document is drawn in parts
_MIN_PRONOUNS_PER_CHARACTER = 0.008
# People drop most pronouns in talk and in stories, so those sources are drawn more often.
_SOURCE_WEIGHTS = {"cped": 4.0, "cmrc2017": 2.0, "cmrc2019": 2.0, "dureader_demo": 2.0, "medical_qa": 1.5}


def draw_documents(folder: Path, seed: int) -> list[Passage]:
    """Return the documents that have no labels and are not held out, in an order that mixes the sources evenly."""
    generator, labelled = random.Random(seed), labelled_documents()
    ranked = []
    for source in source_names(folder):
        passages = [passage for name, passage in read_source(folder, source) if (source, name) not in labelled]
        parts = [part for passage in passages if not is_held_out(passage) for part in _parts(passage)]
        generator.shuffle(parts)
        characters = 0
        for part in parts:
            characters += size_of(part)
            ranked.append((characters / _SOURCE_WEIGHTS.get(source, 1.0), part))
    return [part for _, part in sorted(ranked, key=lambda pair: pair[0])]


def first_characters(passages: list[Passage], characters: int) -> list[Passage]:
    """Return as many of the first documents as it takes to hold so many characters."""
    for count, passage in enumerate(passages, 1):
        characters -= size_of(passage)
        if characters <= 0:
            return passages[:count]
    return passages


def is_rich(passage: Passage, grammar: Grammar) -> bool:
    """Return whether a document has enough overt pronouns to be worth the time that it takes to learn from them."""
    singular = [pronoun for pronoun in grammar.overt_pronouns if len(pronoun) == 1]
    pronouns = sum(turn.text.count(pronoun) for turn in passage.turns for pronoun in singular)
    return pronouns > _MIN_PRONOUNS_PER_CHARACTER * size_of(passage)


def size_of(passage: Passage) -> int:
    return sum(len(turn.text) for turn in passage.turns)


def labelled_documents() -> set[tuple[str, str]]:
    """Return the source and id of each document that has pronoun labels or trees, in any part."""
    paths = data_dir("treebank").glob("**/*.jsonl")
    records = (json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return {(record["source"], record["id"]) for record in records}


def _parts(passage: Passage) -> Iterator[Passage]:
    turns: list[Turn] = []
    size = 0
    for turn in passage.turns:
        if turn.text.strip():
            turns.append(turn)
            size += len(turn.text)
        if size >= _MAX_CHARACTERS:
            yield Passage(passage.name, turns)
            turns, size = [], 0
    if turns:
        yield Passage(passage.name, turns)
