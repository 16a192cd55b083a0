"""How a new model scores on trees that it has not learnt from, beside the default."""

import random
from collections.abc import Iterator, Mapping, Sequence

from eerecover.doc import Doc, docs_of
from eerecover.evaluation.report import Report
from eerecover.evaluation.scored import Scored, characters_of
from eerecover.io.corpus import GoldDocument
from eerecover.io.reader import UNPARSED, RawSentence
from eerecover.jobs.reporting import Reporter, counted
from eerecover.model.model import Model
from eerecover.recoverer import Recoverer
from eerecover.training.adapt import in_parts
from eerecover.trees.empties import strip
from eerecover.trees.node import Node, overt_words

MIN_TREES = 100  # of fewer, none is held out
_HELD_OUT_SHARE = 0.2
_MAX_HELD_OUT = 1000  # trees
_NOTABLE_LOSS = 1.0  # of typed F
_GOLD = "their brackets"


def count_trees(corpus: Sequence[GoldDocument]) -> int:
    return sum(len(document.gold) for document in corpus)


def hold_out(corpus: Sequence[GoldDocument], seed: int) -> tuple[list[GoldDocument], list[GoldDocument]]:
    """Return the trees to learn from, and a seeded fifth to score on, in runs of neighbouring trees."""
    parts = in_parts(corpus)
    random.Random(seed).shuffle(parts)
    wanted = min(_HELD_OUT_SHARE * count_trees(parts), _MAX_HELD_OUT)
    held_out: list[GoldDocument] = []
    while count_trees(held_out) < wanted:
        held_out.append(parts.pop())
    return parts, held_out


def report_scores(new: Model, default: Model | None, dev: Sequence[GoldDocument], reporter: Reporter) -> None:
    """Say each model's typed F for each kind of input, and warn if the new one is the worse."""
    scores = typed_scores(new, dev)
    of_default = typed_scores(default, dev) if default else {}
    reporter.say(f"typed F on {counted(count_trees(dev), 'held-out tree')}:")
    for source, score in scores.items():
        beside = f", default {of_default[source]:.1f}" if source in of_default else ""
        reporter.say(f"  from {source}: new model {score:.1f}{beside}")
    if scores[_GOLD] < of_default.get(_GOLD, 0.0) - _NOTABLE_LOSS:
        remedy = "give it more trees" if new.encoder else "give it more trees, or train with --base default"
        reporter.warn(f"the default model scores higher on these trees; use that one, or {remedy}")


def typed_scores(model: Model, dev: Sequence[GoldDocument]) -> Mapping[str, float]:
    """Return the model's typed F from the stripped trees, from their parses if any, and from raw text if it can."""
    recoverer, reports = Recoverer(model), dict[str, Report]()
    for document in dev:
        for source, gold, docs in _inputs(document, model.encoder is not None):
            report = reports.setdefault(source, Report("collins"))
            for tree, doc in zip(gold, recoverer.annotate(docs), strict=True):
                report.add(Scored.of("", "", tree).in_characters(), Scored.of("", "", doc.tree).in_characters())
    return {source: report.metrics["typed"].f for source, report in reports.items()}


def parsing_score(model: Model, dev: Sequence[GoldDocument]) -> float:
    """Return the model's F for brackets from raw text, on a bounded number of these trees."""
    recoverer, report = Recoverer(model), Report("collins")
    for document in dev:
        if report.trees < _MAX_HELD_OUT:
            trees, docs = _as_raw_text(document)
            for tree, doc in zip(trees, recoverer.annotate(docs), strict=True):
                report.add(Scored.of("", "", tree).in_characters(), Scored.of("", "", doc.tree).in_characters())
    return report.metrics["brackets"].f


def _inputs(document: GoldDocument, can_parse: bool) -> Iterator[tuple[str, Sequence[Node], Iterator[Doc]]]:
    yield _GOLD, document.gold, docs_of(map(strip, document.gold))
    if document.parsed:
        yield "their parses", document.gold, docs_of(document.parsed)
    if can_parse:
        yield "raw text", *_as_raw_text(document)


def _as_raw_text(document: GoldDocument) -> tuple[list[Node], Iterator[Doc]]:
    trees = [tree for tree in document.gold if characters_of("".join(overt_words(tree)))]
    texts = (RawSentence(characters_of("".join(overt_words(tree))), line=1, start=0) for tree in trees)
    return trees, (Doc(UNPARSED, number, text=text) for number, text in enumerate(texts))
