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
from eerecover.experiments.parsing.exchange import ConditionFiles, read_trees, write_lines, write_trees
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
from eerecover.training.progress import Progress
from eerecover.training.train import Settings, train
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, overt_words, tokens_of

NONE = "none"
POSITIONS = "gold-positions"
TYPES = "gold-types"
REPARSED = "reparsed"
TAGGERS = ("linear", "structured", "hybrid")
GOLD_CONDITIONS = (NONE, POSITIONS, TYPES)  # the others need the parses of NONE
CONDITIONS = (*GOLD_CONDITIONS, *TAGGERS, REPARSED)
_FINGERPRINT_DIGITS = 12

Figures = dict[str, dict[str, Counts]]  # by table and row


class Study:
    """The data and taggers that all runs of a parser share. ``base`` lends its grammar and lexicon."""

    def __init__(
        self, training: Sequence[GoldDocument], test: Sequence[GoldDocument], base: Model, seed: int, progress: Progress
    ) -> None:
        self.training = training
        self.base = base
        self._test = _without_wordless_trees(test)
        self._training_trees = _gold_trees(_without_wordless_trees(training))
        self._test_trees = _gold_trees(self._test)
        self._seed = seed
        self._progress = progress
        self._taggers: dict[str, Model] = {}

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that stored work depends on, the parser apart."""
        parses = [tree for document in self.training for tree in document.parsed]
        trees = [[write_tree(tree) for tree in part] for part in (self._training_trees, parses, self._test_trees)]
        grammar = msgspec.to_builtins(self.base.grammar.tables)
        whole = json.dumps([trees, grammar, self.base.about, self._seed, __version__])
        return hashlib.sha256(whole.encode()).hexdigest()[:_FINGERPRINT_DIGITS]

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
        """Return the model with this tagger, which is trained unless the open folder has it."""
        if view not in self._taggers:
            path = self._folder / f"{view}.npz"
            if not path.is_file():
                lexicon = learn_words(self.base.lexicon, self.training, self.base.grammar)
                settings = Settings(view, self._seed, forms=("plain", "parsed"))
                save_model(train(self.training, replace(self.base, lexicon=lexicon), settings, self._progress), path)
            self._taggers[view] = load_model(path)
        return self._taggers[view]

    def with_parses(self, parses: Iterable[Node]) -> list[GoldDocument]:
        """Return the test documents, with these as their automatic trees."""
        remaining = iter(parses)
        return [document._replace(parsed=list(islice(remaining, len(document.gold)))) for document in self._test]

    def export(self, folder: Path, condition: str) -> ConditionFiles:
        """Write a condition's files, unless they are there, and return them."""
        files = ConditionFiles(folder / condition)
        if not files.is_exported():
            files.export(self._trees_to_learn(condition), list(self._tokens_to_parse(condition, folder)))
        return files

    def _trees_to_learn(self, condition: str) -> Iterator[Node]:
        for gold in self._training_trees:
            tree = _as_in_condition(gold, condition)
            if condition == REPARSED:
                yield from cut_tree(tree, self._gold_sentence_ends(gold), self.base.grammar)
            else:
                yield tree

    def _tokens_to_parse(self, condition: str, folder: Path) -> Iterator[Sequence[Node]]:
        """Yield the tokens of each sentence or piece. A tagger's recovered trees are stored, to be scored later."""
        if condition in GOLD_CONDITIONS:
            for gold in self._test_trees:
                yield tokens_of(_as_in_condition(gold, condition))
            return
        baseline = ConditionFiles(folder / NONE)
        docs = self._recover("hybrid" if condition == REPARSED else condition, baseline.read_parses())
        if condition == REPARSED:
            for tokens, doc in zip(baseline.read_inputs(), docs, strict=True):
                yield from cut_tokens(tokens, doc.clauses.sentence_ends)
        else:
            write_trees(ConditionFiles(folder / condition).recovered, [doc.tree for doc in docs])
            for tokens, doc in zip(baseline.read_inputs(), docs, strict=True):
                yield tokens_of(with_tokens(doc.tree)) if doc.words else tokens

    def _gold_sentence_ends(self, gold: Node) -> set[int]:
        answers = read_answers(gold, self.base.grammar, self.base.lexicon)
        return answers.sentence_ends if answers else set()

    def _recover(self, view: str, parses: Iterable[Node]) -> list[Doc]:
        return [doc for _, doc in recover_corpus(self.tagger(view), self.with_parses(parses), "parsed")]

    def score(self, folder: Path, punctuation: str) -> Figures:
        """Return the scores of the conditions whose parses are back."""
        files = {condition: ConditionFiles(folder / condition) for condition in CONDITIONS}
        done = [
            condition for condition in CONDITIONS if files[condition].has_parses() and files[condition].is_exported()
        ]
        parses = {condition: files[condition].read_parses() for condition in done}
        recovered = {tagger: read_trees(files[tagger].recovered) for tagger in TAGGERS if tagger in done}
        figures: Figures = {"brackets": {}, "position": {}, "typed": {}, "commas": {}}
        if REPARSED in done:
            groups = _group_by_sentence(files[REPARSED].read_inputs(), parses[REPARSED], files[NONE].read_inputs())
            parses[REPARSED] = [join_trees(group, self.base.grammar) for group in groups]
            recovered["hybrid, reparsed"] = [doc.tree for doc in self._recover("hybrid", parses[REPARSED])]
            figures["commas"] = self._score_commas(self._recover("hybrid", files[NONE].read_parses()))
        for name, trees in parses.items():
            figures["brackets"][name] = self._score_brackets(trees, punctuation)
        for name, trees in recovered.items():
            scores = Scores()
            for gold, tree in zip(self._test_trees, trees, strict=True):
                scores.add(gold, tree)
            figures["position"][name] = scores.metrics["position"]
            figures["typed"][name] = scores.metrics["typed"]
        return figures

    def _score_brackets(self, parses: Sequence[Node], punctuation: str) -> Counts:
        counts = Counts()
        for gold, tree in zip(self._test_trees, parses, strict=True):
            counts.add(*scored_brackets(read_parse(gold), read_parse(tree), punctuation))
        return counts

    def _score_commas(self, docs: Sequence[Doc]) -> dict[str, Counts]:
        """Return the counts of each decision, and of all, where precision, recall and F are the accuracy."""
        counts = {name: Counts() for name in ("end of sentence", "not an end", "all")}
        for gold, doc in zip(self._test_trees, docs, strict=True):
            commas = set(doc.commas)
            wanted = self._gold_sentence_ends(gold) & commas
            found = set(doc.clauses.sentence_ends)
            counts["end of sentence"].add(wanted, found)
            counts["not an end"].add(commas - wanted, commas - found)
            counts["all"].add(
                [(comma, comma in wanted) for comma in commas], [(comma, comma in found) for comma in commas]
            )
        return counts


def _without_wordless_trees(corpus: Sequence[GoldDocument]) -> list[GoldDocument]:
    documents = []
    for document in corpus:
        trees = [tree for tree in document.gold if overt_words(tree)]
        if trees:
            documents.append(GoldDocument(document.name, trees, []))
    return documents


def _gold_trees(corpus: Sequence[GoldDocument]) -> list[Node]:
    return [tree for document in corpus for tree in document.gold]


def _as_in_condition(gold: Node, condition: str) -> Node:
    """Return the gold tree with no empty elements, with a token for each, or with a typed token for each."""
    if condition in (NONE, REPARSED):
        return with_tokens(strip(gold))
    return with_tokens(gold, typed=condition == TYPES)


def _group_by_sentence(
    pieces: Sequence[Sequence[Node]], parses: Sequence[Node], sentences: Sequence[Sequence[Node]]
) -> Iterator[list[Node]]:
    """Yield the parses of each sentence's pieces."""
    remaining = zip(pieces, parses, strict=True)
    for tokens in sentences:
        group = []
        length = 0
        while length < len(tokens):
            piece, parse = next(remaining)
            group.append(parse)
            length += len(piece)
        yield group
