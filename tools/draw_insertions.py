"""Draw a seeded sample of the pronouns that a model inserts into held-out open text, for a reader to judge."""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from model_building.open_documents import labelled_documents

from eerecover.cli.arguments import add_model
from eerecover.recoverer import Recoverer, load
from eerecover.text.standoff import read_source
from eerecover.text.turns import is_held_out

GENRES = {
    "drama": ("cped",),
    "encyclopedia": ("cmrc2018_train", "drcd"),
    "fiction": ("cmrc2017", "cmrc2019", "luxun"),
    "forum": ("dureader_demo", "medical_qa"),
    "speech": ("audreyt_transcripts",),
}
PER_GENRE = 60
_PER_DOCUMENT = 6  # so that no one document decides a genre's score
_MAX_LINES = 40  # of a document, that are read
_BEFORE, _AFTER = 250, 60  # characters that are shown around a pronoun


def insertions(recoverer: Recoverer, documents: list[list[str]], generator: random.Random) -> Iterator[str]:
    """Yield some insertions of each document, each alone in its context, with / for a line's end."""
    for lines in documents:
        text, start, found = " / ".join(lines), 0, []
        for restored in recoverer.restore_pronouns(lines):
            found += [(start + pronoun.offset, str(pronoun)) for pronoun in restored.pronouns if str(pronoun)]
            start += len(restored.text) + len(" / ")
        for place, pronoun in generator.sample(found, min(len(found), _PER_DOCUMENT)):
            yield f"{text[max(place - _BEFORE, 0) : place]}⟦{pronoun[1:-1]}⟧{text[place : place + _AFTER]}"


def main() -> None:
    """Print a numbered line for each insertion."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the open text")
    parser.add_argument("--seed", type=int, default=0)
    add_model(parser)
    options = parser.parse_args()
    recoverer, generator = load(options.model, encoder=options.encoder), random.Random(options.seed)
    labelled = labelled_documents()
    for genre, sources in GENRES.items():
        documents = [
            [turn.text for turn in passage.turns[:_MAX_LINES] if turn.text.strip()]
            for source in sources
            for name, passage in read_source(options.text, source)
            if is_held_out(passage) and (source, name) not in labelled
        ]
        generator.shuffle(documents)
        for number, line in enumerate(islice(insertions(recoverer, documents, generator), PER_GENRE), 1):
            print(f"{genre}-{number}\t{line}")


if __name__ == "__main__":
    main()
