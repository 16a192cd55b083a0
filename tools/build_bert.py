"""Rebuild the pronoun adapters and heads of the model bert. It uses a GPU if it can."""

import argparse
from pathlib import Path

import msgspec
import numpy as np
from model_building.fit_bert import fit_positions, fit_pronouns, read_gaps
from model_building.training_data import read_training_documents

from eerecover._version import __version__
from eerecover.cli.console import Console
from eerecover.encoder.bert import ENCODER
from eerecover.model.archive import write_archive
from eerecover.model.load import load_model
from eerecover.pronouns.bert.encoder import WordBert
from eerecover.resources import BERT_MODEL


def main() -> None:
    """Train the weights, and write them as an archive."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the text that the stand-off labels point into")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=BERT_MODEL)
    options = parser.parse_args()
    model = load_model("fast")
    encoder = WordBert(ENCODER)
    progress = Console(quiet=False).progress
    classes = model.require_pronouns().network.classes
    documents = read_training_documents(options.text, model.grammar, model.lexicon, parses=False)
    weights = fit_positions(encoder, documents, options.seed, progress)
    weights |= fit_pronouns(encoder, read_gaps(encoder, documents, progress), classes, options.seed, progress)
    header = {"release": __version__, "encoder": ENCODER, "seed": options.seed}
    arrays = {name: array.astype(np.float16) for name, array in weights.items()}
    write_archive(options.output, msgspec.json.encode(header), arrays)


if __name__ == "__main__":
    main()
