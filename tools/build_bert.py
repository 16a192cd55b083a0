"""Rebuild the pronoun adapters and head of the model bert. It uses a GPU if there is one.

Run it again after any interruption: it goes on from what the work folder holds.
"""

import argparse
import logging
import random
from pathlib import Path

import msgspec
import numpy as np
import torch
from model_building.fit_bert import fit_pronouns, untrained_weights
from model_building.training_data import read_training_documents, read_training_passages

from eerecover._version import __version__
from eerecover.encoder.bert import ENCODER
from eerecover.model.archive import write_archive
from eerecover.model.load import load_model
from eerecover.pronouns.bert.encoder import WordBert
from eerecover.resources import BERT_MODEL
from eerecover.training.pronoun_data import from_text

REHEARSED_SHARE = 0.1


def main() -> None:
    """Train the weights, and write them as an archive."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the text that the stand-off labels point into")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the checkpoint")
    parser.add_argument("--start", type=Path, help="an earlier output, to train further")
    parser.add_argument("--new", type=Path, nargs="+", help="learn these files of labels, and a share of the rest")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=BERT_MODEL)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("eerecover").setLevel(logging.INFO)  # the loss at each checkpoint
    options.work.mkdir(parents=True, exist_ok=True)
    model, encoder = load_model("fast"), WordBert(ENCODER)
    torch.manual_seed(options.seed)
    first = untrained_weights(encoder, model.grammar.pronouns)
    if options.start:
        with np.load(options.start) as stored:
            first = {name: torch.tensor(stored[name]).to(tensor) for name, tensor in first.items()}
    documents = read_training_documents(options.text, model.grammar, model.lexicon, parses=False)
    if options.new:
        documents = random.Random(options.seed).sample(documents, round(REHEARSED_SHARE * len(documents)))
        passages = read_training_passages(options.text, model.grammar, model.lexicon, options.new)
        documents += [from_text(passage, model.grammar, model.lexicon) for passage in passages]
    checkpoint = options.work / f"pronoun-adapters-{options.seed}.pt"
    weights = fit_pronouns(encoder, first, documents, model.grammar, options.epochs, checkpoint, options.seed)
    header = {"release": __version__, "encoder": ENCODER, "seed": options.seed}
    arrays = {name: array.astype(np.float16) for name, array in weights.items()}
    write_archive(options.output, msgspec.json.encode(header), arrays)


if __name__ == "__main__":
    main()
