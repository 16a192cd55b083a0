"""The Python interface."""

import os
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack, cast

from eerecover.analysis import Analysis, TreeT, clauses_of, commas_of, empties_of, words_of
from eerecover.errors import EERecoverWarning
from eerecover.language import FOREIGN_ADVICE, is_foreign
from eerecover.model import Model, load_model
from eerecover.options import Options, parse_types
from eerecover.pipeline import Pipeline, Result
from eerecover.pronouns.styles import restyle
from eerecover.trees.convert import like, to_node


class Keywords(TypedDict, total=False):
    """The command's options, as keyword arguments."""

    pronoun_style: str
    types: str | Iterable[str] | None
    min_score: float
    redo: bool


class Recoverer:
    """A loaded model; get one from ``load``. It keeps no state between calls and never changes a tree it is given."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def recover(self, tree: TreeT, **options: Unpack[Keywords]) -> TreeT:
        """A new tree of the same class, with its empty elements."""
        return self.recover_document([tree], **options)[0]

    def recover_document(self, trees: Iterable[TreeT], **options: Unpack[Keywords]) -> list[TreeT]:
        """Recover the trees of one document in order, each in the context of those before it."""
        if isinstance(trees, str) or hasattr(trees, "label"):
            raise TypeError("recover_document takes a list of trees; use recover for one tree")
        chosen = _options(**options)
        pipeline = Pipeline(self._model, chosen)
        return [self._output(tree, pipeline.recover(to_node(tree)), chosen) for tree in trees]

    def analyze(self, tree: TreeT, **options: Unpack[Keywords]) -> Analysis[TreeT]:
        """The recovered tree with its comma decisions, clauses and empty elements."""
        chosen = _options(**options)
        result = Pipeline(self._model, chosen).recover(to_node(tree))
        output = self._output(tree, result, chosen)
        return Analysis(output, words_of(result), commas_of(result), clauses_of(result), empties_of(result))

    def _output(self, original: TreeT, result: Result, options: Options) -> TreeT:
        if is_foreign(words_of(result), self._model.grammar):
            warnings.warn(FOREIGN_ADVICE, EERecoverWarning, stacklevel=2)
        return cast(TreeT, like(original, restyle(result.tree, options.pronoun_style, self._model.grammar)))


def load(model: str | os.PathLike[str] = "default") -> Recoverer:
    """The model that ships with the package, or one that ``eerecover train`` wrote."""
    return _default() if model == "default" else Recoverer(load_model(Path(model)))


def recover(tree: TreeT, **options: Unpack[Keywords]) -> TreeT:
    """``Recoverer.recover`` with the default model.

    >>> recover("(IP (VP (VV 睡) (AS 了)))", pronoun_style="none")
    '(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 睡) (AS 了)))'
    """
    return _default().recover(tree, **options)


def recover_document(trees: Iterable[TreeT], **options: Unpack[Keywords]) -> list[TreeT]:
    """``Recoverer.recover_document`` with the default model."""
    return _default().recover_document(trees, **options)


def analyze(tree: TreeT, **options: Unpack[Keywords]) -> Analysis[TreeT]:
    """``Recoverer.analyze`` with the default model."""
    return _default().analyze(tree, **options)


@cache
def _default() -> Recoverer:
    return Recoverer(load_model())


def _options(
    pronoun_style: str = "tag", types: str | Iterable[str] | None = None, min_score: float = 0.0, redo: bool = False
) -> Options:
    return Options(pronoun_style, None if types is None else parse_types(types), min_score, redo)
