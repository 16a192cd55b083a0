"""Measure the treebank against its second labelling and, given parses of real text, against those."""

import argparse
from itertools import islice
from pathlib import Path

from agreement import measure_agreement

from eerecover.cli.tables import table
from eerecover.experiments.statistics import profile
from eerecover.io.corpus import read_corpus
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parses", type=Path, help="the folder that 'corenlp.py text' wrote")
    options = parser.parse_args()
    corpus = {document.name: document for document in read_corpus([data_dir("treebank")])}
    second = read_corpus([data_dir("treebank") / "second"])
    pairs = [pair for document in second for pair in zip(corpus[document.name].gold, document.gold, strict=True)]
    print(f"agreement on {len(pairs)} trees")
    print(table([{"item": item, **counts.as_dict()} for item, counts in measure_agreement(pairs).items()]))
    parses = [(strip(g, collapse=True), p) for d in corpus.values() for g, p in zip(d.gold, d.parsed, strict=True)]
    parser_scores = measure_agreement(parses)
    print(
        f"\nthe parser on {len(parses)} trees:",
        *(f"{item} F {parser_scores[item].f:.1f}" for item in ("tags", "brackets")),
    )
    if options.parses:
        model, rows = load_model(), []
        for genre, sources in SOURCES.items():
            ours = [tree for name, document in corpus.items() if name.startswith(genre) for tree in document.parsed]
            files = (read_corpus([options.parses / f"{source}.mrg"]) for source in sources)
            real = [tree for documents in files for tree in islice(documents[0].gold, 0, None, 3)]
            for name, trees in (("ours", ours), ("real", real)):
                figures = profile(trees, model)
                rows.append({"genre": genre, "text": name, **{key: figures[key] for key in _SHOWN}})
        print(f"\n{table(rows)}")


if __name__ == "__main__":
    main()
