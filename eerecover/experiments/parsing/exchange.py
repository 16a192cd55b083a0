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
    """Write a file of these lines, and replace ``path`` once it is whole."""
    with open_text(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_trees(path: Path, trees: Iterable[Node]) -> None:
    """Write a file with a tree on each line."""
    write_lines(path, map(write_tree, trees))


def read_trees(path: Path) -> list[Node]:
    """Return the trees of a file that ``write_trees`` wrote."""
    return [record.tree for record in TreeFile(path, path, "utf-8").records() if record.tree is not None]


class ConditionFiles:
    """The files of one condition: training trees and tagged tokens go out, and ``parsed.mrg`` comes back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.training = folder / "train.mrg"
        self.words = folder / "input.txt"
        self.tags = folder / "input.tags"
        self.recovered = folder / "recovered.mrg"  # in a tagger's condition, the trees that the tokens come from
        self.parsed = folder / "parsed.mrg"

    def is_exported(self) -> bool:
        """Return whether the parser's files are there. The words are written last."""
        return self.words.is_file()

    def has_parses(self) -> bool:
        """Return whether the parser has answered."""
        return self.parsed.is_file()

    def export(self, training: Iterable[Node], inputs: Sequence[Sequence[Node]]) -> None:
        """Write the trees to train on, and the tokens of each sentence to parse."""
        write_trees(self.training, training)
        write_lines(self.tags, (" ".join(token.label for token in tokens) for tokens in inputs))
        write_lines(self.words, (" ".join(token.word or "" for token in tokens) for tokens in inputs))

    def read_inputs(self) -> list[list[Node]]:
        """Return the tokens of each sentence to parse."""
        lines = zip(TextFile(self.tags, "utf-8").lines(), TextFile(self.words, "utf-8").lines(), strict=False)
        return [
            [Node(tag, (), word) for tag, word in zip(tags.split(), words.split(), strict=False)]
            for (_, tags), (_, words) in lines
        ]

    def read_parses(self) -> list[Node]:
        """Return the parser's trees without their empty elements. They must be of the tokens that it was given."""
        inputs = self.read_inputs()
        records = TreeFile(self.parsed, self.parsed).records()
        found = [(record.line, record.tree) for record in records if record.tree is not None]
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
