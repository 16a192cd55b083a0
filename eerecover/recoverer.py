"""The way into the pipeline, for Python programs, the command, the stanza processor, workers and experiments."""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import starmap
from operator import length_hint
from pathlib import Path
from typing import Any, Literal, TypeVar, Unpack, cast

from eerecover.doc import Context, Doc, batches_of_docs
from eerecover.errors import EERecoverWarning, ModelError
from eerecover.io.prose import ProseReader
from eerecover.io.reader import UNPARSED, Record
from eerecover.io.spoken import SpokenLine
from eerecover.io.writer import write_tree
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.options import Options, check_min_score, complete_options
from eerecover.parallel.pipe import TreeStream, TreeWork, trees_of_document
from eerecover.pipeline import run_pipeline
from eerecover.pronouns.parsed_text import ParsingRestorer
from eerecover.pronouns.requests import Request, Wanted, marked_request, parse_roles
from eerecover.pronouns.restoration import PronounRestorer
from eerecover.pronouns.restorer import Restorer
from eerecover.records import Restored
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.writers.analysis import Analysis, ParsedSentence, TreeT, parsed_sentence_of
from eerecover.writers.pronoun_styles import restyle

Speakers = Iterable[str | None] | None  # a name for each tree or line
Item = TypeVar("Item")


class Recoverer:
    """A loaded model; get one from ``load``. It keeps no state between calls and never changes a tree it is given.

    The methods that docs/api.md lists are public. The others take and return the package's own types, and may change.
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    def recover(self, tree: TreeT, **options: Unpack[Options]) -> TreeT:
        """Return a new tree of the same class, with its empty elements."""
        return cast(TreeT, self._recover_one(tree, options, analyses=False))

    def recover_document(
        self, trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Options]
    ) -> list[TreeT]:
        """Return the trees of one document, each recovered in the context of those before it."""
        return self._recover_all(trees, speakers, options, analyses=False)

    def analyze(self, tree: TreeT, **options: Unpack[Options]) -> Analysis[TreeT]:
        """Return the recovered tree with its comma decisions, clauses and empty elements."""
        return cast(Analysis[TreeT], self._recover_one(tree, options, analyses=True))

    def analyze_document(
        self, trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Options]
    ) -> list[Analysis[TreeT]]:
        """Return an analysis of each tree of one document. With ``resolve``, an antecedent may be in an earlier one."""
        return self._recover_all(trees, speakers, options, analyses=True)

    def pipe(
        self,
        trees: Iterable[TreeT],
        *,
        speakers: Speakers = None,
        jobs: int = 1,
        progress: bool = False,
        on_error: Literal["raise", "skip"] = "raise",
        **options: Unpack[Options],
    ) -> Iterator[Analysis[TreeT]]:
        """Return a lazy iterator of what ``analyze_document`` would give, made by ``jobs`` processes.

        A bad tree raises once those before it are out. Under ``on_error="skip"`` it gets a warning and no analysis.
        """
        if not isinstance(jobs, int) or jobs < 1:
            raise ValueError(f"jobs is {jobs!r}; give a whole number from 1")
        if on_error not in ("raise", "skip"):
            raise ValueError(f"on_error is {on_error!r}; choose from raise, skip")
        if isinstance(speakers, str):
            raise ValueError("speakers must have a name for each tree")
        trees = trees_of_document(trees)
        stream = TreeStream(trees, speakers, skips=on_error == "skip")
        analyses = stream.results(self._tree_work(options, analyses=True), jobs, self.model.uses_torch)
        if not progress:
            return analyses
        from tqdm import tqdm  # slow to import

        return iter(tqdm(analyses, total=length_hint(trees) or None, unit=" trees"))

    def parse(
        self,
        text: str | Iterable[str],
        *,
        lines: bool = False,
        segmented: bool = False,
        speakers: Speakers = None,
        **options: Unpack[Options],
    ) -> list[ParsedSentence]:
        """Return an analysis of each sentence of raw text, or of its lines. A blank line starts a new document.

        With ``lines``, each line is one sentence. With ``segmented``, spaces also divide its words.
        """
        self.model.require_encoder("parse")
        options, grammar = self.complete_options(options), self.model.grammar
        spoken = enumerate(_with_speakers(_lines_of(text), speakers), 1)
        numbered = (SpokenLine(number, speaker if line.strip() else None, line) for number, (line, speaker) in spoken)
        sentences = []
        for doc in self.annotate(_unparsed_docs(ProseReader(lines, segmented).records(numbered, "<text>")), **options):
            assert doc.text is not None
            if is_foreign(doc.words, grammar):
                warnings.warn(FOREIGN_ADVICE, EERecoverWarning, stacklevel=2)
            tree = write_tree(restyle(doc.tree, options["pronoun_style"], grammar))
            sentences.append(parsed_sentence_of(tree, doc, doc.text.line))
        return sentences

    def restore_pronouns(
        self,
        lines: str | Iterable[str],
        *,
        speakers: Speakers = None,
        given: bool = False,
        min_score: float | None = None,
        roles: str | Iterable[str] | None = None,
        resolve: bool = False,
    ) -> list[Restored]:
        """Return the dropped pronouns of each line of plain text. A blank line starts a new document.

        With ``given``, the positions are those marked ``*pro*``. Otherwise ``roles`` may name those to restore.
        """
        pairs = _with_speakers(_lines_of(lines), speakers)
        requests = starmap(marked_request if given else Request, pairs)
        wanted = Wanted(None if min_score is None else check_min_score(min_score), parse_roles(roles), resolve)
        return [restored for _, restored in self.restorer(wanted).restore(requests)]

    def restorer(self, wanted: Wanted) -> Restorer[Any]:
        """Return this model's way to restore the pronouns of one stream of plain text."""
        model = self.model
        stage = model.require_pronouns()
        if stage.network.state_width:
            annotate = self.batch_annotator(resolve=wanted.resolve)
            return ParsingRestorer(annotate, model.grammar, model.lexicon, wanted)
        if wanted.resolve:
            raise ModelError("this model finds antecedents only in trees; for text, use the model 'default' or 'bert'")
        return PronounRestorer(stage, model.grammar, model.lexicon, wanted)

    def annotate(self, docs: Iterable[Doc], **options: Unpack[Options]) -> Iterator[Doc]:
        """Yield each tree of a stream of documents, once it has been through the pipeline."""
        annotate_batch = self.batch_annotator(**options)
        for batch in batches_of_docs(docs):
            annotate_batch(batch)
            yield from batch

    def batch_annotator(self, **options: Unpack[Options]) -> Callable[[Sequence[Doc]], None]:
        """Return a function that annotates one batch after another, for a caller that cuts its own batches."""
        return partial(run_pipeline, self.model, context=Context(self.complete_options(options)))

    def complete_options(self, options: Options) -> Options:
        """Return the options with their defaults filled in. Raise ``ValueError`` for a bad value."""
        options = complete_options(options, self.model.empties.inventory.types)
        if options["mend"]:
            self.model.require_encoder("mend")
        return options

    def _tree_work(self, options: Options, analyses: bool) -> TreeWork:
        options = self.complete_options(options)
        return TreeWork(partial(self.batch_annotator, **options), options["pronoun_style"], analyses)

    def _recover_one(self, tree: object, options: Options, analyses: bool) -> object:
        [result] = TreeStream([tree], None, skips=False, names_index=False).results(self._tree_work(options, analyses))
        return result

    def _recover_all(self, trees: Iterable[Any], speakers: Speakers, options: Options, analyses: bool) -> list[Any]:
        trees = list(trees_of_document(trees))
        names = [speaker for _, speaker in _with_speakers(trees, speakers)]
        return list(TreeStream(trees, names, skips=False).results(self._tree_work(options, analyses)))


