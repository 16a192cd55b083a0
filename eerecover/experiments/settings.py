"""What each experiment can be told. Each field is the option of its name, and only these are in its ``--help``."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ExperimentSettings:
    """What every experiment has."""

    test: list[str] | None
    text: Path | None
    quick: bool
    model: str
    encoder: str | None
    encoding: str | None


@dataclass(frozen=True)
class StatisticsSettings(ExperimentSettings):
    """The settings of ``statistics``."""

    train: list[str] | None
    corpus: Path | None


@dataclass(frozen=True)
class AccuracySettings(ExperimentSettings):
    """The settings of ``accuracy``."""

    corpus: Path | None
    split: str | None


@dataclass(frozen=True)
class RestorationSettings(ExperimentSettings):
    """The settings of ``restoration``."""


@dataclass(frozen=True)
class PronounsSettings(ExperimentSettings):
    """The settings of ``pronouns``."""

    train: list[str] | None
    vectors: Path | None
    preset: str
    seed: int


@dataclass(frozen=True)
class SweepsSettings(PronounsSettings):
    """The settings of ``sweeps``."""

    output: Path


@dataclass(frozen=True)
class TreebankSettings(ExperimentSettings):
    """What the experiments share that train on one part of a treebank and test on another."""

    train: list[str] | None
    corpus: Path | None
    split: str | None
    seed: int


@dataclass(frozen=True)
class ResolutionSettings(TreebankSettings):
    """The settings of ``resolution``."""


@dataclass(frozen=True)
class TaggersSettings(TreebankSettings):
    """The settings of ``taggers``."""

    grammar: str | None
    svm: bool


@dataclass(frozen=True)
class ParsingExportSettings(TreebankSettings):
    """The settings of ``parsing-export``, which every experiment with a parser has."""

    grammar: str | None
    work: Path | None


@dataclass(frozen=True)
class ParsingScoreSettings(ParsingExportSettings):
    """The settings of ``parsing-score``."""

    punctuation: str


@dataclass(frozen=True)
class ParsingSettings(ParsingScoreSettings):
    """The settings of ``parsing``."""

    seeds: int | None
    epochs: int | None


@dataclass(frozen=True)
class ReproduceSettings(ParsingSettings):
    """The settings of ``reproduce``."""
