"""How well a model restores the pronouns of labelled text and trees."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean

from eerecover.evaluation.scores import Counts
from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.io.batching import bounded_batches
from eerecover.model.model import Model
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.nrm.reader import BATCH_SIZE
from eerecover.pronouns.restoration import MIN_PRONOUN_SCORE, Request
from eerecover.recoverer import Recoverer
from eerecover.text.turns import Mark, Passage
from eerecover.training.corpora import Labelled
from eerecover.training.pronoun_data import LabelledDocument, from_text, from_trees
from eerecover.training.train import Progress

Pairs = Counter[tuple[str, str]]  # of the gold class and the model's


def measure_restoration(model: Model, test: Labelled, progress: Progress, least: float = MIN_PRONOUN_SCORE) -> Tables:
    """Each file of text is a domain. The model is not told which."""
    grammar, lexicon = model.grammar, model.lexicon
    names = sorted({passage.name for passage in test.passages})
    rows: list[Row] = []
    columns: dict[str, list[float]] = defaultdict(list)
    confusion: Pairs = Counter()
    for name in progress(names, "files"):
        passages = [passage for passage in test.passages if passage.name == name]
        pairs, (both, places) = type_given(model, passages), find_pronouns(model, passages, least)
        confusion += pairs
        figures = {"given": accuracy(pairs), "P": both.precision, "R": both.recall, "F": both.f, "position F": places.f}
        for key, value in figures.items():
            columns[key].append(value)
        rows.append(
            {"file": name, "pronouns": pairs.total()} | {key: round(value, 2) for key, value in figures.items()}
        )
    if len(rows) > 1:
        rows.append(
            {"file": "mean", "pronouns": None} | {key: round(mean(values), 2) for key, values in columns.items()}
        )
    abstract = [
        p for p in test.passages if any(m.pronoun not in grammar.overt_pronouns for t in p.turns for m in t.marks)
    ]
    kinds = {
        "text with abstract labels": [from_text(passage, grammar, lexicon) for passage in test.passages if abstract],
        "trees": [from_trees(document, grammar, lexicon) for document in test.documents],
    }
    return {
        "overt pronouns in text: accuracy at given positions, and P, R and F of position and pronoun": rows,
        "confusion at given positions (rows are gold)": [
            {"gold": gold, **{guess: confusion[gold, guess] for guess in grammar.overt_pronouns}}
            for gold in grammar.overt_pronouns
            if confusion
        ],
        **{
            f"all 14 classes at given positions, {kind}": by_class(guess_lessons(model, lessons), grammar.pronouns)
            for kind, lessons in kinds.items()
        },
    }


def accuracy(pairs: Pairs) -> float:
    return percent(sum(count for (gold, guess), count in pairs.items() if gold == guess), pairs.total())


def by_class(pairs: Pairs, classes: Sequence[str]) -> list[Row]:
    """A class's accuracy is its recall."""
    rows: list[Row] = []
    for name in classes if pairs else ():
        gold, guessed = (sum(count for pair, count in pairs.items() if pair[side] == name) for side in (0, 1))
        right = pairs[name, name]
        rows.append(
            {"class": name, "gold": gold, "accuracy": percent(right, gold), "precision": percent(right, guessed)}
        )
    return rows and [*rows, {"class": "all", "gold": pairs.total(), "accuracy": accuracy(pairs)}]


def _overt(model: Model, passages: Iterable[Passage]) -> Iterator[tuple[Request, list[Mark]]]:
    for passage in passages:
        for text, speaker, marks in passage.turns:
            yield Request(text, speaker), [mark for mark in marks if mark.pronoun in model.grammar.overt_pronouns]
        yield Request(""), []


def type_given(model: Model, passages: Sequence[Passage]) -> Pairs:
    """As ``eerecover pronouns --given`` does it."""
    lines = list(_overt(model, passages))
    results = Recoverer(model).restore_requests(
        (request._replace(given=[mark.offset for mark in marks]) for request, marks in lines)
    )
    return Counter(
        (mark.pronoun, found.pronoun)
        for (_, marks), (_, restored) in zip(lines, results, strict=True)
        for mark, found in zip(marks, restored.pronouns, strict=True)
    )


def find_pronouns(model: Model, passages: Sequence[Passage], least: float) -> tuple[Counts, Counts]:
    """Counts of exact offsets with their pronouns, and of offsets alone."""
    lines, both, places = list(_overt(model, passages)), Counts(), Counts()
    for (_, marks), (_, restored) in zip(
        lines, Recoverer(model).restore_requests((request for request, _ in lines), least), strict=True
    ):
        found = [(p.offset, p.pronoun) for p in restored.pronouns if p.pronoun in model.grammar.overt_pronouns]
        both.add([mark[:2] for mark in marks], found)
        places.add([mark.offset for mark in marks], [offset for offset, _ in found])
    return both, places


def guess_lessons(model: Model, lessons: Iterable[LabelledDocument]) -> Pairs:
    """The likeliest of all the classes, at each labelled position."""
    pairs: Pairs = Counter()
    stage = model.require_pronouns()
    for lesson in lessons:
        reader, line = stage.reader(), None
        for batch in bounded_batches(lesson.lines, BATCH_SIZE, size=lambda _: 1):
            lines = []
            for words, speaker, _ in batch:
                lines.append(line := Line(words, speaker, line, stage.network.vocabulary.persons))
            labels = [(number, label) for number, labelled in enumerate(batch) for label in labelled.labels]
            reader.read(lines)
            guesses = reader.pronouns([Gap(number, label.position, label.cues) for number, label in labels]).classes
            best = (stage.network.classes[number] for number in guesses.argmax(axis=1).tolist())
            pairs.update(zip((label.pronoun for _, label in labels), best, strict=True))
    return pairs
