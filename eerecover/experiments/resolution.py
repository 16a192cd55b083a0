"""Zhang et al.'s table 7: zero-pronoun resolution by the ZPSNN, with and without the recovered pronoun."""

from collections import defaultdict
from collections.abc import Sequence

from eerecover.doc import Context, docs_of
from eerecover.evaluation.scores import Counts
from eerecover.evaluation.significance import paired_p
from eerecover.experiments.given_gaps import GappedSentence, likeliest_of, with_first_guesses
from eerecover.experiments.results import Row, Tables, percent
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.resolver.mentions import Mentions
from eerecover.pronouns.resolver.problem import NOTHING, SPEAKER, Phrase, Problem
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.recoverer import Recoverer
from eerecover.syntax.sentence import Sentence
from eerecover.training.antecedents import Answer, answers
from eerecover.training.pronoun_data import labelled_gaps
from eerecover.trees.empties import strip
from eerecover.trees.labels import DROPPED_PRONOUN

_CURRENT_SPEAKER = "current speaker"
_NEAREST_SUBJECT = "nearest subject"
_WITHOUT_PRONOUNS = "ZPSNN"
_WITH_PRONOUNS = "ZPSNN+NRM"
_ALL_GENRES = "all"

GapKey = tuple[int, int]  # the number of the tree in its document, and the gap


def compare_resolvers(model: Model, plain: Resolver | None, test: Sequence[GoldDocument]) -> Tables:
    """Return the scores of the model's resolver, of ``plain``, which was trained without pronouns, and of baselines.

    An answer is right if it is the gold pronoun's party, or has the same last word as the linked phrase.
    """
    tables = {"given anaphoric gaps in gold trees: accuracy": _table(model, plain, test, detected=False)}
    parsed = [document for document in test if document.parsed]
    if parsed:
        tables["detected gaps in automatic parses (table 7): F"] = _table(model, plain, parsed, detected=True)
    return tables


def resolve_document(
    model: Model, plain: Resolver | None, document: Sequence[GappedSentence], anaphoric: bool
) -> dict[str, list[Phrase | str]]:
    """Return each system's answer for each gap. With ``anaphoric``, every gap is known to have an antecedent."""
    docs = with_first_guesses(model, document, must_be_overt=anaphoric)
    classes = model.grammar.overt_pronouns if anaphoric else model.grammar.pronouns
    pronouns = [likeliest_of(prediction, classes) for doc in docs for prediction in doc.predictions]
    remaining_pronouns = iter(pronouns)
    mentions = Mentions()
    with_pronouns: list[Problem] = []
    without_pronouns: list[Problem] = []
    for sentence, speaker, gaps in document:
        mentions.add(sentence, speaker)
        for gap in gaps:
            with_pronouns.append(mentions.problem(gap, next(remaining_pronouns)))
            without_pronouns.append(mentions.problem(gap, None))
    found: dict[str, list[Phrase | str]] = {
        _CURRENT_SPEAKER: [SPEAKER] * len(pronouns),
        _NEAREST_SUBJECT: [_nearest_subject(problem) for problem in without_pronouns],
    }
    if plain:
        found[_WITHOUT_PRONOUNS] = plain.resolve(without_pronouns, [None] * len(pronouns), anaphoric)
    assert model.resolver  # a model has both networks, or neither
    if isinstance(model.resolver, ChainStage):
        chosen = {gap.prediction: choice for gap, choice in model.resolver.decide(docs, Context(), True, anaphoric)}
        found[_WITH_PRONOUNS] = [chosen[prediction] for doc in docs for prediction in doc.predictions]
        return found
    choices = model.resolver.ranker.resolve(with_pronouns, pronouns, anaphoric)
    found[_WITH_PRONOUNS] = [
        choice if pronoun in model.grammar.overt_pronouns else NOTHING
        for choice, pronoun in zip(choices, pronouns, strict=True)
    ]
    return found


def _nearest_subject(problem: Problem) -> Phrase | str:
    for choice in problem.choices:
        is_later = any("=later" in feature for feature in choice.features)
        if not is_later and isinstance(choice.referent, Phrase) and choice.referent.role.startswith("subject"):
            return choice.referent
    return NOTHING


def _table(model: Model, plain: Resolver | None, test: Sequence[GoldDocument], detected: bool) -> list[Row]:
    """Return a row for each genre. The gaps are those that the model has ``detected``, or else the gold ones."""
    by_genre: dict[str, dict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
    outcomes: dict[str, list[float]] = defaultdict(list)  # by system, 1 or 0 for each gold gap
    for document in test:
        every_answer = answers(document, model.grammar, model.lexicon)
        wanted = {key: answer for key, answer in every_answer.items() if answer.is_anaphoric()}
        sentences = _detected_gaps(model, document) if detected else _gold_gaps(model, document, wanted)
        keys = [(number, gap.gap) for number, gapped in sentences.items() for gap in gapped.gaps]
        for system, choices in resolve_document(model, plain, list(sentences.values()), not detected).items():
            resolved = {key: choice for key, choice in zip(keys, choices, strict=True) if choice is not NOTHING}
            correct = {key for key, choice in resolved.items() if key in wanted and wanted[key].accepts(choice)}
            outcomes[system] += [float(key in correct) for key in wanted]
            for genre in (document.genre, _ALL_GENRES):
                counts = by_genre[genre][system]
                counts.gold += len(wanted)
                counts.test += len(resolved)
                counts.right += len(correct)
    genres = sorted(by_genre, key=lambda genre: (genre == _ALL_GENRES, genre))
    rows = [_row(genre, by_genre[genre], detected) for genre in genres]
    if plain:
        rows[-1]["p"] = round(paired_p(outcomes[_WITHOUT_PRONOUNS], outcomes[_WITH_PRONOUNS]), 4)
    return rows


def _row(genre: str, by_system: dict[str, Counts], detected: bool) -> Row:
    row: Row = {"genre": genre, "gaps": by_system[_WITH_PRONOUNS].gold}
    for system, counts in by_system.items():
        if detected and system not in (_CURRENT_SPEAKER, _NEAREST_SUBJECT):
            row |= {f"{system} R": round(counts.recall, 2), f"{system} P": round(counts.precision, 2)}
        row[system] = round(counts.f, 2) if detected else percent(counts.right, counts.gold)
    return row | {"p": None}


def _gold_gaps(model: Model, document: GoldDocument, wanted: dict[GapKey, Answer]) -> dict[int, GappedSentence]:
    """Return each gold tree that has words, by its number, stripped but with its wanted gaps."""
    sentences = {}
    for number, gold in enumerate(document.gold):
        found = labelled_gaps(gold, None, model.grammar, model.lexicon)
        if found is not None:
            _, labelled = found
            gaps = [candidate for candidate, _ in labelled if (number, candidate.gap) in wanted]
            sentence = Sentence(strip(gold), model.grammar, model.lexicon)
            sentences[number] = GappedSentence(sentence, document.speaker(number), gaps)
    return sentences


def _detected_gaps(model: Model, document: GoldDocument) -> dict[int, GappedSentence]:
    """Return each parse that has words, by its number, with the gaps in which the model puts a ``*pro*``."""
    sentences = {}
    for doc in Recoverer(model).annotate(docs_of(document.parsed)):
        if doc.words:
            gaps = [prediction.candidate for prediction in doc.added if prediction.type == DROPPED_PRONOUN]
            sentences[doc.number] = GappedSentence(doc.sentence, document.speaker(doc.number), gaps)
    return sentences
