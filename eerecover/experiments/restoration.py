"""How well a model restores the pronouns of labelled text and trees."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean

from eerecover.doc import Context
from eerecover.evaluation.scores import Counts
from eerecover.experiments.given_gaps import GappedSentence, likeliest_of, with_first_guesses
from eerecover.experiments.results import Row, Tables, percent
from eerecover.io.batching import BATCH_SIZE, bounded_batches
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.pronouns.discourse import Gap, Line
from eerecover.pronouns.requests import Request, Wanted
from eerecover.recoverer import Recoverer
from eerecover.syntax.grammar import Grammar
from eerecover.text.turns import Mark, Passage
from eerecover.training.corpora import Labelled
from eerecover.training.parsed_documents import unparsed_docs
from eerecover.training.progress import Progress
from eerecover.training.pronoun_data import LabelledDocument, from_text, labelled_sentences

Confusion = Counter[tuple[str, str]]  # how often each pair of a gold class and the model's class occurs


def measure_restoration(model: Model, test: Labelled, progress: Progress) -> Tables:
    """Return the scores for each file of text, a confusion matrix, and the scores of each class.

    Each file is a domain, and the model is not told which.
    """
    grammar = model.grammar
    by_file, confusion = _score_files(Recoverer(model), test.passages, progress)
    texts = test.passages if _has_abstract_labels(test.passages, grammar) else []
    return {
        "overt pronouns in text: accuracy at given positions, and P, R and F of position and pronoun": by_file,
        "confusion at given positions (rows are gold)": _confusion_rows(confusion, grammar.overt_pronouns),
        "all 14 classes at given positions, text with abstract labels": _class_rows(
            grammar, classify_text(model, texts)
        ),
        "all 14 classes at given positions, trees": _class_rows(grammar, classify_trees(model, test.documents)),
    }


def accuracy_of(confusion: Confusion) -> float:
    """Return the percentage of pronouns that got their gold class."""
    right = sum(count for (gold, guess), count in confusion.items() if gold == guess)
    return percent(right, confusion.total())


def classify_trees(model: Model, corpus: Iterable[GoldDocument]) -> Confusion:
    """Compare the class of each ``*pro*`` of the gold trees with the one that the model gives it."""
    confusion: Confusion = Counter()
    for document in corpus:
        labelled = list(labelled_sentences(document, model.grammar, model.lexicon))
        gapped = [
            GappedSentence(sentence, document.speaker(number), [gap for gap, _ in gaps])
            for number, sentence, gaps in labelled
        ]
        docs = with_first_guesses(model, gapped, must_be_overt=False)
        if model.resolver:
            model.resolver.annotate(docs, Context())
        gold = [pronoun for _, _, gaps in labelled for _, pronoun in gaps]
        confusion.update(zip(gold, [str(gap.pronoun) for doc in docs for gap in doc.predictions], strict=True))
    return confusion


def classify_text(model: Model, passages: Iterable[Passage]) -> Confusion:
    """Compare each label of a text with the network's likeliest class at its position, abstract classes included."""
    if not model.require_pronouns().network.state_width:
        return _classify_words(model, (from_text(passage, model.grammar, model.lexicon) for passage in passages))
    confusion: Confusion = Counter()
    for passage in passages:
        docs = Recoverer(model).annotate(unparsed_docs(passage))
        guesses = [likeliest_of(gap, model.grammar.pronouns) for doc in docs for gap in doc.marked]
        confusion.update(zip([mark.pronoun for mark in passage.marks_in_order()], guesses, strict=True))
    return confusion


def _classify_words(model: Model, documents: Iterable[LabelledDocument]) -> Confusion:
    """Do the same for a network that reads no encoder. Its text has no trees, so this asks the stage's reader."""
    confusion: Confusion = Counter()
    stage = model.require_pronouns()
    for document in documents:
        reader = stage.reader()
        line = None
        for batch in bounded_batches(document.lines, BATCH_SIZE, size=lambda _: 1):
            lines, gaps, gold = [], [], []
            for number, (words, speaker, labels, _) in enumerate(batch):
                line = Line(words, speaker, line, stage.network.vocabulary.persons)
                lines.append(line)
                gaps += [Gap(number, label.position, label.cues) for label in labels]
                gold += [label.pronoun for label in labels]
            reader.read(lines)
            best = reader.pronouns(gaps).classes.argmax(axis=1).tolist()
            confusion.update(zip(gold, [stage.network.classes[number] for number in best], strict=True))
    return confusion


