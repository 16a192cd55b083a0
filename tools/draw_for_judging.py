"""Write batches of open text with a model's candidate insertions numbered in place, for a reader to judge.

treebank/insertions/README.md has the instructions. The documents have no other labels, and none is held out.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from model_building.open_documents import labelled_documents

from eerecover.recoverer import Recoverer, load
from eerecover.text.standoff import read_source
from eerecover.text.turns import Passage, checksum, is_held_out

# Each source's share of the insertions.
SOURCES = {
    "cped": 0.22, "cmrc2018_train": 0.08, "drcd": 0.07, "cmrc2017": 0.08, "cmrc2019": 0.07, "luxun": 0.04,
    "dureader_demo": 0.10, "medical_qa": 0.10, "audreyt_transcripts": 0.14, "gov_work_reports": 0.02, "kdconv": 0.02,
    "lctt": 0.03, "ntrex": 0.03,
}  # fmt: skip
MAX_LINES = 40  # of a document, that are read
_MAX_CHARACTERS = 2500
_MIN_SCORE = 0.17  # well under the default, so that the head also learns which doubtful insertions are right


def opening_lines(passage: Passage) -> list[tuple[int, str]]:
    """Return the first lines of a document that are not blank, each with its number from 0."""
    lines, characters = [], 0
    for number, turn in enumerate(passage.turns[:MAX_LINES]):
        if turn.text.strip() and characters < _MAX_CHARACTERS:
            lines.append((number, turn.text))
            characters += len(turn.text)
    return lines


def numbered(recoverer: Recoverer, passage: Passage, first: int) -> tuple[list[str], list[tuple[int, int, str]]]:
    """Return a document's lines with their insertions numbered, and the line, offset and pronoun of each."""
    lines = opening_lines(passage)
    shown = []
    places: list[tuple[int, int, str]] = []
    restored_lines = recoverer.restore_pronouns([text for _, text in lines], min_score=_MIN_SCORE)
    for (number, text), restored in zip(lines, restored_lines, strict=True):
        parts, copied = [], 0
        for found in filter(str, restored.pronouns):
            pronoun = str(found)[1:-1]
            parts.append(f"{text[copied : found.offset]}⟦{first + len(places)}:{pronoun}⟧")
            places.append((number, found.offset, pronoun))
            copied = found.offset
        shown.append("".join(parts) + text[copied:])
    return shown, places


def unlabelled(folder: Path, source: str, generator: random.Random) -> Iterator[tuple[str, Passage]]:
    labelled = labelled_documents()
    documents = [
        (name, passage)
        for name, passage in read_source(folder, source)
        if not is_held_out(passage) and (source, name) not in labelled
    ]
    generator.shuffle(documents)
    return iter(documents)


def main() -> None:
    """Write the batches, and ``places.tsv``, which says where each numbered insertion stands."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the open text")
    parser.add_argument("--insertions", type=int, default=8000)
    parser.add_argument("--batches", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    options = parser.parse_args()
    recoverer, generator = load(), random.Random(options.seed)
    rows: list[str] = []
    batches: list[list[str]] = [[] for _ in range(options.batches)]
    for source, share in SOURCES.items():
        enough = len(rows) + share * options.insertions
        for name, passage in unlabelled(options.text, source, generator):
            shown, places = numbered(recoverer, passage, len(rows) + 1)
            digest = checksum(turn.text for turn in passage.turns)
            for place in places:
                rows.append("\t".join(map(str, (len(rows) + 1, source, name, digest, *place))))
            if places:
                min(batches, key=lambda batch: sum(line.count("⟦") for line in batch)).extend([*shown, "", "====", ""])
            if len(rows) >= enough:
                break
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "places.tsv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    for number, batch in enumerate(batches, 1):
        (options.output / f"batch-{number:02}.txt").write_text("\n".join(batch), encoding="utf-8")


if __name__ == "__main__":
    main()
