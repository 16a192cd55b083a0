"""Check the form of the treebank's trees, links and parses, and that no sentence is in two parts."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from validation import link_faults, tree_faults

from eerecover.errors import EERecoverError
from eerecover.io.corpus import read_corpus
from eerecover.io.lines import TextFile
from eerecover.io.reader import read_tree
from eerecover.resources import data_dir
from eerecover.syntax.grammar import load_grammar
from eerecover.text.standoff_trees import read_standoff_documents
from eerecover.trees.node import overt_words

_STOCK_PHRASE = 6  # sentences of up to this many words, such as 谢谢您。, recur by nature


def faults(folder: Path) -> Iterator[str]:
    """Yield every fault in the files under the folder, with its place."""
    grammar = load_grammar("chinese")
    seen: dict[str, Path] = {}
    for path in sorted([*folder.rglob("*.mrg"), *folder.rglob("*.second")]):
        try:
            trees = [tree for document in read_corpus([path]) for tree in document.gold]
        except EERecoverError as error:
            yield str(error)
            continue
        for number, tree in enumerate(trees, 1):
            yield from (f"{path}: tree {number}: {fault}" for fault in tree_faults(tree, grammar))
            words = overt_words(tree)
            if path.suffix == ".mrg" and len(words) > _STOCK_PHRASE:
                first_path = seen.setdefault("".join(words), path)
                if first_path != path:
                    yield f"{path}: tree {number} repeats a sentence of {first_path}"
        links = path.with_suffix(".links")
        if path.suffix == ".mrg" and links.exists():
            for fault in link_faults(trees, links.read_text(encoding="utf-8").splitlines()):
                yield f"{links}:{fault}"


def standoff_faults(folder: Path) -> Iterator[str]:
    """Yield every fault of form in the stand-off trees, which needs none of their text."""
    grammar = load_grammar("chinese")
    for path in sorted(folder.glob("real/*/*.jsonl")):
        for line, record in read_standoff_documents(TextFile(path)):
            for number, entry in enumerate(record.trees, 1):
                for fault in tree_faults(read_tree(entry.tree), grammar):
                    yield f"{path}:{line}: tree {number}: {fault}"


def main() -> int:
    """Print the faults, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=data_dir("treebank"))
    folder = parser.parse_args().folder
    found = [*faults(folder), *standoff_faults(folder)]
    print(*found, f"{len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
