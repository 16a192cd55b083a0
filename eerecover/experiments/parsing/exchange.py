"""The folder through which a parser gets each condition's trees and tokens, and gives back its parses."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from eerecover.errors import InputError
from eerecover.experiments.parsing.tokens import without_tokens
from eerecover.io.files import TreeFile
from eerecover.io.lines import TextFile
from eerecover.io.output import open_text
from eerecover.io.writer import escape, write_tree
from eerecover.trees.node import Node, tokens_of


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with open_text(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_trees(path: Path, trees: Iterable[Node]) -> None:
    write_lines(path, map(write_tree, trees))


def read_trees(path: Path) -> list[Node]:
    return [record.tree for record in TreeFile(path, path, "utf-8").records() if record.tree is not None]


class Task:
    """One condition: ``train.mrg``, ``input.txt`` and ``input.tags`` go out, and ``parsed.mrg`` comes back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.training, self.words, self.tags, self.parsed = (
            folder / name for name in ("train.mrg", "input.txt", "input.tags", "parsed.mrg")
        )

    def is_set(self) -> bool:
        return self.words.is_file()

    def is_done(self) -> bool:
        return self.parsed.is_file()

    def set(self, training: Iterable[Node], inputs: Sequence[Sequence[Node]]) -> None:
        write_trees(self.training, training)
        write_lines(self.tags, (" ".join(token.label for token in tokens) for tokens in inputs))
        write_lines(self.words, (" ".join(token.word or "" for token in tokens) for tokens in inputs))

    def inputs(self) -> list[list[Node]]:
        lines = zip(TextFile(self.tags, "utf-8").lines(), TextFile(self.words, "utf-8").lines(), strict=False)
        return [
            [Node(tag, (), word) for tag, word in zip(tags.split(), words.split(), strict=False)]
            for (_, tags), (_, words) in lines
        ]

    def parses(self) -> list[Node]:
        """What came back, without the empty elements."""
        inputs = self.inputs()
        found = [(r.line, r.tree) for r in TreeFile(self.parsed, self.parsed).records() if r.tree is not None]
        if len(found) != len(inputs):
            raise InputError(
                f"{self.parsed}: {len(found):,} trees for the {len(inputs):,} lines of {self.words.name}; "
                "give a tree for each line, and (()) where the parser fails"
            )
        for number, ((line, tree), tokens) in enumerate(zip(found, inputs, strict=True), 1):
            words = [escape(token.word or "") for token in tokens_of(tree)]
            if words and words != [token.word for token in tokens]:
                raise InputError(
                    f"{self.parsed}:{line}: these are not the tokens of {self.words}:{number}; "
                    "have the parser keep every token, and neither split nor join sentences"
                )
        return [without_tokens(tree, tokens) for (_, tree), tokens in zip(found, inputs, strict=True)]
