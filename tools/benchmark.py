"""Time eerecover's commands as whole processes, beside nltk and CoreNLP, and compare them with the targets."""

import argparse
import compileall
import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from benchmarking import inputs
from benchmarking.timing import Run, Timings, measure, runtime_seconds

import eerecover
from eerecover.cli.tables import table
from eerecover.trees.empties import strip
from eerecover.trees.node import overt_words

NLTK = """
import sys
from nltk import Tree
with open(sys.argv[1], encoding="utf-8") as source, open(sys.argv[2], "w", encoding="utf-8") as target:
    for line in source:
        print(Tree.fromstring(line).pformat(margin=10**9), file=target)
"""
CORENLP = (  # as in docs/getting-started.md
    "edu.stanford.nlp.pipeline.StanfordCoreNLP -props chinese -annotators tokenize,pos,parse "
    "-ssplit.newlineIsSentenceBreak always -outputFormat text"
)
EERECOVER = (sys.executable, "-m", "eerecover")
JOBS = {  # each with the suffix of its input
    "recover, fast": (["recover", "--model", "fast"], ".mrg"),
    "recover, default": (["recover"], ".mrg"),
    "parse": (["parse", "--lines"], ".txt"),
    "pronouns": (["pronouns"], ".txt"),
}
# The inputs. The third has ten times as much as the second, and the last has the second's words in long sentences.
ONE, TENTH, ALL, LONG = "one", "tenth", "all", "long"
TWO_JOBS = "all, --jobs 2"
Ratio = tuple[str, float, str]  # its name, its value and its target


