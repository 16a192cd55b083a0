"""Rebuild the model fast from the treebanks' train parts and the labelled text. Its seeds decide the result."""

import argparse
from dataclasses import replace
from pathlib import Path

import msgspec
from model_building.characters import simplified_characters
from model_building.pretraining import pretrain, read_sources, tune_with_rehearsal
from model_building.training_data import read_training_documents, read_training_trees, running_text
from model_building.vectors import cluster_words, train_vectors
from model_building.word_counts import read_counts

from eerecover.cli.console import Console
from eerecover.io.corpus import GoldDocument
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import FAST_MODEL, data_dir
from eerecover.syntax.grammar import Grammar, load_grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.fit_resolver import fit_resolver
from eerecover.training.lexicon import extend_lexicon, learn_words
from eerecover.training.progress import Progress
from eerecover.training.train import Settings, train

ABOUT = {
    "data": "the train parts of the eerecover treebanks, and their pronoun labels (model-labelled), and open text",
    "pronouns": "default",
    "licence": "CC BY-SA 4.0",
}


def train_network(
    text: Path, corpus: list[GoldDocument], grammar: Grammar, spelling: Lexicon, seed: int, progress: Progress
) -> PronounNetwork:
    """Return pronoun networks that are pre-trained on the open text, with new vectors, and tuned on the labels."""
    sources = read_sources(text, grammar, spelling)
    vectors = train_vectors([line.words for source in sources for document in source for line in document.lines], seed)
    network = pretrain(sources, vectors, grammar, seed, progress)
    labelled = read_training_documents(text, grammar, full_lexicon(spelling, vectors, corpus, grammar, seed))
    return tune_with_rehearsal(network, labelled, sources, grammar, seed, progress)


def full_lexicon(
    spelling: Lexicon, vectors: WordVectors, corpus: list[GoldDocument], grammar: Grammar, seed: int
) -> Lexicon:
    """Return the table of characters with the words' clusters, and their habits in open text and in the corpus."""
    lexicon = msgspec.structs.replace(spelling, cluster=cluster_words(vectors, seed))
    lexicon = extend_lexicon(lexicon, read_counts(data_dir("treebank") / "word-counts.tsv"), grammar)
    return learn_words(lexicon, corpus, grammar)


def main() -> None:
    """Train every stage, and write the model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the open text, which the stand-off labels point into")
    parser.add_argument("--keep-pronouns", action="store_true", help="keep the present vectors and pronoun networks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resolver-seed", type=int, default=2, help="default: the best of 0, 1 and 2 on the dev parts")
    parser.add_argument("-o", "--output", type=Path, default=FAST_MODEL)
    options = parser.parse_args()
    console, seed = Console(quiet=False), options.seed
    grammar, spelling = load_grammar("chinese"), Lexicon(characters=simplified_characters())
    corpus, present = read_training_trees(options.text), load_model("fast")
    if options.keep_pronouns:
        network = present.require_pronouns().network
    else:
        network = train_network(options.text, corpus, grammar, spelling, seed, console.progress)
    vectors = network.vocabulary.vectors
    lexicon = full_lexicon(spelling, vectors, corpus, grammar, seed)
    resolver = fit_resolver(
        running_text(corpus), grammar, lexicon, vectors, options.resolver_seed, progress=console.progress
    )
    base = replace(
        present, grammar=grammar, lexicon=lexicon, pronouns=PronounStage(network), resolver=ResolverStage(resolver)
    )
    model = train(corpus, base, Settings(seed=seed), console.progress)
    save_model(replace(model, about=model.about | ABOUT), options.output)
    console.say(f"wrote {options.output} ({options.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
