"""Rebuild the default model from the treebank's train part and the labelled text. One seed gives one model."""

import argparse
from dataclasses import replace
from pathlib import Path

import msgspec
from model_building.characters import simplified_characters
from model_building.pretraining import pretrain, read_sources, tune_with_rehearsal
from model_building.training_data import read_training_documents
from model_building.vectors import cluster_words, train_vectors
from model_building.word_counts import read_counts

from eerecover.cli.console import Console
from eerecover.io.corpus import read_corpus
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.pronouns.vectors import WordVectors
from eerecover.resources import DEFAULT_MODEL, data_dir
from eerecover.syntax.grammar import Grammar, load_grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.fit_resolver import fit_resolver
from eerecover.training.lexicon import extend_lexicon, learn_words
from eerecover.training.train import Progress, Settings, train

ABOUT = {
    "data": "the eerecover treebank's train part and pronoun labels (model-labelled), and open text",
    "pronouns": "default",
    "licence": "CC BY-SA 4.0",
}


def train_network(text: Path, grammar: Grammar, lexicon: Lexicon, seed: int, progress: Progress) -> PronounNetwork:
    sources = read_sources(text, grammar, lexicon)
    vectors = train_vectors([line.words for source in sources for lesson in source for line in lesson.lines], seed)
    network = pretrain(sources, vectors, grammar, seed, progress)
    labelled = read_training_documents(text, grammar, full_lexicon(lexicon, vectors, grammar, seed))
    return tune_with_rehearsal(network, labelled, sources, grammar, seed, progress)


def full_lexicon(spelling: Lexicon, vectors: WordVectors, grammar: Grammar, seed: int) -> Lexicon:
    treebank, lexicon = data_dir("treebank"), msgspec.structs.replace(spelling, cluster=cluster_words(vectors, seed))
    lexicon = extend_lexicon(lexicon, read_counts(treebank / "word-counts.tsv"), grammar)
    return learn_words(lexicon, read_corpus([treebank / "train"]), grammar)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--text", type=Path, help="the open text (default: keep the present vectors and pronoun network)"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_MODEL)
    options = parser.parse_args()
    console, seed = Console(quiet=False), options.seed
    grammar, spelling = load_grammar("chinese"), Lexicon(characters=simplified_characters())
    if options.text:
        network = train_network(options.text, grammar, spelling, seed, console.progress)
    else:
        network = load_model().require_pronouns().network
    corpus, vectors = read_corpus([data_dir("treebank") / "train"]), network.vocabulary.vectors
    lexicon = full_lexicon(spelling, vectors, grammar, seed)
    resolver = fit_resolver(corpus, grammar, lexicon, vectors, seed, progress=console.progress)
    base = replace(
        load_model(), grammar=grammar, lexicon=lexicon, pronouns=PronounStage(network), resolver=ResolverStage(resolver)
    )
    model = train(corpus, base, Settings(seed=seed), console.progress)
    save_model(replace(model, about=model.about | ABOUT), options.output)
    console.say(f"wrote {options.output} ({options.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
