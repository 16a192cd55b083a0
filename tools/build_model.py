"""Rebuild the default model from treebank/train. The same seed gives the same model."""

import argparse
from dataclasses import replace
from pathlib import Path

from eerecover.cli.console import Console
from eerecover.model import load_model, save_model
from eerecover.resources import DEFAULT_MODEL, data_dir
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.characters import simplified_characters
from eerecover.training.fit_nrm import fit_network
from eerecover.training.lexicon import extend_lexicon, learn_words, read_counts
from eerecover.training.text import read_text, text_files
from eerecover.training.train import Settings, pronoun_examples, train
from eerecover.training.vectors import cluster_words, train_vectors
from eerecover.trees.corpus import read_corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--text", type=Path, help="unlabelled text for word2vec (default: keep the present model's vectors)"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_MODEL)
    options = parser.parse_args()
    console = Console(quiet=False)
    grammar, treebank = load_grammar("chinese"), data_dir("treebank")
    lexicon = Lexicon(characters=simplified_characters())
    if options.text:
        documents = (document for path in text_files(options.text) for document in read_text(path))
        sentences = (sentence.translate(lexicon.simplification) for document in documents for sentence in document)
        vectors = train_vectors(console.progress(sentences, "word vectors", "sentences"), options.seed)
    else:
        vectors = load_model().pronouns.vectors
    corpus = read_corpus([treebank / "train"])
    lexicon = replace(lexicon, cluster=cluster_words(vectors, options.seed))
    lexicon = learn_words(extend_lexicon(lexicon, read_counts(treebank / "word-counts.tsv"), grammar), corpus, grammar)
    network = fit_network(list(pronoun_examples(corpus, grammar, lexicon)), grammar.pronouns, vectors, options.seed)
    model = train(corpus, grammar, lexicon, network.export(), Settings(seed=options.seed), console.progress)
    about = {"data": "the eerecover treebank's train part (model-written, model-labelled)", "licence": "CC BY-SA 4.0"}
    save_model(replace(model, about=model.about | about), options.output)
    console.say(f"wrote {options.output} ({options.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
