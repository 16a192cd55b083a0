"""Fetch Stanford CoreNLP's Chinese parser and run it. Needs a JDK and Maven, and downloads 1.6 GB once.

CoreNLP is GPL, so it stays a separate process that only maintainers run.
"""

import argparse
import re
import subprocess
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from eerecover.training.text import read_text, text_files
from eerecover.trees.corpus import PARSED_SUFFIX
from eerecover.trees.files import find_files
from eerecover.trees.node import overt_words

VERSION = "4.5.10"
SENTENCES_PER_SOURCE = 10_000
# Plain prose of ordinary length: code, addresses and tables would only add noise to the counts.
_PROSE = re.compile(r"[\u4e00-\u9fff，。！？；：、“”《》（）0-9.%]{4,120}")


def fetch(folder: Path) -> None:
    for classifier in ("", "models-chinese"):
        if not (folder / f"{'-'.join(filter(None, ('stanford-corenlp', VERSION, classifier)))}.jar").exists():
            artifact = f"edu.stanford.nlp:stanford-corenlp:{VERSION}:jar:{classifier}".rstrip(":")
            copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder.resolve()}"]
            subprocess.run(["mvn", "--quiet", *copy], check=True)


def parse(lines: Iterable[str], jars: Path, segment: bool) -> list[str]:
    """One tree for each line, from the shift-reduce parser and the distsim tagger."""
    command = ["java", "-Xmx6g", "-cp", str(jars / "*"), str(Path(__file__).with_name("Parse.java"))]
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(
        command + ["segment"] * segment, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return [f"{tree}\n" for tree in done.stdout.split("\n")[:-1]]


def parse_treebank(names: list[str], jars: Path) -> None:
    """Parse the gold words of each file, into a file beside it."""
    files = {
        file.path: [tree for document in file.documents() for tree in document]
        for file in find_files(names)
        if file.path
    }
    parses = iter(parse((" ".join(overt_words(tree)) for trees in files.values() for tree in trees), jars, False))
    for path, trees in files.items():
        path.with_suffix(PARSED_SUFFIX).write_text("".join(islice(parses, len(trees))), encoding="utf-8")


def parse_text(folder: Path, output: Path, jars: Path) -> None:
    """Segment and parse the first sentences of each source."""
    sample: list[str] = []
    for path in text_files(folder):
        prose = (sentence for document in read_text(path) for sentence in document if _PROSE.fullmatch(sentence))
        sample += islice(prose, SENTENCES_PER_SOURCE)
    output.write_text("".join(parse(sample, jars, True)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--jars", type=Path, default=Path.home() / ".cache" / "eerecover" / "corenlp", help="where the parser is kept"
    )
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("treebank", help=parse_treebank.__doc__).add_argument("trees", nargs="+")
    text = jobs.add_parser("text", help=parse_text.__doc__)
    text.add_argument("folder", type=Path)
    text.add_argument("output", type=Path)
    options = parser.parse_args()
    fetch(options.jars)
    if options.job == "treebank":
        parse_treebank(options.trees, options.jars)
    else:
        parse_text(options.folder, options.output, options.jars)


if __name__ == "__main__":
    main()
