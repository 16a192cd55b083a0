"""Time whole processes on varied trees of about 25 words, beside nltk reading and writing the same file. Unix only."""

import argparse
import compileall
import os
import platform
import random
import re
import subprocess
import sys
import tempfile
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import eerecover
from eerecover.cli.tables import table
from eerecover.io.corpus import read_corpus
from eerecover.io.writer import write_tree
from eerecover.model.load import load_model
from eerecover.resources import data_dir
from eerecover.training.corpora import read_labelled
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, is_empty, map_nodes, overt_words

NLTK = """
import sys
from nltk import Tree
with open(sys.argv[1], encoding="utf-8") as source, open(sys.argv[2], "w", encoding="utf-8") as target:
    for line in source:
        print(Tree.fromstring(line).pformat(margin=10**9), file=target)
"""
# A child inherits its parent's peak memory, so a small fresh process starts each run and reports on it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_OPEN_CLASSES = ("NN", "NR", "VV", "VA", "JJ")
_MIN_WORDS = 15  # of the trees that are used, which gives a mean of about 25
_FIRST_HANZI = 0x4E00
_HANZI = 20_000
_RENAMED = 0.12  # the share of their words given a new form, so that the vocabulary keeps growing as a real one does


def write_trees(path: Path, count: int, gold: bool) -> float:
    """Write trees of the treebank over and over with varied words, and return their mean length."""
    rng = random.Random(0)
    corpus = read_corpus([data_dir("treebank")])
    trees = [tree for document in corpus for tree in document.gold if len(overt_words(tree)) >= _MIN_WORDS]
    rng.shuffle(trees)

    def vary(node: Node) -> Node:
        if node.word is None or is_empty(node) or node.label not in _OPEN_CLASSES or rng.random() > _RENAMED:
            return node
        rank = int(_HANZI ** rng.random())  # by Zipf's law
        return node._replace(word=node.word[0] + chr(_FIRST_HANZI + rank))

    with path.open("w", encoding="utf-8") as stream:
        for tree in islice(cycle(trees if gold else map(strip, trees)), count):
            print(write_tree(map_nodes(tree, vary)), file=stream)
    return sum(len(overt_words(tree)) for tree in trees) / len(trees)


def write_text(path: Path, labelled: list[str]) -> int:
    """Write the text of files with inline labels, and return its number of lines."""
    model = load_model()
    passages = read_labelled(labelled, model.grammar, model.lexicon).passages
    path.write_text(
        "\n\n".join("\n".join(turn.text for turn in passage.turns) for passage in passages), encoding="utf-8"
    )
    return sum(len(passage.turns) for passage in passages)


def write_long_trees(source: Path, target: Path) -> None:
    """Write the same words, with every ten trees joined under one clause."""
    trees = [tree.children[0] for document in read_corpus([source]) for tree in document.gold]
    joined = (Node("", (Node("IP", tuple(trees[start : start + 10])),)) for start in range(0, len(trees), 10))
    target.write_text("".join(f"{write_tree(tree)}\n" for tree in joined), encoding="utf-8")


def write_small_files(source: Path, folder: Path) -> None:
    """Write the same trees, in files of a hundred."""
    folder.mkdir()
    lines = source.read_bytes().splitlines(keepends=True)
    for start in range(0, len(lines), 100):
        (folder / f"{start:07}.mrg").write_bytes(b"".join(lines[start : start + 100]))


class TimedCommand(NamedTuple):
    """A process to time, with the name and size that the table shows."""

    name: str
    size: int  # in trees or lines
    arguments: list[str | Path]  # of Python
    threads: int = 1


class Timing(NamedTuple):
    """The time and the peak memory of one process."""

    seconds: float
    megabytes: float


