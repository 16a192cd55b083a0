"""How well one model does on test documents, stage by stage."""

from collections import Counter
from collections.abc import Sequence

from eerecover.evaluation.scores import Counts
from eerecover.experiments.restoration import accuracy, guess_lessons
from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.experiments.trials import headline, recover_corpus, run_trial
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.syntax.imitation import DIALECTS
from eerecover.training.instances import read_answers
from eerecover.training.pronoun_data import from_trees
from eerecover.training.train import Progress

_LEAST_SCORES = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)


def measure_accuracy(model: Model, test: Sequence[GoldDocument], progress: Progress) -> Tables:
    real = ["parsed"] if any(document.parsed for document in test) else []
    scores = {
        form: run_trial(model, test, form).scores
        for form in progress([*(model.grammar.forms or DIALECTS), *real], "inputs")
    }
    main = ["plain", *real]
    genres = sorted({document.genre for document in test})
    by_genre = {genre: [document for document in test if document.genre == genre] for genre in genres}
    return {
        "F by input": [
            {"input": form, **{metric: round(counts.f, 2) for metric, counts in result.metrics.items()}}
            for form, result in scores.items()
        ],
        "typed F by type": [
            {"type": kind, "gold": counts.gold, **{form: round(scores[form].types[kind].f, 2) for form in main}}
            for kind, counts in sorted(scores["plain"].types.items())
        ],
        "F by genre": [
            {"genre": genre, **headline({form: run_trial(model, part, form) for form in main})}
            for genre, part in by_genre.items()
            if len(genres) > 1
        ],
        "typed precision and recall by --min-score": [_at_least(model, test, main, least) for least in _LEAST_SCORES],
        "commas and arguments": [row for form in main for row in _clause_stages(model, test, form)],
        "pronouns at gold positions": _pronouns(model, test),
    }


def _at_least(model: Model, test: Sequence[GoldDocument], forms: list[str], least: float) -> Row:
    row: Row = {"min-score": str(least)}
    for form in forms:
        typed = run_trial(model, test, form, least).scores.metrics["typed"]
        row |= {f"{form} P": round(typed.precision, 2), f"{form} R": round(typed.recall, 2)}
    return row


def _clause_stages(model: Model, test: Sequence[GoldDocument], form: str) -> list[Row]:
    ends, arguments, commas = Counts(), Counts(), 0
    for gold, doc in recover_corpus(model, test, form):
        answers, sentence = read_answers(gold, model.grammar, model.lexicon), doc.sentence
        if answers is None or not doc.words:
            continue
        commas += len(doc.commas)
        ends.add(answers.sentence_ends, doc.clauses.sentence_ends)
        clauses = doc.clauses.innermost_first
        pairs = [(verb, node) for clause in clauses for verb, nodes in clause.arguments.items() for node in nodes]
        arguments.add(answers.arguments, [(sentence.head[verb], sentence.head[node]) for verb, node in pairs])
    accuracy = percent(commas - (ends.gold + ends.test - 2 * ends.right), commas)
    return [
        {"decision": "end-of-sentence comma", "input": form, **ends.as_dict(), "commas": commas, "accuracy": accuracy},
        {"decision": "argument", "input": form, **arguments.as_dict()},
    ]


def _pronouns(model: Model, test: Sequence[GoldDocument]) -> list[Row]:
    if model.pronouns is None:
        return []
    pairs = guess_lessons(model, (from_trees(document, model.grammar, model.lexicon) for document in test))
    if not pairs:
        return []
    commonest, count = Counter(gold for gold, _ in pairs.elements()).most_common(1)[0]
    return [
        {"system": "generation network", "*pro*": pairs.total(), "accuracy": accuracy(pairs)},
        {"system": f"always {commonest}", "*pro*": pairs.total(), "accuracy": percent(count, pairs.total())},
    ]
