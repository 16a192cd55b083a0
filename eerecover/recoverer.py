"""The Python interface."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import TypedDict, TypeVar, Unpack, cast

from eerecover.analysis import Analysis, TreeT, analysis_of, words_of
from eerecover.batching import bounded_batches
from eerecover.errors import EERecoverWarning
from eerecover.language import FOREIGN_ADVICE, is_foreign
from eerecover.model import Model, load_model
from eerecover.options import Options, parse_types
from eerecover.pipeline import Pipeline, Result
from eerecover.pronouns.reader import BATCH_SIZE
from eerecover.pronouns.styles import restyle
from eerecover.restoration import LEAST_SCORE, Request, Restored, marked_request, restore
from eerecover.trees.convert import like, to_node
from eerecover.trees.node import walk

Speakers = Iterable[str | None] | None  # a name for each tree or line
Item = TypeVar("Item")


class Keywords(TypedDict, total=False):
    """The command's options, as keyword arguments."""

    pronoun_style: str
    types: str | Iterable[str] | None
    min_score: float
    redo: bool
    resolve: bool


class Recoverer:
    """A loaded model; get one from ``load``. It keeps no state between calls and never changes a tree it is given."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def recover(self, tree: TreeT, **options: Unpack[Keywords]) -> TreeT:
        """A new tree of the same class, with its empty elements."""
        return self.recover_document([tree], **options)[0]

    def recover_document(
        self, trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Keywords]
    ) -> list[TreeT]:
        """Recover the trees of one document in order, each in the context of those before it."""
        chosen = _options(self._model, **options)
        return [self._output(tree, result, chosen) for tree, result in self._run(trees, speakers, chosen)]

    def analyze(self, tree: TreeT, **options: Unpack[Keywords]) -> Analysis[TreeT]:
        """The recovered tree with its comma decisions, clauses and empty elements."""
        return self.analyze_document([tree], **options)[0]

    def analyze_document(
        self, trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Keywords]
    ) -> list[Analysis[TreeT]]:
        """``analyze`` for the trees of one document. With ``resolve=True``, an antecedent may be in an earlier one."""
        chosen = _options(self._model, **options)
        return [
            analysis_of(self._output(tree, result, chosen), result)
            for tree, result in self._run(trees, speakers, chosen)
        ]

    def restore_pronouns(
        self,
        lines: str | Iterable[str],
        *,
        speakers: Speakers = None,
        given: bool = False,
        min_score: float = LEAST_SCORE,
    ) -> list[Restored]:
        """The dropped pronouns of plain text, for each line. A blank line starts a new document.

        With ``given``, the positions are those marked ``*pro*``.
        """
        if isinstance(lines, str):
            lines = io.StringIO(lines, newline=None)
        pairs = _with_speakers([line.rstrip("\r\n") for line in lines], speakers)
        requests = starmap(marked_request if given else Request, pairs)
        return [restored for _, restored in restore(self._model, requests, Options(min_score=min_score).min_score)]

    def _run(self, trees: Iterable[TreeT], speakers: Speakers, options: Options) -> Iterator[tuple[TreeT, Result]]:
        if isinstance(trees, str) or hasattr(trees, "label"):
            raise TypeError("a document is a list of trees; use recover or analyze for one tree")
        pipeline = Pipeline(self._model, options)
        items = ((tree, to_node(tree), name) for tree, name in _with_speakers(list(trees), speakers))
        for batch in bounded_batches(items, BATCH_SIZE, size=lambda item: sum(1 for _ in walk(item[1]))):
            given, nodes, names = zip(*batch, strict=True)
            yield from zip(given, pipeline.recover_batch(nodes, (), names), strict=True)

    def _output(self, original: TreeT, result: Result, options: Options) -> TreeT:
        if is_foreign(words_of(result), self._model.grammar):
            warnings.warn(FOREIGN_ADVICE, EERecoverWarning, stacklevel=2)
        return cast(TreeT, like(original, restyle(result.tree, options.pronoun_style, self._model.grammar)))


def load(model: str | os.PathLike[str] = "default", *, encoder: str | os.PathLike[str] | None = None) -> Recoverer:
    """``default``, ``bert``, or a file that ``eerecover train`` wrote. ``encoder`` is a folder with a copy of BERT."""
    if model == "default" and encoder is None:
        return _default()
    return Recoverer(load_model(model if isinstance(model, str) else Path(model), os.fspath(encoder or "")))


def recover(tree: TreeT, **options: Unpack[Keywords]) -> TreeT:
    """``Recoverer.recover`` with the default model.

    >>> recover("(IP (VP (VV 睡) (AS 了)))", pronoun_style="none")
    '(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 睡) (AS 了)))'
    """
    return _default().recover(tree, **options)


def recover_document(trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Keywords]) -> list[TreeT]:
    """``Recoverer.recover_document`` with the default model."""
    return _default().recover_document(trees, speakers=speakers, **options)


def analyze(tree: TreeT, **options: Unpack[Keywords]) -> Analysis[TreeT]:
    """``Recoverer.analyze`` with the default model."""
    return _default().analyze(tree, **options)


def _with_speakers(items: list[Item], speakers: Speakers) -> list[tuple[Item, str | None]]:
    names = [None] * len(items) if speakers is None else list(speakers)
    if len(names) != len(items) or isinstance(speakers, str):
        raise ValueError(f"speakers must be a list of {len(items)} names, one for each tree or line")
    return list(zip(items, names, strict=True))


@cache
def _default() -> Recoverer:
    return Recoverer(load_model())


def _options(
    model: Model,
    /,
    pronoun_style: str = "tag",
    types: str | Iterable[str] | None = None,
    min_score: float = 0.0,
    redo: bool = False,
    resolve: bool = False,
) -> Options:
    return Options(pronoun_style, None if types is None else parse_types(types, model.types), min_score, redo, resolve)