def write_inputs(folder: Path, text: Path | None, count: int) -> None:
    """Write each input as text and as trees."""
    sentences = inputs.draw_sentences(text, count)
    trees = inputs.parse_plainly(sentences)
    for name, size in ((ONE, 1), (TENTH, count // 10), (ALL, count)):
        inputs.write_lines(folder / f"{name}.txt", sentences[:size])
        inputs.write_lines(folder / f"{name}.mrg", trees[:size])
    inputs.write_lines(folder / f"{LONG}.txt", inputs.long_sentences(sentences[: count // 10]))
    inputs.write_lines(folder / f"{LONG}.mrg", inputs.long_trees(trees[: count // 10]))
    characters, words = sum(map(len, sentences)) / count, sum(len(overt_words(tree)) for tree in trees) / count
    print(f"{count:,} sentences of {characters:.1f} characters and {words:.1f} words", end="\n\n", flush=True)


def arguments_of(job: str, name: str, folder: Path) -> list[str | Path]:
    """Return the arguments of eerecover for a job on the input of this name."""
    words, suffix = JOBS[job]
    return [*words, folder / f"{name}{suffix}", "-o", folder / "out", "--quiet"]


def runs_on(name: str, folder: Path, jars: Path | None) -> Iterator[Run]:
    """Yield the runs on one input: ours, and those that they are compared with."""
    for job in JOBS:
        yield Run(job, name, [*EERECOVER, *arguments_of(job, name, folder)])
        if name == ALL:
            yield Run(job, TWO_JOBS, [*EERECOVER, *arguments_of(job, name, folder), "--jobs", "2"], cores=2)
    if name == ONE:
        yield Run("import numpy", name, [sys.executable, "-c", "import numpy"])
    if name in (TENTH, ALL):
        yield Run("nltk", name, [sys.executable, "-c", NLTK, folder / f"{name}.mrg", folder / "out"])
    if name in (TENTH, ALL) and jars:
        files: list[str | Path] = ["-file", folder / f"{name}.txt", "-outputDirectory", folder]
        yield Run("CoreNLP", name, ["java", "-Xmx6g", "-cp", jars / "*", *CORENLP.split(), *files])


def ratios(found: Timings) -> Iterator[Ratio]:
    """Yield the ratios of whole processes. The steady state is what the last nine tenths of the input add."""

    def seconds(job: str, name: str, less: str | None = None) -> float:
        return found[job, name].seconds - (found[job, less].seconds if less else 0.0)

    if ("CoreNLP", ALL) in found:
        yield "CoreNLP against parse, a tenth", seconds("CoreNLP", TENTH) / seconds("parse", TENTH), "at least 8"
        steady = seconds("CoreNLP", ALL, TENTH) / seconds("parse", ALL, TENTH)
        yield "CoreNLP against parse, steady", steady, "at least 4"
        memory = found["CoreNLP", TENTH].megabytes / found["parse", TENTH].megabytes
        yield "CoreNLP against parse, peak memory", memory, "at least 10"
    for job, most, most_cold in (("recover, fast", 2, 5), ("recover, default", 12, 8)):
        yield f"{job}, against nltk", seconds(job, ALL) / seconds("nltk", ALL), f"at most {most}"
        yield f"{job}, against nltk, steady", seconds(job, ALL, TENTH) / seconds("nltk", ALL, TENTH), ""
        cold_start = seconds(job, ONE) / seconds("import numpy", ONE)
        yield f"{job}: one tree, against importing numpy", cold_start, f"at most {most_cold}"
    for job in JOBS:
        yield f"{job}: speed-up of --jobs 2", seconds(job, ALL) / seconds(job, TWO_JOBS), "at least 1.7"
        memory = found[job, ALL].megabytes / found[job, TENTH].megabytes
        yield f"{job}: peak memory at ten times the input", memory, "at most 1.25"
        per_word = seconds(job, LONG, ONE) / seconds(job, TENTH, ONE)
        yield f"{job}: time in sentences ten times as long", per_word, "at most 2"


def runtime_ratios(folder: Path) -> Iterator[Ratio]:
    """Yield what is known from timing the encoder's runtime inside a run."""
    inside, whole = runtime_seconds(arguments_of("recover, default", ALL, folder))
    yield "recover, default: share of time outside the runtime", 1 - inside / whole, "at most 0.33"
    inside, whole = runtime_seconds(arguments_of("pronouns", ALL, folder))
    characters = len((folder / f"{ALL}.txt").read_text("utf-8").replace("\n", ""))
    target = min(8000, characters / inside / 2)  # or half the runtime's own rate
    yield "pronouns: characters a second", characters / whole, f"at least {target:.0f}"


def check_targets(folder: Path, jars: Path | None, repeats: int) -> None:
    """Time each job on each input, and print each ratio beside its target."""
    found = measure(list(runs_on(ONE, folder, jars)), 5 * repeats)
    found |= measure([run for name in (TENTH, LONG, ALL) for run in runs_on(name, folder, jars)], repeats)
    rows = [*ratios(found), *runtime_ratios(folder)]
    print(table([{"ratio": name, "measured": f"{value:.2f}", "target": target} for name, value, target in rows]))


def time_scoring_and_training(folder: Path, count: int) -> None:
    """Time scoring a tenth of this many gold trees and all of them, and training on all."""
    trees = inputs.varied_gold_trees(count)
    for name, size in ((TENTH, count // 10), (ALL, count)):
        gold = inputs.write_lines(folder / "gold.mrg", trees[:size])
        inputs.write_lines(folder / f"{name}.mrg", [strip(tree) for tree in trees[:size]])
        recovery = Run("recover, fast", name, [*EERECOVER, *arguments_of("recover, fast", name, folder)])
        measure([recovery, Run("score", name, [*EERECOVER, "score", gold, folder / "out", "--quiet"])], 1)
    training: list[str | Path] = ["train", gold, "--base", "none", "-o", folder / "model.npz", "--quiet"]
    measure([Run("train --base none", ALL, [*EERECOVER, *training])], 1)


def machine() -> str:
    """Return a description of the processor."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.processor()} ({platform.machine()}, {os.cpu_count()} cores)"


def main() -> None:
    """Run the timings that the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, help="the open text (default: the written treebank's sentences)")
    parser.add_argument("--jars", type=Path, help="the folder of CoreNLP's jars, to compare parse with it")
    parser.add_argument("--sentences", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--gold", type=int, metavar="TREES", help="time score and train on this many trees instead")
    options = parser.parse_args()
    compileall.compile_dir(Path(eerecover.__file__).parent, quiet=1)  # as pip does on installing
    with tempfile.TemporaryDirectory() as name:
        if options.gold:
            time_scoring_and_training(Path(name), options.gold)
        else:
            write_inputs(Path(name), options.text, options.sentences)
            check_targets(Path(name), options.jars, options.repeats)
    packages = ", ".join(f"{name} {version(name)}" for name in ("eerecover", "nltk", "numpy", "onnxruntime"))
    print(f"\n{machine()}, Python {platform.python_version()}, {packages}")


if __name__ == "__main__":
    main()