def _lines_of(text: str | Iterable[str]) -> list[str]:
    """Return the lines of a string, or those given, without their ends or the BOM that ``open`` leaves in."""
    lines = io.StringIO(text, newline=None) if isinstance(text, str) else text
    return [line.lstrip("\ufeff").rstrip("\r\n") for line in lines]


def _unparsed_docs(records: Iterable[Record]) -> Iterator[Doc]:
    """Yield a ``Doc`` for each sentence of raw text."""
    number = 0
    for record in records:
        number = 0 if record.starts_document else number + 1
        yield Doc(UNPARSED, number, record.speaker, text=record.text)


def load(model: str | os.PathLike[str] = "default", *, encoder: str | os.PathLike[str] | None = None) -> Recoverer:
    """Load ``default``, ``fast``, ``bert`` or a file from ``eerecover train``. ``encoder`` is a folder of BERT."""
    if model == "default" and encoder is None:
        return _default()
    return Recoverer(load_model(model if isinstance(model, str) else Path(model), os.fspath(encoder or "")))


def recover(tree: TreeT, **options: Unpack[Options]) -> TreeT:
    """Call ``Recoverer.recover`` with the default model.

    >>> recover("(IP (VP (VV 睡) (AS 了)))", pronoun_style="none")
    '(IP (NP-SBJ (-NONE- *pro*)) (VP (VV 睡) (AS 了)))'
    """
    return _default().recover(tree, **options)


def recover_document(trees: Iterable[TreeT], *, speakers: Speakers = None, **options: Unpack[Options]) -> list[TreeT]:
    """Call ``Recoverer.recover_document`` with the default model."""
    return _default().recover_document(trees, speakers=speakers, **options)


def analyze(tree: TreeT, **options: Unpack[Options]) -> Analysis[TreeT]:
    """Call ``Recoverer.analyze`` with the default model."""
    return _default().analyze(tree, **options)


def parse(
    text: str | Iterable[str],
    *,
    lines: bool = False,
    segmented: bool = False,
    speakers: Speakers = None,
    **options: Unpack[Options],
) -> list[ParsedSentence]:
    """Call ``Recoverer.parse`` with the default model."""
    return _default().parse(text, lines=lines, segmented=segmented, speakers=speakers, **options)


def _with_speakers(items: list[Item], speakers: Speakers) -> list[tuple[Item, str | None]]:
    """Pair each tree or line with its speaker. Raise ``ValueError`` if their numbers differ."""
    names = [None] * len(items) if speakers is None else list(speakers)
    if len(names) != len(items) or isinstance(speakers, str):
        raise ValueError(f"speakers must be a list of {len(items)} names, one for each tree or line")
    return list(zip(items, names, strict=True))


@cache
def _default() -> Recoverer:
    """Return the default model, which is loaded once."""
    return Recoverer(load_model())
