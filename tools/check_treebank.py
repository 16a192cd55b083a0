"""Measure the treebanks against their second labellings, and CoreNLP's two parsers against them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from agreement import measure_agreement

from eerecover.cli.tables import table
from eerecover.io.corpus import PARSERS, GoldDocument
from eerecover.resources import data_dir
from eerecover.training.corpora import read_gold
from eerecover.trees.empties import strip


def print_agreement(name: str, first: Sequence[GoldDocument], second: Sequence[GoldDocument]) -> None:
    """Print how far two labellings of the same documents agree."""
    pairs = [pair for one, other in zip(first, second, strict=True) for pair in zip(one.gold, other.gold, strict=True)]
    print(f"\n{name}: agreement on {len(pairs)} trees")
    print(table([{"item": item, **counts.as_dict()} for item, counts in measure_agreement(pairs).items()]))


def print_parser_scores(name: str, corpus: Sequence[GoldDocument]) -> None:
    """Print how far each parser's trees agree with the gold ones."""
    for parser in PARSERS:
        pairs = [
            (strip(gold, collapse=True), parsed)
            for document in corpus
            for gold, parsed in zip(document.gold, document.parses(parser), strict=True)
        ]
        scores = measure_agreement(pairs)
        print(f"{name}, {parser}, {len(pairs)} trees: tags {scores['tags'].f:.1f}, brackets {scores['brackets'].f:.1f}")


def main() -> None:
    """Print the measures of the written treebank and, given its text, of the real one."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, help="the text that the real treebank points into")
    text, treebank = parser.parse_args().text, data_dir("treebank")
    written = {document.name: document for document in read_gold([treebank])}
    second = read_gold([treebank / "second"])
    print_agreement("written", [written[document.name] for document in second], second)
    print_parser_scores("written", list(written.values()))
    if text:
        real = treebank / "real"
        print_agreement("real", read_gold([real / "first"], text=text), read_gold([real / "second"], text=text))
        print_parser_scores("real", read_gold([real / part for part in ("train", "dev", "test")], text=text))


if __name__ == "__main__":
    main()
