"""The seeded sample of open text on which the teacher teaches the student."""

import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from eerecover.encoder.characters import fold
from eerecover.io.lines import TextFile
from eerecover.io.sentences import sentence_spans
from eerecover.resources import data_dir
from eerecover.text.standoff import read_source, source_names
from eerecover.text.standoff_trees import read_standoff_documents

MAX_LENGTH = 200
_HAN = re.compile(r"[\u3400-\u9fff]")
_MIN_HAN_SHARE = 0.5  # a line with less is code or a table


def draw_sentences(folder: Path, simplification: Mapping[int, str], seed: int) -> list[str]:
    """Return the distinct sentences of the open text, with no white space, in an order that mixes the sources.

    Among the first ones, a source's share goes with the square root of its size, so the large ones do not crowd out
    the rest. No sentence of a line with a real tree is drawn: the dev and test parts must stay unseen, and on the
    train part the teacher would pass on labels that the folds must not have seen.
    """
    generator = random.Random(seed)
    held_out = set(_labelled_sentences(folder, simplification))
    ranks: dict[str, float] = {}
    for source in source_names(folder):
        lines = (turn.text for _, passage in read_source(folder, source) for turn in passage.turns)
        sentences = [sentence for line in lines for sentence in _sentences(line, simplification) if _is_prose(sentence)]
        spread = sum(map(len, sentences)) ** 0.5
        for sentence in sentences:
            if sentence not in held_out:
                ranks.setdefault(sentence, generator.random() * spread)
    return sorted(ranks, key=ranks.__getitem__)


def _labelled_sentences(folder: Path, simplification: Mapping[int, str]) -> Iterator[str]:
    """Yield the sentences of each line that a tree of the real treebank points into."""
    lines: dict[str, set[tuple[str, int]]] = {}
    for path in sorted(data_dir("treebank").glob("real/*/*.jsonl")):
        for _, record in read_standoff_documents(TextFile(path)):
            lines.setdefault(record.source, set()).update((record.id, entry.line) for entry in record.trees)
    for source in source_names(folder):
        for name, passage in read_source(folder, source):
            for number, turn in enumerate(passage.turns):
                if (name, number) in lines.get(source, ()):
                    yield from _sentences(turn.text, simplification)


def _sentences(line: str, simplification: Mapping[int, str]) -> Iterator[str]:
    """Yield the sentences of a line, as the encoder reads them."""
    for start, end in sentence_spans(line):
        yield fold("".join(line[start:end].split()), simplification)


def _is_prose(sentence: str) -> bool:
    return 0 < len(sentence) <= MAX_LENGTH and len(_HAN.findall(sentence)) >= _MIN_HAN_SHARE * len(sentence)
