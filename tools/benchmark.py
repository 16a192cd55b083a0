"""Time whole processes on varied trees of about 25 words, beside nltk reading and writing the same file. Unix only."""

import argparse
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path

from eerecover.cli.tables import table
from eerecover.model import load_model
from eerecover.resources import data_dir
from eerecover.training.corpora import read_labelled
from eerecover.trees.corpus import read_corpus
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, is_empty, map_nodes, overt_words
from eerecover.trees.writer import write_tree

NLTK = """
import sys
from nltk import Tree
with open(sys.argv[1], encoding="utf-8") as source, open(sys.argv[2], "w", encoding="utf-8") as target:
    for line in source:
        print(Tree.fromstring(line).pformat(margin=10**9), file=target)
"""
# A child inherits its parent's peak memory, so a small fresh process starts each run and reports on it.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_OPEN_CLASSES = ("NN", "NR", "VV", "VA", "JJ")
_RENAMED = 0.12  # the share of their words given a new form, so that the vocabulary keeps growing as a real one does


def write_trees(path: Path, count: int, gold: bool) -> float:
    """Write trees of the treebank over and over with varied words, and return their mean length."""
    chance = random.Random(0)
    corpus = read_corpus([data_dir("treebank")])
    trees = [tree for document in corpus for tree in document.gold if len(overt_words(tree)) >= 15]
    chance.shuffle(trees)

    def vary(node: Node) -> Node:
        if node.word is None or is_empty(node) or node.label not in _OPEN_CLASSES or chance.random() > _RENAMED:
            return node
        return node._replace(word=node.word[0] + chr(0x4E00 + int(20_000 ** chance.random())))

    with path.open("w", encoding="utf-8") as stream:
        for tree in islice(cycle(trees if gold else map(strip, trees)), count):
            print(write_tree(map_nodes(tree, vary)), file=stream)
    return sum(len(overt_words(tree)) for tree in trees) / len(trees)


def write_text(path: Path, labelled: list[str]) -> int:
    """Write the text of files with inline labels, and return its number of lines."""
    model = load_model()
    passages = read_labelled(labelled, model.grammar, model.lexicon).passages
    path.write_text("\n\n".join("\n".join(turn.text for turn in p.turns) for p in passages), encoding="utf-8")
    return sum(len(passage.turns) for passage in passages)


def measure(name: str, size: int, arguments: list[str | Path], repeats: int, threads: int = 1) -> dict[str, object]:
    """The fastest of some runs of Python."""
    environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-c", MEASURE, sys.executable, *arguments], env=environment)
        runs.append((time.perf_counter() - start, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)))
    seconds, memory = min(runs)
    return {"run": name, "trees or lines": size, "seconds": seconds, "a second": size / seconds, "peak MB": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=10_000, help="recovery also runs on ten times as many")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--train", type=int, metavar="TREES", help="time training on this many trees instead")
    parser.add_argument("--score", type=int, metavar="TREES", help="time recovering and scoring this many instead")
    parser.add_argument("--text", nargs="+", metavar="LABELLED", help="time both pronoun models on this text instead")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.mrg"), Path(folder, "out")
        command: list[str | Path] = [source, "-o", target, "--quiet"]
        length = 0.0
        if options.text:
            lines, command = write_text(source, options.text), ["-m", "eerecover", "pronouns", *command]
            rows.append(measure("default, one core", lines, command, options.repeats))
            rows.append(measure("bert, two cores", lines, [*command, "--model", "bert"], 1, threads=2))
        elif options.score:
            gold = Path(folder, "gold.mrg")
            for count in (options.score // 10, options.score):
                length = write_trees(gold, count, gold=True)
                write_trees(source, count, gold=False)
                rows.append(measure("eerecover", count, ["-m", "eerecover", *command], 1))
                rows.append(measure("eerecover score", count, ["-m", "eerecover", "score", gold, target, "--quiet"], 1))
        elif options.train:
            length = write_trees(source, options.train, gold=True)
            rows.append(measure("eerecover train", options.train, ["-m", "eerecover", "train", *command], 1))
        else:
            for count, repeats in ((1, options.repeats), (options.trees, options.repeats), (10 * options.trees, 1)):
                length = write_trees(source, count, gold=False)
                rows.append(measure("nltk, read and write", count, ["-c", NLTK, source, target], repeats))
                rows.append(measure("eerecover", count, ["-m", "eerecover", *command], repeats))
    print(table(rows))
    packages = ", ".join(f"{name} {version(name)}" for name in ("eerecover", "nltk", "numpy", "networkx"))
    words = f"{length:.1f} words a tree; " if length else ""
    print(f"\n{words}{platform.machine()}, Python {platform.python_version()}, {packages}")


if __name__ == "__main__":
    main()
