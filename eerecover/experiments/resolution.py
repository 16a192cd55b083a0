"""Zhang et al.'s table 7: zero-pronoun resolution by the ZPSNN, with and without the recovered pronoun."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eerecover.doc import Candidate, docs_of
from eerecover.evaluation.scores import Counts
from eerecover.evaluation.significance import paired_p
from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.io.batching import bounded_batches
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import BATCH_SIZE
from eerecover.pronouns.resolver.mentions import Mentions
from eerecover.pronouns.resolver.problem import NOTHING, SPEAKER, Phrase, Problem
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.recoverer import Recoverer
from eerecover.syntax.sentence import Sentence
from eerecover.training.antecedents import Answer, answers
from eerecover.training.pronoun_data import labelled_gaps
from eerecover.trees.empties import strip
from eerecover.trees.labels import DROPPED_PRONOUN

BASELINES = ("current speaker", "nearest subject")
PLAIN, FULL = "ZPSNN", "ZPSNN+NRM"


class Gapped(NamedTuple):
    """A sentence and the zero pronouns to resolve in it, in order."""

    sentence: Sentence
    speaker: str | None
    gaps: list[Candidate]


def resolve_document(
    model: Model, plain: Resolver | None, document: Sequence[Gapped], anaphoric: bool
) -> dict[str, list[Phrase | str]]:
    """Each system's answer for each gap. ``plain`` is the ranker that was trained without pronouns, if any."""
    mentions, pronouns = Mentions(), list(_pronouns(model, document, anaphoric))
    full: list[Problem] = []
    bare: list[Problem] = []
    for sentence, speaker, gaps in document:
        mentions.add(sentence, speaker)
        for gap in gaps:
            full.append(mentions.problem(gap, pronouns[len(full)]))
            bare.append(mentions.problem(gap, None))
    found: dict[str, list[Phrase | str]] = {
        "current speaker": [SPEAKER] * len(bare),
        "nearest subject": [_nearest_subject(problem) for problem in bare],
    }
    if plain:
        found[PLAIN] = plain.resolve(bare, [None] * len(bare), anaphoric)
    assert model.resolver  # a model has both networks, or neither
    chosen = model.resolver.ranker.resolve(full, pronouns, anaphoric)
    overt = model.grammar.overt_pronouns
    return found | {
        FULL: [choice if pronoun in overt else NOTHING for choice, pronoun in zip(chosen, pronouns, strict=True)]
    }


def _pronouns(model: Model, document: Sequence[Gapped], overt: bool) -> Iterator[str]:
    reader, context, line, classes = (
        model.require_pronouns().reader(),
        TreeContext(),
        None,
        model.require_pronouns().network.classes,
    )
    allowed = [not overt or name in model.grammar.overt_pronouns for name in classes]
    for batch in bounded_batches(document, BATCH_SIZE, size=lambda _: 1):
        lines, gaps = [], []
        for number, (sentence, speaker, candidates) in enumerate(batch):
            context.add(sentence)
            lines.append(
                line := Line(sentence.words, speaker, line, model.require_pronouns().network.vocabulary.persons)
            )
            gaps += [Gap(number, candidate.gap, context.cues(candidate)) for candidate in candidates]
        reader.read(lines)
        yield from (classes[best] for best in (reader.pronouns(gaps).classes * allowed).argmax(axis=1).tolist())


def _nearest_subject(problem: Problem) -> Phrase | str:
    earlier = (choice.referent for choice in problem.choices if not any("=later" in f for f in choice.features))
    return next((p for p in earlier if isinstance(p, Phrase) and p.role.startswith("subject")), NOTHING)


def compare_resolvers(model: Model, plain: Resolver, test: Sequence[GoldDocument]) -> Tables:
    """An answer is right if it is the gold pronoun's party, or has the same last word as the linked phrase."""
    tables = {"given anaphoric gaps in gold trees: accuracy": _table(model, plain, test, detected=False)}
    if parsed := [document for document in test if document.parsed]:
        tables["detected gaps in automatic parses (table 7): F"] = _table(model, plain, parsed, detected=True)
    return tables


def _table(model: Model, plain: Resolver, test: Sequence[GoldDocument], detected: bool) -> list[Row]:
    totals: dict[str, dict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
    right: dict[str, list[float]] = defaultdict(list)
    for document in test:
        wanted = {
            key: answer
            for key, answer in answers(document, model.grammar, model.lexicon).items()
            if answer.is_anaphoric()
        }
        gapped = dict(_detected(model, document) if detected else _given(model, document, wanted))
        keys = [(number, gap.gap) for number, found in gapped.items() for gap in found.gaps]
        for system, choices in resolve_document(model, plain, list(gapped.values()), not detected).items():
            made = {key: choice for key, choice in zip(keys, choices, strict=True) if choice != NOTHING}
            correct = {key for key, choice in made.items() if key in wanted and wanted[key].accepts(choice)}
            right[system] += [float(key in correct) for key in wanted]
            for genre in (document.genre, "all"):
                counts = totals[genre][system]
                counts.gold, counts.test, counts.right = (
                    counts.gold + len(wanted),
                    counts.test + len(made),
                    counts.right + len(correct),
                )
    rows: list[Row] = []
    for genre in sorted(totals, key=lambda name: (name == "all", name)):
        row: Row = {"genre": genre, "gaps": totals[genre][FULL].gold}
        for system, counts in totals[genre].items():
            if detected and system not in BASELINES:
                row |= {f"{system} R": round(counts.recall, 2), f"{system} P": round(counts.precision, 2)}
            row[system] = round(counts.f, 2) if detected else percent(counts.right, counts.gold)
        rows.append(row | {"p": round(paired_p(right[PLAIN], right[FULL]), 4) if genre == "all" else None})
    return rows


def _given(model: Model, document: GoldDocument, wanted: dict[tuple[int, int], Answer]) -> Iterator[tuple[int, Gapped]]:
    """The gold trees lend their gaps, and lose their function tags."""
    for number, gold in enumerate(document.gold):
        if found := labelled_gaps(gold, None, model.grammar, model.lexicon):
            sentence = Sentence(strip(gold), model.grammar, model.lexicon)
            yield (
                number,
                Gapped(sentence, document.speaker(number), [gap for gap, _ in found[1] if (number, gap.gap) in wanted]),
            )


def _detected(model: Model, document: GoldDocument) -> Iterator[tuple[int, Gapped]]:
    for doc in Recoverer(model).annotate(docs_of(document.parsed)):
        if doc.words:
            gaps = [prediction.candidate for prediction in doc.added if prediction.type == DROPPED_PRONOUN]
            yield doc.number, Gapped(doc.sentence, document.speaker(doc.number), gaps)
