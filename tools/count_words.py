"""Remake treebank/word-counts.tsv from the parses that ``corenlp.py text`` writes."""

import argparse

from model_building.characters import simplified_characters
from model_building.word_counts import write_counts
from tqdm import tqdm

from eerecover.io.files import find_files
from eerecover.resources import data_dir
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.training.lexicon import count_words
from eerecover.trees.empties import separate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parses", nargs="+")
    files = find_files(parser.parse_args().parses)
    grammar, lexicon = load_grammar("chinese"), Lexicon(characters=simplified_characters())
    trees = (separate(record.tree)[0] for file in files for record in file.records() if record.tree)
    counts = count_words(Sentence(tree, grammar, lexicon) for tree in tqdm(trees, unit=" trees", disable=None) if tree)
    write_counts(counts, data_dir("treebank") / "word-counts.tsv")


if __name__ == "__main__":
    main()
