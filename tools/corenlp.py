"""Fetch Stanford CoreNLP's Chinese parser and run it. Needs a JDK and Maven, and downloads 1.6 GB once.

CoreNLP is GPL, so it stays a separate process that only maintainers run.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from model_building.characters import simplified_characters

from eerecover.io.corpus import BEAM_SUFFIX, PARSED_SUFFIX
from eerecover.io.files import find_files
from eerecover.io.lines import TextFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import unescape, write_tree
from eerecover.resources import data_dir
from eerecover.text.standoff import read_source, source_names
from eerecover.text.standoff_trees import TextFolder, read_standoff_documents, with_words
from eerecover.training.corpora import read_gold
from eerecover.trees.node import Node, map_nodes, overt_words

VERSION = "4.5.10"
SENTENCES_PER_SOURCE = 10_000
_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?]*[”’」]*")
# Plain prose of ordinary length: code, addresses and tables would only add noise to the counts.
_PROSE = re.compile(r"[\u4e00-\u9fff，。！？；：、“”《》（）0-9.%]{4,120}")


def fetch(folder: Path) -> None:
    for classifier in ("", "models-chinese"):
        if not (folder / f"{'-'.join(filter(None, ('stanford-corenlp', VERSION, classifier)))}.jar").exists():
            artifact = f"edu.stanford.nlp:stanford-corenlp:{VERSION}:jar:{classifier}".rstrip(":")
            copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder.resolve()}"]
            subprocess.run(["mvn", "--quiet", *copy], check=True)


def parse(lines: list[str], jars: Path, segment: bool, beam: bool) -> Iterator[str]:
    """Return a tree for each line, from a shift-reduce parser and the distsim tagger."""
    command = ["java", "-Xmx6g", "-cp", str(jars / "*"), str(Path(__file__).with_name("Parse.java"))]
    if segment:
        command.append("segment")
    if beam:
        command.append("beam")
    text = "".join(f"{line}\n" for line in lines)
    return iter(subprocess.check_output(command, input=text, encoding="utf-8").split("\n"))


def parse_into(samples: dict[Path, list[str]], jars: Path, segment: bool, beam: bool = False) -> None:
    """Write to each file a tree for each of its lines."""
    trees = parse([line for lines in samples.values() for line in lines], jars, segment, beam)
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


def parse_standoff(paths: list[Path], folder: Path, jars: Path, beam: bool) -> None:
    """Parse the gold words of files of stand-off trees, and store each parse beside its tree, without its words."""
    text = TextFolder(folder, convert=False)  # CoreNLP knows only simplified characters
    gold = [tree for path in paths for document in text.join(TextFile(path), path.stem) for tree in document.gold]
    parses = parse([" ".join(overt_words(tree)) for tree in gold], jars, segment=False, beam=beam)
    for path in paths:
        records = [record for _, record in read_standoff_documents(TextFile(path))]
        for entry in (entry for record in records for entry in record.trees):
            tree = _with_lengths_of(read_tree(entry.tree), read_tree(next(parses)))
            setattr(entry, "beam" if beam else "parsed", write_tree(tree))
        path.write_bytes(b"".join(msgspec.json.encode(record) + b"\n" for record in records))


def _with_lengths_of(standoff: Node, parsed: Node) -> Node:
    """Return the parse with the stand-off tree's lengths in place of its words."""
    lengths = iter(overt_words(standoff))
    return map_nodes(parsed, lambda node: node if node.word is None else node._replace(word=next(lengths)))


def held_out_sentences(folder: Path) -> set[str]:
    """Return the sentences of the lines that the real dev and test trees label. No parse of them may be learnt from."""
    text = TextFolder(folder)
    sentences: set[str] = set()
    for path in [*data_dir("treebank").glob("real/dev/*.jsonl"), *data_dir("treebank").glob("real/test/*.jsonl")]:
        for _, record in read_standoff_documents(TextFile(path)):
            turns = text.turns(record)
            for entry in record.trees:
                sentences.update(sentence.strip() for sentence in _SENTENCE.findall(turns[entry.line].text))
    return sentences


def parse_text(folder: Path, output: Path, jars: Path, beam: bool) -> None:
    """Segment and parse the first sentences of each source, into a file of its name in the output folder."""
    samples, held_out = {}, held_out_sentences(folder)
    for source in source_names(folder):
        turns = (turn for _, passage in read_source(folder, source) for turn in passage.turns)
        sentences = (sentence.strip() for turn in turns for sentence in _SENTENCE.findall(turn.text))
        prose = (sentence for sentence in sentences if _PROSE.fullmatch(sentence) and sentence not in held_out)
        samples[output / f"{source}.mrg"] = list(islice(prose, SENTENCES_PER_SOURCE))
    output.mkdir(parents=True, exist_ok=True)
    parse_into(samples, jars, segment=True, beam=beam)


def parse_characters(gold: list[Path], folder: Path | None, output: Path, jars: Path, beam: bool) -> None:
    """Segment and parse the text of gold trees, as a user with no words would. The trees keep the gold's characters."""
    simplification = simplified_characters()  # CoreNLP knows only these
    trees = [tree for document in read_gold(gold, text=folder) for tree in document.gold]
    texts = [unescape("".join(overt_words(tree))) for tree in trees]
    lines = ["".join(simplification.get(character, character) for character in text) for text in texts]
    with output.open("w", encoding="utf-8") as stream:
        for text, parsed in zip(texts, parse(lines, jars, segment=True, beam=beam), strict=False):
            lengths = map_nodes(
                read_tree(parsed), lambda node: node._replace(word=node.word and str(len(unescape(node.word))))
            )
            print(write_tree(with_words(lengths, text)), file=stream)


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
    standoff = jobs.add_parser("standoff", help=parse_standoff.__doc__)
    standoff.add_argument("folder", type=Path)
    standoff.add_argument("trees", type=Path, nargs="+")
    text = jobs.add_parser("text", help=parse_text.__doc__)
    text.add_argument("folder", type=Path)
    text.add_argument("output", type=Path)
    characters = jobs.add_parser("characters", help=parse_characters.__doc__)
    characters.add_argument("trees", type=Path, nargs="+")
    characters.add_argument("--text", type=Path, help="the text that stand-off trees point into")
    characters.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    fetch(options.jars)
    if options.job == "treebank":
        parse_treebank(options.trees, options.jars, options.beam)
    elif options.job == "standoff":
        parse_standoff(options.trees, options.folder, options.jars, options.beam)
    elif options.job == "characters":
        parse_characters(options.trees, options.text, options.output, options.jars, options.beam)
    else:
        parse_text(options.folder, options.output, options.jars, options.beam)


if __name__ == "__main__":
    main()
