"""Measure the treebank against its second labelling and, given parses of real text, against those."""

import argparse
from pathlib import Path

from agreement import measure_agreement

from eerecover.cli.tables import table
from eerecover.experiments.statistics import profile
from eerecover.io.corpus import GoldDocument, read_corpus
from eerecover.model.load import load_model
from eerecover.resources import data_dir
from eerecover.trees.empties import strip

# The sources of ``corenlp.py text`` that are nearest to each genre.
SOURCES = {
    "dialogue": ("cped", "crosswoz", "kdconv"),
    "encyclopedia": ("cmrc2018_train", "drcd"),
    "fiction": ("cmrc2017", "luxun"),
    "forum": ("dureader_demo", "medical_qa"),
    "news": ("ntrex",),
    "report": ("gov_work_reports",),
}
_SHOWN = ("trees", "words a tree", "commas a tree", "% IPs with no overt subject")


def print_agreement(corpus: dict[str, GoldDocument]) -> None:
    """Print how far the second labelling agrees with the first."""
    second = read_corpus([data_dir("treebank") / "second"])
    pairs = [pair for document in second for pair in zip(corpus[document.name].gold, document.gold, strict=True)]
    print(f"agreement on {len(pairs)} trees")
    print(table([{"item": item, **counts.as_dict()} for item, counts in measure_agreement(pairs).items()]))


def print_parser_scores(corpus: dict[str, GoldDocument]) -> None:
    """Print how far the parser's trees agree with the gold ones, in the documents that have been parsed."""
    pairs = [
        (strip(gold, collapse=True), parsed)
        for document in corpus.values()
        if document.parsed
        for gold, parsed in zip(document.gold, document.parsed, strict=True)
    ]
    scores = measure_agreement(pairs)
    print(f"\nthe parser on {len(pairs)} trees: tags F {scores['tags'].f:.1f} brackets F {scores['brackets'].f:.1f}")


def print_profiles(corpus: dict[str, GoldDocument], parses: Path) -> None:
    """Print figures for each genre of the treebank, beside those for every third tree of real text."""
    model = load_model()
    rows = []
    for genre, sources in SOURCES.items():
        ours = [tree for name, document in corpus.items() if name.startswith(genre) for tree in document.parsed]
        real = [tree for source in sources for tree in read_corpus([parses / f"{source}.mrg"])[0].gold[::3]]
        for name, trees in (("ours", ours), ("real", real)):
            figures = profile(trees, model)
            rows.append({"genre": genre, "text": name, **{key: figures[key] for key in _SHOWN}})
    print(f"\n{table(rows)}")


def main() -> None:
    """Print the measures that the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parses", type=Path, help="the folder that 'corenlp.py text' wrote")
    options = parser.parse_args()
    corpus = {document.name: document for document in read_corpus([data_dir("treebank")])}
    print_agreement(corpus)
    print_parser_scores(corpus)
    if options.parses:
        print_profiles(corpus, options.parses)


if __name__ == "__main__":
    main()
