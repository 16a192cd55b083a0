"""What ``eerecover train`` is asked to do."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrainingJob:
    """The files to learn from, and the model to make of them. Each field is the option of its name."""

    trees: list[str]  # files and folders of gold trees, or of labelled text
    output: Path
    base: str | None  # "default" or "none"; None leaves it to the other options
    dev: list[str]
    grammar: str | None
    split: str | None
    tagger: str
    text: Path | None
    vectors: Path | None
    seed: int
    encoding: str | None
    quiet: bool
