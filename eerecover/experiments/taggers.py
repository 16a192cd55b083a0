"""Kong & Zhou's tables 4, 5 and 6, with ablations and a learning curve."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eerecover.experiments.results import Row, Tables, percent
from eerecover.experiments.trials import (
    FILTERED,
    Trial,
    main_scores,
    paired_t_test,
    recover_corpus,
    run_trial,
    without_filter,
)
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.training.instances import project
from eerecover.training.inventories import inventory_trainer
from eerecover.training.lexicon import learn_words
from eerecover.training.progress import Progress
from eerecover.training.train import Settings, train

_BASELINES = ("linear", "structured")
_TAGGERS = (*_BASELINES, "hybrid", FILTERED)
_SHARES = (0.125, 0.25, 0.5)  # of the training documents, for the learning curve

# By system, and then by kind of tree: "gold" or "automatic".
Trials = dict[str, dict[str, Trial]]


class _Plan(NamedTuple):
    """One model to train."""

    corpus: Sequence[GoldDocument]
    settings: Settings


def compare_taggers(
    training: Sequence[GoldDocument], test: Sequence[GoldDocument], base: Model, settings: Settings, progress: Progress
) -> Tables:
    """Train each tagger and each variant of the hybrid one, and return their scores.

    ``base`` lends its grammar, lexicon and pronoun network. Automatic trees are scored if the test part has them.
    """
    forms = {"gold": "plain"}
    if any(document.parsed for document in test):
        forms["automatic"] = "parsed"
    ablations = _ablations(training, settings)
    curve = _learning_curve(training, settings)
    plans = {view: _Plan(training, replace(settings, view=view)) for view in _BASELINES}
    plans |= {FILTERED: _Plan(training, settings)} | ablations | curve
    trials: Trials = {}
    ratios: list[Row] = []
    for name, plan in progress(list(plans.items()), "models"):
        lexicon = learn_words(base.lexicon, plan.corpus, base.grammar)
        model = train(plan.corpus, replace(base, lexicon=lexicon), plan.settings)
        trials[name] = {trees: run_trial(model, test, form) for trees, form in forms.items()}
        if name == FILTERED:
            trials["hybrid"] = {trees: run_trial(without_filter(model), test, form) for trees, form in forms.items()}
            ratios = [{"trees": trees, **_class_ratios(model, test, form)} for trees, form in forms.items()]
    return {
        "taggers (tables 4 and 5)": _score_rows(trials, _TAGGERS),
        "recall of positions by type (table 6)": [
            {"system": name, "trees": trees, **_recall_by_type(trials[name][trees])}
            for trees in forms
            for name in _TAGGERS
        ],
        "negative instances for each positive one": ratios,
        "ablations": _score_rows(trials, [FILTERED, *ablations]),
        "learning curve": [
            {"training trees": sum(len(document.gold) for document in plans[name].corpus), **main_scores(trials[name])}
            for name in [*curve, FILTERED]
        ],
    }


def _ablations(training: Sequence[GoldDocument], settings: Settings) -> dict[str, _Plan]:
    return {
        "without the comma classifier": _Plan(training, replace(settings, comma_classifier=False)),
        "without the grammar's features": _Plan(training, replace(settings, grammar_features=False)),
        "table 3's relations, not the corpus's": _Plan(training, replace(settings, corpus_relations=False)),
    }


def _learning_curve(training: Sequence[GoldDocument], settings: Settings) -> dict[str, _Plan]:
    shuffled = random.Random(settings.seed).sample(list(training), len(training))
    return {str(share): _Plan(shuffled[: max(round(len(shuffled) * share), 1)], settings) for share in _SHARES}


def _score_rows(trials: Trials, systems: Sequence[str]) -> list[Row]:
    """Return each system's scores on each kind of tree, with a test of its difference from the whole method."""
    rows = []
    for trees, whole_method in trials[FILTERED].items():
        for name in systems:
            trial = trials[name][trees]
            metrics = trial.scores.metrics
            position = metrics["position"]
            figures = {"R": position.recall, "P": position.precision, "F": position.f}
            figures |= {f"{metric} F": metrics[metric].f for metric in ("typed", "labelled", "linked")}
            row: Row = {"system": name, "trees": trees}
            row |= {column: round(value, 2) for column, value in figures.items()}
            row["p"] = None if name == FILTERED else round(paired_t_test(trial, whole_method), 4)
            rows.append(row)
    return rows


def _recall_by_type(trial: Trial) -> Row:
    return {name: round(counts.recall, 2) for name, counts in sorted(trial.found.items())}


def _class_ratios(model: Model, test: Sequence[GoldDocument], form: str) -> Row:
    """Return the imbalance that each method faces, before and after pruning and filtering, and what those two lose."""
    total: Counter[str] = Counter()
    positive: Counter[str] = Counter()
    tagger = model.empties.tagger
    for gold, doc in recover_corpus(model, test, form):
        if not doc.words:
            continue
        sentence = doc.sentence
        empties = inventory_trainer(model.grammar).gold_elements(gold)
        windows = tagger.scanner.windows(doc)
        candidates = [candidate for window in windows for candidate in window.candidates]
        right = project(sentence, candidates, empties)
        occupied = [window for window in windows if any(candidate in right for candidate in window.candidates)]
        total["words"] += len(sentence.words)
        positive["words"] += len({empty.gap for empty in empties})
        total["constituents"] += len(sentence.label)
        positive["constituents"] += len(empties)
        total["candidates"] += len(candidates)
        positive["candidates"] += len(right)
        total["clauses"] += len(doc.clauses.innermost_first)
        positive["clauses"] += len(occupied)
        total["filtered clauses"] += sum(tagger.passes(doc, window) for window in windows)
        positive["filtered clauses"] += sum(tagger.passes(doc, window) for window in occupied)
    return {
        **{name: round((count - positive[name]) / max(positive[name], 1), 2) for name, count in total.items()},
        "% lost in pruning": percent(positive["constituents"] - positive["candidates"], positive["constituents"]),
        "% lost in filtering": percent(positive["clauses"] - positive["filtered clauses"], positive["clauses"]),
    }
