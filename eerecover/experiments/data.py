"""The data of an experiment: the user's files, a part of CTB or OntoNotes, or our own treebank."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from eerecover.errors import InputError
from eerecover.experiments.settings import ExperimentSettings
from eerecover.io.corpora.ldc import Release
from eerecover.io.corpus import GoldDocument
from eerecover.io.files import TRAINING_SIDECARS, TreeFile, find_files
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.jobs.reporting import Reporter
from eerecover.model.model import Model
from eerecover.recoverer import load
from eerecover.resources import data_dir
from eerecover.training.corpora import Labelled, read_gold, read_labelled
from eerecover.training.grammar_choice import choose_grammar
from eerecover.training.pronoun_data import LabelledDocument, count_labels, from_text, from_trees
from eerecover.training.train import require_empties, starting_model

OUR_TREEBANK = data_dir("treebank")
_QUICK_TREES = 120
_QUICK_LINES = 600


@dataclass(frozen=True)
class _Paths:
    """The settings that say what is read and written. One that an experiment lacks is None."""

    train: list[str] | None = None
    test: list[str] | None = None
    corpus: Path | None = None
    split: str | None = None
    text: Path | None = None
    vectors: Path | None = None
    output: Path | None = None


class ExperimentData:
    """One experiment's model and data. ``sizes`` counts the trees and lines of each part that has been taken."""

    def __init__(self, name: str, settings: ExperimentSettings, reporter: Reporter) -> None:
        self.reporter = reporter
        self.model = load(settings.model, encoder=settings.encoder).model
        self.sizes: dict[str, dict[str, int]] = {"trees": {}, "lines": {}}
        self._name = name
        self._quick = settings.quick
        self._encoding = settings.encoding
        self._paths = paths = _Paths(**{field.name: getattr(settings, field.name, None) for field in fields(_Paths)})
        self._release = Release(paths.corpus, settings.encoding) if paths.corpus else None
        if self._release:
            reporter.name_left_out(self._release.left_out)
        self._named_files = [*(paths.train or []), *(paths.test or [])]
        inputs: list[str | Path] = [*self._named_files]
        if paths.corpus:
            inputs.append(paths.corpus)
        resources = [paths.text, paths.vectors, *model_files(settings.model, settings.encoder)]
        self.guard = Guard(inputs, paths.output, resources)
        self.guard.check(None)

    def progress(self, items: Sequence[Any], unit: str) -> Iterable[Any]:
        """Return the same items, and show the progress under the experiment's name."""
        return self.reporter.progress(items, self._name, unit)

    def base_model(self, grammar: str | None) -> Model:
        """Return what the models that the experiment trains start from."""
        files = find_files(self._paths.train or [], self._encoding)
        return starting_model(self.model, choose_grammar(grammar, files, self.reporter.warn))

    def all_trees(self) -> list[GoldDocument]:
        """Return the documents of every part."""
        if self._release and not self._named_files:
            files = self._release.files()
        else:
            files = self._list_files(self._named_files or [OUR_TREEBANK])
        return self.take("all", self._read_gold(files)).documents

    def trees(self, part: str) -> list[GoldDocument]:
        """Return the documents of the part "train" or "test", which must have empty elements."""
        names = self._paths.train if part == "train" else self._paths.test
        if self._release and not names:
            names = [str(self._paths.corpus)]
            files = self._release.part(self._paths.split or "paper", part, self.reporter.warn)
        else:
            names = names or [str(OUR_TREEBANK / part)]
            files = self._list_files(names)
        gold = self._read_gold(files)
        require_empties(gold.documents, ", ".join(names))
        return self.take(part, gold).documents

    def read_pronoun_labels(self, names: Sequence[str | Path]) -> Labelled:
        """Return the trees and labelled text of these files and folders, which must have pronoun labels."""
        labelled = self._read_gold(self._list_files(names), with_labelled_text=True)
        if not labelled.passages and not count_labels(self.as_lines(labelled)):
            raise InputError(f"{names[0]}: no pronoun labels; mark them as <我>_S in text, or as *pro*:我 in trees")
        return labelled

    def as_lines(self, labelled: Labelled) -> list[LabelledDocument]:
        """Return each document, of trees or of text, as lines of words with their pronoun labels."""
        grammar, lexicon = self.model.grammar, self.model.lexicon
        trees = [from_trees(document, grammar, lexicon) for document in labelled.documents]
        return trees + [from_text(passage, grammar, lexicon) for passage in labelled.passages]

    def take(self, part: str, labelled: Labelled) -> Labelled:
        """Return the data, or its sample for ``--quick``, and count it as this part."""
        if self._quick:
            labelled = _quick_sample(labelled)
        self.sizes["trees"][part] = sum(len(document.gold) for document in labelled.documents)
        self.sizes["lines"][part] = sum(len(passage.turns) for passage in labelled.passages)
        return labelled

    def _read_gold(self, files: list[TreeFile], with_labelled_text: bool = False) -> Labelled:
        """Read gold trees, and labelled text if it is wanted. All the data of every experiment comes through here."""
        if with_labelled_text:
            return read_labelled(files, self.model.grammar, self.model.lexicon, self._encoding, self._paths.text)
        return Labelled(read_gold(files, self._encoding, self._paths.text), [])

    def _list_files(self, names: Sequence[str | Path]) -> list[TreeFile]:
        """Return the files to read, and name what the user's folders hold besides."""
        listing = self.guard.list_inputs(names, self._encoding, TRAINING_SIDECARS)
        self.reporter.name_left_out(
            {path: reason for path, reason in listing.left_out.items() if not path.is_relative_to(OUR_TREEBANK)}
        )
        return listing.files


def _quick_sample(labelled: Labelled) -> Labelled:
    """Return documents from all through the data, cut short if they are long."""
    trees = sum(len(document.gold) for document in labelled.documents)
    documents = [
        document._replace(
            gold=document.gold[:_QUICK_TREES], parsed=document.parsed[:_QUICK_TREES], beam=document.beam[:_QUICK_TREES]
        )
        for document in labelled.documents[:: max(trees // _QUICK_TREES, 1)]
    ]
    lines = sum(len(passage.turns) for passage in labelled.passages)
    passages = [
        passage._replace(turns=passage.turns[:_QUICK_LINES])
        for passage in labelled.passages[:: max(lines // _QUICK_LINES, 1)]
    ]
    return Labelled(documents, passages)