def _score_files(recoverer: Recoverer, passages: Sequence[Passage], progress: Progress) -> tuple[list[Row], Confusion]:
    """Return a row for each file and one for their mean, and the confusion at the given positions of all."""
    rows: list[Row] = []
    columns: dict[str, list[float]] = defaultdict(list)
    total: Confusion = Counter()
    for name in progress(sorted({passage.name for passage in passages}), "files"):
        lines = list(_overt_labels((passage for passage in passages if passage.name == name), recoverer.model.grammar))
        confusion = _type_given_positions(recoverer, lines)
        total += confusion
        pronouns, positions = _find_pronouns(recoverer, lines)
        figures = {
            "given": accuracy_of(confusion),
            "P": pronouns.precision,
            "R": pronouns.recall,
            "F": pronouns.f,
            "position F": positions.f,
        }
        row: Row = {"file": name, "pronouns": confusion.total()}
        for column, value in figures.items():
            columns[column].append(value)
            row[column] = round(value, 2)
        rows.append(row)
    if len(rows) > 1:
        means = {column: round(mean(values), 2) for column, values in columns.items()}
        rows.append({"file": "mean", "pronouns": None, **means})
    return rows, total


def _overt_labels(passages: Iterable[Passage], grammar: Grammar) -> Iterator[tuple[Request, list[Mark]]]:
    """Yield each line with its labels of overt pronouns, and a blank line at the end of each document."""
    for passage in passages:
        for text, speaker, marks in passage.turns:
            yield Request(text, speaker), [mark for mark in marks if mark.pronoun in grammar.overt_pronouns]
        yield Request(""), []


def _type_given_positions(recoverer: Recoverer, lines: Sequence[tuple[Request, list[Mark]]]) -> Confusion:
    """Compare the labels with what ``eerecover pronouns --given`` finds at their positions."""
    requests = (request._replace(given=[mark.offset for mark in marks]) for request, marks in lines)
    confusion: Confusion = Counter()
    for (_, marks), (_, restored) in zip(lines, recoverer.restorer(Wanted()).restore(requests), strict=True):
        confusion.update((mark.pronoun, found.pronoun) for mark, found in zip(marks, restored.pronouns, strict=True))
    return confusion


def _find_pronouns(recoverer: Recoverer, lines: Sequence[tuple[Request, list[Mark]]]) -> tuple[Counts, Counts]:
    """Return the counts of exact offsets with their pronouns, and of offsets alone."""
    pronouns = Counts()
    positions = Counts()
    overt = recoverer.model.grammar.overt_pronouns
    results = recoverer.restorer(Wanted()).restore(request for request, _ in lines)
    for (_, marks), (_, restored) in zip(lines, results, strict=True):
        found = [(item.offset, item.pronoun) for item in restored.pronouns if item.pronoun in overt]
        pronouns.add([(mark.offset, mark.pronoun) for mark in marks], found)
        positions.add([mark.offset for mark in marks], [offset for offset, _ in found])
    return pronouns, positions


def _has_abstract_labels(passages: Iterable[Passage], grammar: Grammar) -> bool:
    marks = (mark for passage in passages for turn in passage.turns for mark in turn.marks)
    return any(mark.pronoun not in grammar.overt_pronouns for mark in marks)


def _confusion_rows(confusion: Confusion, classes: Sequence[str]) -> list[Row]:
    if not confusion:
        return []
    return [{"gold": gold, **{guess: confusion[gold, guess] for guess in classes}} for gold in classes]


def _class_rows(grammar: Grammar, confusion: Confusion) -> list[Row]:
    """Return each class's accuracy, which is its recall, and its precision."""
    if not confusion:
        return []
    rows: list[Row] = []
    for name in grammar.pronouns:
        labelled = sum(count for (gold, _), count in confusion.items() if gold == name)
        guessed = sum(count for (_, guess), count in confusion.items() if guess == name)
        right = confusion[name, name]
        rows.append(
            {
                "class": name,
                "gold": labelled,
                "accuracy": percent(right, labelled),
                "precision": percent(right, guessed),
            }
        )
    rows.append({"class": "all", "gold": confusion.total(), "accuracy": accuracy_of(confusion)})
    return rows
