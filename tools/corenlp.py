"""Fetch Stanford CoreNLP's Chinese parser and run it. Needs a JDK and Maven, and downloads 1.6 GB once.

CoreNLP is GPL, so it stays a separate process that only maintainers run.
"""

import argparse
import re
import subprocess
from itertools import islice
from pathlib import Path

from eerecover.io.corpus import PARSED_SUFFIX
from eerecover.io.files import find_files
from eerecover.text.standoff import read_source, source_names
from eerecover.trees.node import overt_words

VERSION = "4.5.10"
SENTENCES_PER_SOURCE = 10_000
BEAM_SUFFIX = ".beam"
_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?]*[”’」]*")
# Plain prose of ordinary length: code, addresses and tables would only add noise to the counts.
_PROSE = re.compile(r"[\u4e00-\u9fff，。！？；：、“”《》（）0-9.%]{4,120}")


def fetch(folder: Path) -> None:
    for classifier in ("", "models-chinese"):
        if not (folder / f"{'-'.join(filter(None, ('stanford-corenlp', VERSION, classifier)))}.jar").exists():
            artifact = f"edu.stanford.nlp:stanford-corenlp:{VERSION}:jar:{classifier}".rstrip(":")
            copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder.resolve()}"]
            subprocess.run(["mvn", "--quiet", *copy], check=True)


def parse_into(samples: dict[Path, list[str]], jars: Path, segment: bool, beam: bool = False) -> None:
    """Write to each file a tree for each of its lines, from a shift-reduce parser and the distsim tagger."""
    command = ["java", "-Xmx6g", "-cp", str(jars / "*"), str(Path(__file__).with_name("Parse.java"))]
    if segment:
        command.append("segment")
    if beam:
        command.append("beam")
    text = "".join(f"{line}\n" for lines in samples.values() for line in lines)
    trees = iter(subprocess.check_output(command, input=text, encoding="utf-8").split("\n"))
    for path, lines in samples.items():
        path.write_text("".join(f"{tree}\n" for tree in islice(trees, len(lines))), encoding="utf-8")


def parse_treebank(names: list[str], jars: Path, beam: bool) -> None:
    """Parse the gold words of each file, into a .parsed or .beam file beside it."""
    suffix = BEAM_SUFFIX if beam else PARSED_SUFFIX
    samples = {
        file.path.with_suffix(suffix): [
            " ".join(overt_words(record.tree)) for record in file.records() if record.tree is not None
        ]
        for file in find_files(names)
        if file.path
    }
    parse_into(samples, jars, segment=False, beam=beam)


def parse_text(folder: Path, output: Path, jars: Path, beam: bool) -> None:
    """Segment and parse the first sentences of each source, into a file of its name in the output folder."""
    samples = {}
    for source in source_names(folder):
        turns = (turn for _, passage in read_source(folder, source) for turn in passage.turns)
        sentences = (sentence.strip() for turn in turns for sentence in _SENTENCE.findall(turn.text))
        samples[output / f"{source}.mrg"] = list(islice(filter(_PROSE.fullmatch, sentences), SENTENCES_PER_SOURCE))
    output.mkdir(parents=True, exist_ok=True)
    parse_into(samples, jars, segment=True, beam=beam)


def add_jars(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jars", type=Path, default=Path.home() / ".cache" / "eerecover" / "corenlp", help="where the parser is kept"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_jars(parser)
    parser.add_argument("--beam", action="store_true", help="use the beam parser, which is slower and better")
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("treebank", help=parse_treebank.__doc__).add_argument("trees", nargs="+")
    text = jobs.add_parser("text", help=parse_text.__doc__)
    text.add_argument("folder", type=Path)
    text.add_argument("output", type=Path)
    options = parser.parse_args()
    fetch(options.jars)
    if options.job == "treebank":
        parse_treebank(options.trees, options.jars, options.beam)
    else:
        parse_text(options.folder, options.output, options.jars, options.beam)


if __name__ == "__main__":
    main()
