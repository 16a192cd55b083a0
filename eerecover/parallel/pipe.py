"""A user's trees in Python as a lazy stream: each is converted, recovered here or by workers, and converted back."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NamedTuple

from eerecover.doc import Doc, batches_of_docs
from eerecover.errors import EERecoverWarning, InputError
from eerecover.io.batching import PrecedingBatches
from eerecover.io.convert import to_class_of, to_node
from eerecover.io.nested import find_trees, is_nested_tree
from eerecover.learn.collector import rare_collections
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.trees.node import FAILED_PARSE, Node
from eerecover.writers.analysis import Analysis, analysis_of, with_tree
from eerecover.writers.pronoun_styles import restyle

_SKIPPED = object()  # stands for a bad tree, whose place a failed parse keeps


class PipedTree(NamedTuple):
    """A recovered tree, with its analysis if one was asked for."""

    tree: Node
    analysis: Analysis[Any] | None
    is_foreign: bool


@dataclass(frozen=True)
class TreeWork:
    """What is done to each batch of trees. ``new_annotator`` starts a run of the pipeline."""

    new_annotator: Callable[[], Callable[[Sequence[Doc]], None]]
    pronoun_style: str
    analyses: bool

    def __call__(self, batches: Iterable[list[Doc]], preceding: PrecedingBatches | None) -> Iterator[list[PipedTree]]:
        annotate = self.new_annotator()
        if preceding:  # only for what the stages remember
            for docs in chain(preceding.opening, preceding.earlier):
                annotate([Doc(doc.tree, doc.number, doc.speaker, is_context=True) for doc in docs])
            for docs in preceding.last:
                annotate(docs)
        for docs in batches:
            annotate(docs)
            yield list(map(self._result, docs))

    def _result(self, doc: Doc) -> PipedTree:
        grammar = doc.sentence.grammar
        analysis = analysis_of(None, doc) if self.analyses else None
        return PipedTree(restyle(doc.tree, self.pronoun_style, grammar), analysis, is_foreign(doc.words, grammar))


def trees_of_document(document: Any) -> Iterable[Any]:
    """Return the trees of an iterable, or those inside a dictionary such as HanLP's ``Document``."""
    if isinstance(document, str) or hasattr(document, "label") or is_nested_tree(document):
        raise TypeError("a document is a list of trees; use recover or analyze for one tree")
    if not isinstance(document, Mapping):
        trees: Iterable[Any] = document
        return trees
    found = [tree.tree or "(())" for tree in find_trees(document)]
    if not found:
        raise InputError("no field of this dictionary holds trees; with HanLP, ask for the task 'con'")
    return found


class TreeStream:
    """One pass over a user's trees. A bad one is skipped with a warning, or raises once those before it are out."""

    def __init__(
        self, trees: Iterable[Any], speakers: Iterable[str | None] | None, skips: bool, names_index: bool = True
    ) -> None:
        self._trees = trees
        self._speakers = speakers
        self._skips = skips
        self._names_index = names_index
        self._waiting: deque[Any] = deque()  # the user's trees that have been read, and not yet answered
        self._error: Exception | None = None

    def results(self, work: TreeWork, jobs: int = 1, uses_torch: bool = False) -> Iterator[Any]:
        """Yield each recovered tree in the class that it came in, or its ``Analysis`` if the work makes those."""
        outputs = self._outputs(work, jobs, uses_torch)
        while (answers := self._next_answers(outputs)) is not None:
            for answer, is_foreign_tree in answers:
                if is_foreign_tree:
                    warnings.warn(FOREIGN_ADVICE, EERecoverWarning, stacklevel=2)
                yield answer
        if self._error:
            raise self._error

    @rare_collections()
    def _next_answers(self, outputs: Iterator[list[PipedTree]]) -> list[tuple[Any, bool]] | None:
        """Return the next batch's answers, each with whether its words are foreign, or None after the last."""
        if (batch := next(outputs, None)) is None:
            return None
        answers = []
        for result in batch:
            original = self._waiting.popleft()
            if original is not _SKIPPED:
                tree = to_class_of(original, result.tree)
                answer = tree if result.analysis is None else with_tree(result.analysis, tree)
                answers.append((answer, result.is_foreign))
        return answers

    def _outputs(self, work: TreeWork, jobs: int, uses_torch: bool) -> Iterator[list[PipedTree]]:
        batches = batches_of_docs(self._docs())
        if jobs == 1:
            yield from work(batches, None)
            return
        from eerecover.parallel.workers import in_pool, inherited_work, local_pool  # slow to import

        with local_pool(jobs, uses_torch, work) as pool:
            yield from in_pool(inherited_work, batches, lambda docs: [doc.number == 0 for doc in docs], pool)

    def _docs(self) -> Iterator[Doc]:
        speakers = repeat(None) if self._speakers is None else iter(self._speakers)
        for index, tree in enumerate(self._trees):
            try:
                speaker = next(speakers)
            except StopIteration:
                self._error = ValueError(f"trees[{index}] has no speaker; give a name or None for each tree")
                return
            try:
                node = to_node(tree)
            except InputError as error:
                message = f"trees[{index}]: {str(error).removeprefix('<string>:1: ')}"
                if not self._skips:
                    self._error = type(error)(message) if self._names_index else error
                    return
                warnings.warn(f"skipped {message}", EERecoverWarning, stacklevel=2)
                tree, node = _SKIPPED, FAILED_PARSE
            self._waiting.append(tree)
            yield Doc(node, index, speaker)
