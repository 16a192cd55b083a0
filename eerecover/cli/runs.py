"""From the options of ``eerecover experiment`` to each experiment's data and tables."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eerecover.cli.console import Console
from eerecover.cli.corpus import choose_grammar
from eerecover.errors import InputError, needs_extra
from eerecover.experiments.accuracy import measure_accuracy
from eerecover.experiments.resolution import compare_resolvers
from eerecover.experiments.restoration import measure_restoration
from eerecover.experiments.statistics import Tables, treebank_statistics
from eerecover.experiments.taggers import compare_taggers
from eerecover.experiments.windows import Split
from eerecover.io.corpora.ldc import Release
from eerecover.io.corpus import GoldDocument, read_corpus
from eerecover.io.files import TRAINING_SIDECARS, TreeFile, find_files
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.pronouns.stages import ResolverStage
from eerecover.resources import data_dir
from eerecover.text.turns import is_held_out
from eerecover.training.corpora import Labelled, read_labelled
from eerecover.training.guesses import with_guessed_pronouns
from eerecover.training.pronoun_data import LabelledDocument, count_labels, from_text, from_trees
from eerecover.training.train import Settings, require_empties, starting_model

if TYPE_CHECKING:
    from eerecover.training.fit_nrm import Setup

_QUICK_TREES, _QUICK_LINES = 120, 600
_OURS = data_dir("treebank")


class Run:
    """A method for each experiment. Afterwards ``sizes`` has the trees and lines of each part that was read.

    ``figures`` has what the JSON holds besides the tables.
    """

    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._console = options, Console(options.quiet)
        self._model = load_model(options.model, options.encoder)
        self.sizes: dict[str, dict[str, int]] = {"trees": {}, "lines": {}}
        self.figures: dict[str, Any] = {}
        self._release = options.corpus and Release(options.corpus, options.encoding)
        names = [*(options.train or []), *(options.test or []), *filter(None, [options.corpus])]
        resources = [options.text, options.vectors, *model_files(options.model, options.encoder)]
        self._guard = Guard(names, options.output if options.name == "sweeps" else None, resources)
        self._guard.check(None)

    def statistics(self) -> Tables:
        names = (self._options.train or []) + (self._options.test or [])
        files = self._release.files() if self._release and not names else self._files(names or [_OURS])
        return treebank_statistics(self._take("all", Labelled(read_corpus(files), [])).documents, self._model)

    def accuracy(self) -> Tables:
        return measure_accuracy(self._model, self._trees("test"), self._progress)

    def taggers(self) -> Tables:
        settings = Settings(seed=self._options.seed, kernel=self._options.svm)
        return compare_taggers(self._trees("train"), self._trees("test"), self._base, settings, self._progress)

    def restoration(self) -> Tables:
        test = self._labelled(self._options.test or [_OURS / "pronouns", _OURS / "test"])
        if not self._options.test:
            test = test._replace(passages=list(filter(is_held_out, test.passages)))
        return measure_restoration(self._model, self._take("test", test), self._progress)

    def pronouns(self) -> Tables:
        with needs_extra("this experiment", "train"):
            from eerecover.experiments.pronouns import compare_pronoun_models
        return compare_pronoun_models(self._split(), self._setups(), self._options.seed, self._progress)

    def sweeps(self) -> Tables:
        with needs_extra("this experiment", "train"):
            from eerecover.experiments.sweeps import plot, sweep
        options = self._options
        if options.output.is_dir() or not options.output.parent.is_dir():
            raise InputError(f"{options.output}: cannot write a plot there; name a file in a folder that exists")
        self._guard.check(options.output)
        tables = sweep(self._split(), self._setups(), options.seed, options.quick, self._progress)
        plot(tables, options.output)
        self._guard.record(options.output)
        self._console.say(f"wrote {options.output}")
        return tables

    def resolution(self) -> Tables:
        with needs_extra("this experiment", "train"):
            from eerecover.training.fit_resolver import fit_resolver
        model, parts = self._model, {part: self._trees(part) for part in ("train", "test")}
        parts = {part: with_guessed_pronouns(model, corpus) for part, corpus in parts.items()}
        for part, corpus in parts.items():
            if not any(document.links for document in corpus):
                raise InputError(
                    f"the {part} trees have no antecedents; put a .links or .coref file beside each (docs/formats.md)"
                )
        plain, full = (
            fit_resolver(
                parts["train"],
                model.grammar,
                model.lexicon,
                model.require_pronouns().network.vocabulary.vectors,
                self._options.seed,
                flag,
                self._progress,
            )
            for flag in (False, True)
        )
        return compare_resolvers(replace(model, resolver=ResolverStage(full)), plain, parts["test"])

    def _progress(self, items: Sequence[Any], name: str) -> Iterable[Any]:
        return self._console.progress(items, self._options.name, name)

    @cached_property
    def _base(self) -> Model:
        """What the models that an experiment trains start from."""
        options = self._options
        grammar = choose_grammar(options.grammar, find_files(options.train or [], options.encoding), self._console.warn)
        return starting_model(self._model, grammar)

    def _files(self, names: Sequence[str | Path]) -> list[TreeFile]:
        """Return the files to read, and name what the user's folders hold besides."""
        listing = self._guard.list_inputs(names, self._options.encoding, TRAINING_SIDECARS)
        self._console.name_left_out({p: why for p, why in listing.left_out.items() if not p.is_relative_to(_OURS)})
        return listing.files

    def _trees(self, part: str) -> list[GoldDocument]:
        options, names = self._options, getattr(self._options, part)
        if self._release and not names:
            names, files = [str(options.corpus)], self._release.part(options.split or "paper", part, self._console.warn)
        else:
            names = names or [str(_OURS / part)]
            files = self._files(names)
        corpus = read_corpus(files, options.encoding)
        require_empties(corpus, ", ".join(names))
        return self._take(part, Labelled(corpus, [])).documents

    def _labelled(self, names: Sequence[str | Path]) -> Labelled:
        model = self._model
        labelled = read_labelled(
            self._files(names), model.grammar, model.lexicon, self._options.encoding, self._options.text
        )
        if not labelled.passages and not count_labels(self._lessons(labelled)):
            raise InputError(f"{names[0]}: no pronoun labels; mark them as <我>_S in text, or as *pro*:我 in trees")
        return labelled

    def _lessons(self, labelled: Labelled) -> list[LabelledDocument]:
        grammar, lexicon = self._model.grammar, self._model.lexicon
        lessons = [from_trees(document, grammar, lexicon) for document in labelled.documents]
        return lessons + [from_text(passage, grammar, lexicon) for passage in labelled.passages]

    def _split(self) -> Split:
        from eerecover.training.vector_files import read_vectors

        options = self._options
        first, second = (options.train, options.test) if options.train else (options.test or [_OURS / "pronouns"], None)
        lessons = self._lessons(self._take("train" if second else "all", self._labelled(first)))
        test = self._lessons(self._take("test", self._labelled(second))) if second else []
        vectors = (
            read_vectors(options.vectors)
            if options.vectors
            else self._model.require_pronouns().network.vocabulary.vectors
        )
        return Split(lessons, test, self._model.grammar, vectors, options.seed)

    def _setups(self) -> "dict[str, Setup]":
        from eerecover.training.fit_nrm import PRESETS

        setups = PRESETS[self._options.preset]
        return (
            {task: replace(s, epochs=min(s.epochs, 5)) for task, s in setups.items()} if self._options.quick else setups
        )

    def _take(self, part: str, labelled: Labelled) -> Labelled:
        """Count a part. For ``--quick``, take documents from all through it, cut short if they are long."""
        documents, passages = labelled
        if self._options.quick:
            step = max(sum(len(document.gold) for document in documents) // _QUICK_TREES, 1)
            documents = [
                d._replace(gold=d.gold[:_QUICK_TREES], parsed=d.parsed[:_QUICK_TREES]) for d in documents[::step]
            ]
            step = max(sum(len(passage.turns) for passage in passages) // _QUICK_LINES, 1)
            passages = [passage._replace(turns=passage.turns[:_QUICK_LINES]) for passage in passages[::step]]
        self.sizes["trees"][part] = sum(len(document.gold) for document in documents)
        self.sizes["lines"][part] = sum(len(passage.turns) for passage in passages)
        return Labelled(documents, passages)
