"""How well one model does on test documents, stage by stage."""

from collections import Counter
from collections.abc import Sequence

from eerecover.evaluation.scores import Counts
from eerecover.experiments.own_brackets import mending_row, raw_text_row
from eerecover.experiments.restoration import accuracy_of, classify_trees
from eerecover.experiments.results import Row, Tables, percent
from eerecover.experiments.trials import main_scores, recover_corpus, run_trial
from eerecover.io.corpus import PARSERS, GoldDocument
from eerecover.model.model import Model
from eerecover.syntax.imitation import DIALECTS
from eerecover.training.instances import read_answers
from eerecover.training.progress import Progress

_MIN_SCORES = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


def measure_accuracy(model: Model, test: Sequence[GoldDocument], progress: Progress) -> Tables:
    """Return the model's scores by form of input, type, genre and threshold, and those of its other stages."""
    parsers = [parser for parser in PARSERS if any(document.parses(parser) for document in test)]
    all_forms = [*(model.grammar.forms or DIALECTS), *parsers]
    main_forms = ["plain", *parsers]
    scores = {form: run_trial(model, test, form).scores for form in progress(all_forms, "inputs")}
    mended_forms = ["plain", "merged", *parsers] if model.encoder else []
    return {
        "F by input": [
            {"input": form, **{metric: round(counts.f, 2) for metric, counts in result.metrics.items()}}
            for form, result in scores.items()
        ],
        "F with --mend": [mending_row(model, test, form) for form in progress(mended_forms, "mending")],
        "F from raw text": [raw_text_row(model, test)] if model.encoder else [],
        "typed F by type": [
            {"type": name, "gold": counts.gold, **{form: round(scores[form].types[name].f, 2) for form in main_forms}}
            for name, counts in sorted(scores["plain"].types.items())
        ],
        "F by genre": _genre_rows(model, test, main_forms),
        "typed precision and recall by --min-score": [
            _min_score_row(model, test, main_forms, min_score) for min_score in _MIN_SCORES
        ],
        "commas and arguments": [row for form in main_forms for row in _clause_stage_rows(model, test, form)],
        "pronouns at gold positions": _pronoun_rows(model, test),
    }


def _genre_rows(model: Model, test: Sequence[GoldDocument], forms: list[str]) -> list[Row]:
    genres = sorted({document.genre for document in test})
    if len(genres) < 2:
        return []
    rows: list[Row] = []
    for genre in genres:
        documents = [document for document in test if document.genre == genre]
        rows.append({"genre": genre, **main_scores({form: run_trial(model, documents, form) for form in forms})})
    return rows


def _min_score_row(model: Model, test: Sequence[GoldDocument], forms: list[str], min_score: float) -> Row:
    row: Row = {"min-score": str(min_score)}
    for form in forms:
        typed = run_trial(model, test, form, min_score).scores.metrics["typed"]
        row |= {f"{form} P": round(typed.precision, 2), f"{form} R": round(typed.recall, 2)}
    return row


def _clause_stage_rows(model: Model, test: Sequence[GoldDocument], form: str) -> list[Row]:
    """Return the scores of the comma classifier and of the argument classifier."""
    ends = Counts()
    arguments = Counts()
    commas = 0
    for gold, doc in recover_corpus(model, test, form):
        answers = read_answers(gold, model.grammar, model.lexicon)
        if answers is None or not doc.words:
            continue
        commas += len(doc.commas)
        ends.add(answers.sentence_ends, doc.clauses.sentence_ends)
        head = doc.sentence.head
        found = [
            (head[verb], head[node])
            for clause in doc.clauses.innermost_first
            for verb, nodes in clause.arguments.items()
            for node in nodes
        ]
        arguments.add(answers.arguments, found)
    missed_ends = ends.gold - ends.right
    false_ends = ends.test - ends.right
    accuracy = percent(commas - missed_ends - false_ends, commas)
    return [
        {"decision": "end-of-sentence comma", "input": form, **ends.as_dict(), "commas": commas, "accuracy": accuracy},
        {"decision": "argument", "input": form, **arguments.as_dict()},
    ]


def _pronoun_rows(model: Model, test: Sequence[GoldDocument]) -> list[Row]:
    """Return the pronoun network's accuracy, beside that of always giving the commonest class."""
    if model.pronouns is None:
        return []
    confusion = classify_trees(model, test)
    total = confusion.total()
    if not total:
        return []
    commonest, count = Counter(gold for gold, _ in confusion.elements()).most_common(1)[0]
    return [
        {"system": "generation network", "*pro*": total, "accuracy": accuracy_of(confusion)},
        {"system": f"always {commonest}", "*pro*": total, "accuracy": percent(count, total)},
    ]