def measure(runs: list[TimedCommand], repeats: int) -> dict[str, Timing]:
    """Print and return the fastest timing of each. They take turns, so that a slow spell falls on all alike."""
    timings: dict[str, list[Timing]] = {run.name: [] for run in runs}
    for name, _, arguments, threads in runs * repeats:
        environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
        command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
        seconds, peak = map(float, subprocess.check_output(command, env=environment).split())
        timings[name].append(Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    best = {name: min(found) for name, found in timings.items()}
    rows = [
        {"run": name, "trees or lines": size, "ms": round(1000 * best[name].seconds), "peak MB": best[name].megabytes}
        for name, size, *_ in runs
    ]
    print(table(rows), end="\n\n", flush=True)
    return best


def recovery(name: str, size: int, source: Path, *options: str) -> TimedCommand:
    """Return the command that recovers the trees of ``source`` with the model ``fast``."""
    return TimedCommand(
        name, size, ["-m", "eerecover", source, "-o", f"{source}-out", "--quiet", "--model", "fast", *options]
    )


def check_targets(folder: Path, count: int, repeats: int) -> None:
    """Time recovery on inputs of several sizes and shapes, and compare it with the targets."""
    one, some, long, large, many, most = (folder / name for name in ("one", "some", "long", "large", "many", "most"))
    for path, size in ((one, 1), (some, count), (large, 3 * count), (most, 10 * count)):
        length = write_trees(path, size, gold=False)
    write_long_trees(some, long)
    write_small_files(large, many)
    print(f"{length:.1f} words a tree", end="\n\n")
    found = measure(
        [TimedCommand("import numpy", 0, ["-c", "import numpy"]), recovery("one tree", 1, one)], 5 * repeats
    )
    runs = [
        TimedCommand("nltk, read and write", count, ["-c", NLTK, some, folder / "nltk"]),
        recovery("recovery", count, some),
    ]
    found |= measure([*runs, recovery("sentences ten times as long", count // 10, long)], repeats)
    runs = [
        recovery(f"{name}, --jobs {jobs}", 3 * count, path, "--jobs", str(jobs))
        for name, path in (("one document", large), ("many files", many))
        for jobs in (1, 2)
    ]
    found |= measure(runs, max(repeats - 1, 1))
    found |= measure([recovery("ten times the input", 10 * count, most)], 1)

    print_ratios(found)


def print_ratios(found: dict[str, Timing]) -> None:
    """Print each ratio of two timings beside its target."""

    def ratio(first: str, second: str, start_up: float = 0.0) -> float:
        return (found[first].seconds - start_up) / (found[second].seconds - start_up)

    memory = found["ten times the input"].megabytes / found["recovery"].megabytes
    per_word = ratio("sentences ten times as long", "recovery", found["one tree"].seconds)
    targets = [
        ("recovery, against nltk", ratio("recovery", "nltk, read and write"), "at most 2"),
        ("peak memory at ten times the input", memory, "at most 1.25"),
        ("one tree, against importing numpy", ratio("one tree", "import numpy"), "at most 5"),
        *(
            (f"speed-up of --jobs 2, {name}", ratio(f"{name}, --jobs 1", f"{name}, --jobs 2"), "at least 1.7")
            for name in ("one document", "many files")
        ),
        ("time a word, in sentences ten times as long", per_word, "at most 2"),
    ]
    print(table([{"ratio": name, "measured": f"{value:.2f} times", "target": aim} for name, value, aim in targets]))


def time_pronouns(folder: Path, labelled: list[str], repeats: int) -> None:
    """Time both pronoun models on the text of labelled files."""
    source = folder / "in.mrg"
    lines = write_text(source, labelled)
    command: list[str | Path] = ["-m", "eerecover", "pronouns", source, "-o", folder / "out", "--quiet"]
    measure([TimedCommand("default, one core", lines, command)], repeats)
    measure([TimedCommand("bert, two cores", lines, [*command, "--model", "bert"], threads=2)], 1)


def time_scoring(folder: Path, trees: int) -> None:
    """Time recovering and scoring a tenth of this many trees, and then all."""
    source = folder / "in.mrg"
    gold = folder / "gold.mrg"
    for count in (trees // 10, trees):
        write_trees(gold, count, gold=True)
        write_trees(source, count, gold=False)
        score = TimedCommand("score", count, ["-m", "eerecover", "score", gold, f"{source}-out", "--quiet"])
        measure([recovery("recovery", count, source), score], 1)


def time_training(folder: Path, trees: int) -> None:
    """Time training on this many trees."""
    source = folder / "in.mrg"
    write_trees(source, trees, gold=True)
    measure([TimedCommand("train", trees, ["-m", "eerecover", "train", source, "-o", folder / "out", "--quiet"])], 1)


def machine() -> str:
    """Return a description of the processor."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.is_file() else None
    return f"{model[1] if model else platform.processor()} ({platform.machine()}, {os.cpu_count()} cores)"


def main() -> None:
    """Run the timings that the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=10_000, help="recovery also runs on 3 and 10 times as many")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--train", type=int, metavar="TREES", help="time training on this many trees instead")
    parser.add_argument("--score", type=int, metavar="TREES", help="time recovering and scoring this many instead")
    parser.add_argument("--text", nargs="+", metavar="LABELLED", help="time both pronoun models on this text instead")
    options = parser.parse_args()
    compileall.compile_dir(Path(eerecover.__file__).parent, quiet=1)  # as pip does on installing
    with tempfile.TemporaryDirectory() as folder:
        if options.text:
            time_pronouns(Path(folder), options.text, options.repeats)
        elif options.score:
            time_scoring(Path(folder), options.score)
        elif options.train:
            time_training(Path(folder), options.train)
        else:
            check_targets(Path(folder), options.trees, options.repeats)
    packages = ", ".join(f"{name} {version(name)}" for name in ("eerecover", "nltk", "numpy", "networkx"))
    print(f"\n{machine()}, Python {platform.python_version()}, {packages}")


if __name__ == "__main__":
    main()
