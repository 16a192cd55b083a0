"""The conditions of the experiment: setting each for a parser, and scoring what it gives back."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import msgspec

from eerecover._version import __version__
from eerecover.doc import Doc
from eerecover.errors import InputError
from eerecover.evaluation.parseval import read_parse, scored_brackets
from eerecover.evaluation.scores import Counts, Scores
from eerecover.experiments.parsing.exchange import Task, read_trees, write_lines, write_trees
from eerecover.experiments.parsing.pieces import cut_tokens, cut_tree, join_trees
from eerecover.experiments.parsing.tokens import with_tokens
from eerecover.experiments.trials import recover_corpus
from eerecover.io.corpus import GoldDocument
from eerecover.io.writer import write_tree
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.model.save import save_model
from eerecover.training.instances import read_answers
from eerecover.training.lexicon import learn_words
from eerecover.training.train import Progress, Settings, train
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, overt_words, tokens_of

NONE, POSITIONS, TYPES, REPARSED = "none", "gold-positions", "gold-types", "reparsed"
TAGGERS = ("linear", "structured", "hybrid")
CONDITIONS = (NONE, POSITIONS, TYPES, *TAGGERS, REPARSED)
# By table and row.
Figures = dict[str, dict[str, Counts]]


def _with_words(corpus: Sequence[GoldDocument]) -> list[GoldDocument]:
    documents = [GoldDocument(d.name, [tree for tree in d.gold if overt_words(tree)], []) for d in corpus]
    return [document for document in documents if document.gold]


def _trees(corpus: Sequence[GoldDocument]) -> list[Node]:
    return [tree for document in corpus for tree in document.gold]


class Study:
    """The data and taggers that all runs of a parser share. ``base`` lends its grammar and lexicon."""

    def __init__(
        self, training: Sequence[GoldDocument], test: Sequence[GoldDocument], base: Model, seed: int, progress: Progress
    ) -> None:
        self._training, self.test = training, _with_words(test)
        self._train_trees, self._gold = _trees(_with_words(training)), _trees(self.test)
        self._base, self._seed, self._progress = base, seed, progress
        self._taggers: dict[str, Model] = {}

    @cached_property
    def fingerprint(self) -> str:
        """Of all that stored work depends on, the parser apart."""
        parses = [tree for document in self._training for tree in document.parsed]
        trees = [list(map(write_tree, part)) for part in (self._train_trees, parses, self._gold)]
        whole = json.dumps(
            [trees, msgspec.to_builtins(self._base.grammar.tables), self._base.about, self._seed, __version__]
        )
        return hashlib.sha256(whole.encode()).hexdigest()[:12]

    def open(self, folder: Path) -> None:
        """Keep the taggers in the folder, which must hold no other study's work."""
        mark = folder / "fingerprint.txt"
        if not mark.is_file():
            write_lines(mark, [self.fingerprint])
        elif mark.read_bytes().strip() != self.fingerprint.encode():
            raise InputError(
                f"{folder}: its files are of other trees, another seed or another release; "
                "give the options that made them, or name a new folder with --work"
            )
        self._folder = folder

    def tagger(self, view: str) -> Model:
        if view not in self._taggers:
            path, base = self._folder / f"{view}.npz", self._base
            if not path.is_file():
                lexicon = learn_words(base.lexicon, self._training, base.grammar)
                settings = Settings(view, self._seed, forms=("plain", "parsed"))
                model = train(self._training, replace(base, lexicon=lexicon), settings, self._progress)
                save_model(model, path)
            self._taggers[view] = load_model(path)
        return self._taggers[view]

    def set_task(self, folder: Path, name: str) -> Task:
        """Write a condition's files, unless they are there. The last four need the parses of the first."""
        task = Task(folder / name)
        if not task.is_set():
            task.set(self._training_trees(name), list(self._inputs(name, folder)))
        return task

    def _training_trees(self, name: str) -> Iterator[Node]:
        for tree in self._train_trees:
            form = with_tokens(strip(tree) if name in (NONE, REPARSED) else tree, name == TYPES)
            yield from cut_tree(form, self._sentence_ends(tree), self._base.grammar) if name == REPARSED else [form]

    def _inputs(self, name: str, folder: Path) -> Iterator[Sequence[Node]]:
        if name in (NONE, POSITIONS, TYPES):
            yield from (tokens_of(with_tokens(strip(t) if name == NONE else t, name == TYPES)) for t in self._gold)
            return
        first = Task(folder / NONE)
        docs = self._recover("hybrid" if name == REPARSED else name, first.parses())
        if name == REPARSED:
            for tokens, doc in zip(first.inputs(), docs, strict=True):
                yield from cut_tokens(tokens, _found_ends(doc))
        else:
            write_trees(folder / name / "recovered.mrg", [doc.tree for doc in docs])
            for tokens, doc in zip(first.inputs(), docs, strict=True):
                yield tokens_of(with_tokens(doc.tree)) if doc.words else tokens

    def _sentence_ends(self, gold: Node) -> set[int]:
        answers = read_answers(gold, self._base.grammar, self._base.lexicon)
        return answers.sentence_ends if answers else set()

    def with_parses(self, parses: Iterable[Node]) -> list[GoldDocument]:
        """The test documents, with these as their automatic trees."""
        remaining = iter(parses)
        return [document._replace(parsed=list(islice(remaining, len(document.gold)))) for document in self.test]

    def _recover(self, view: str, parses: Iterable[Node]) -> list[Doc]:
        return [doc for _, doc in recover_corpus(self.tagger(view), self.with_parses(parses), "parsed")]

    def score(self, folder: Path, punctuation: str) -> Figures:
        """Of the conditions whose parses are back."""
        done = {name: task for name in CONDITIONS if (task := Task(folder / name)).is_done() and task.is_set()}
        parses = {name: task.parses() for name, task in done.items()}
        recovered = {name: read_trees(folder / name / "recovered.mrg") for name in TAGGERS if name in done}
        commas: dict[str, Counts] = {}
        if REPARSED in parses:
            sentences = Task(folder / NONE).inputs()
            groups = _regroup(done[REPARSED].inputs(), parses[REPARSED], sentences)
            parses[REPARSED] = [join_trees(group, self._base.grammar) for group in groups]
            recovered["hybrid, reparsed"] = [doc.tree for doc in self._recover("hybrid", parses[REPARSED])]
            commas = self._commas(self._recover("hybrid", Task(folder / NONE).parses()))
        figures: Figures = {"brackets": {}, "position": {}, "typed": {}, "commas": commas}
        for name, trees in parses.items():
            counts = figures["brackets"][name] = Counts()
            for gold, tree in zip(self._gold, trees, strict=True):
                counts.add(*scored_brackets(read_parse(gold), read_parse(tree), punctuation))
        for name, trees in recovered.items():
            scores = Scores()
            for gold, tree in zip(self._gold, trees, strict=True):
                scores.add(gold, tree)
            figures["position"][name], figures["typed"][name] = scores.metrics["position"], scores.metrics["typed"]
        return figures

    def _commas(self, docs: Sequence[Doc]) -> dict[str, Counts]:
        """Over all commas, precision, recall and F are the accuracy."""
        counts = {name: Counts() for name in ("end of sentence", "not an end", "all")}
        for gold, doc in zip(self._gold, docs, strict=True):
            commas = set(doc.commas)
            wanted, found = self._sentence_ends(gold) & commas, _found_ends(doc)
            counts["end of sentence"].add(wanted, found)
            counts["not an end"].add(commas - wanted, commas - found)
            counts["all"].add(*([(comma, comma in ends) for comma in commas] for ends in (wanted, found)))
        return counts


def _found_ends(doc: Doc) -> set[int]:
    return set(doc.clauses.sentence_ends)


def _regroup(
    pieces: Sequence[Sequence[Node]], parses: Sequence[Node], sentences: Sequence[Sequence[Node]]
) -> Iterator[list[Node]]:
    """The parses of each sentence's pieces."""
    remaining = zip(pieces, parses, strict=True)
    for tokens in sentences:
        group, length = [], 0
        while length < len(tokens):
            piece, parse = next(remaining)
            group.append(parse)
            length += len(piece)
        yield group
