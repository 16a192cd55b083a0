"""Kong & Zhou's tables 4, 5 and 6, with ablations and a learning curve."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.experiments.trials import (
    FILTERED,
    Trial,
    headline,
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
from eerecover.training.train import Progress, Settings, train

_FORMS = {"gold": "plain", "automatic": "parsed"}
_TAGGERS = ("linear", "structured", "hybrid", FILTERED)
_ABLATIONS = {
    "without the comma classifier": {"comma_classifier": False},
    "without the grammar's features": {"grammar_features": False},
    "table 3's relations, not the corpus's": {"corpus_relations": False},
}
_SHARES = (0.125, 0.25, 0.5)


def compare_taggers(
    training: Sequence[GoldDocument], test: Sequence[GoldDocument], base: Model, settings: Settings, progress: Progress
) -> Tables:
    """``base`` lends its grammar, lexicon and pronoun network. Automatic trees are scored if the test part has them."""
    forms = {name: form for name, form in _FORMS.items() if form != "parsed" or any(d.parsed for d in test)}
    shuffled = random.Random(settings.seed).sample(list(training), len(training))
    plans = {view: (training, replace(settings, view=view)) for view in ("linear", "structured")}
    plans[FILTERED] = (training, settings)
    plans |= {name: (training, replace(settings, **change)) for name, change in _ABLATIONS.items()}  # type: ignore[arg-type]
    plans |= {str(share): (shuffled[: max(round(len(shuffled) * share), 1)], settings) for share in _SHARES}
    trials: dict[str, dict[str, Trial]] = {}
    ratios: list[Row] = []
    for name, (corpus, chosen) in progress(list(plans.items()), "models"):
        model = train(corpus, replace(base, lexicon=learn_words(base.lexicon, corpus, base.grammar)), chosen)
        models = {name: model}
        if name == FILTERED:
            models["hybrid"] = without_filter(model)
            ratios = [{"trees": trees, **_class_ratios(model, test, form)} for trees, form in forms.items()]
        for system, variant in models.items():
            trials[system] = {trees: run_trial(variant, test, form) for trees, form in forms.items()}
    sizes = {name: sum(len(document.gold) for document in corpus) for name, (corpus, _) in plans.items()}

    def rows(systems: Sequence[str]) -> list[Row]:
        return [
            {"system": name, "trees": trees, **_figures(trials[name][trees], trials[FILTERED][trees])}
            for trees in forms
            for name in systems
        ]

    return {
        "taggers (tables 4 and 5)": rows(_TAGGERS),
        "recall of positions by type (table 6)": [
            {"system": name, "trees": trees}
            | {kind: round(counts.recall, 2) for kind, counts in sorted(trials[name][trees].found.items())}
            for trees in forms
            for name in _TAGGERS
        ],
        "negative instances for each positive one": ratios,
        "ablations": rows([FILTERED, *_ABLATIONS]),
        "learning curve": [
            {"training trees": sizes[name], **headline(trials[name])} for name in [*map(str, _SHARES), FILTERED]
        ],
    }


def _figures(trial: Trial, full: Trial) -> Row:
    position = trial.scores.metrics["position"]
    figures = {"R": position.recall, "P": position.precision, "F": position.f}
    figures |= {f"{metric} F": trial.scores.metrics[metric].f for metric in ("typed", "labelled", "linked")}
    return {
        **{name: round(value, 2) for name, value in figures.items()},
        "p": None if trial is full else round(paired_t_test(trial, full), 4),
    }


def _class_ratios(model: Model, test: Sequence[GoldDocument], form: str) -> Row:
    """The imbalance that each method faces, before and after pruning and filtering, and what those two lose."""
    total: Counter[str] = Counter()
    positive: Counter[str] = Counter()
    for gold, doc in recover_corpus(model, test, form):
        if not doc.words:
            continue
        sentence, empties = doc.sentence, inventory_trainer(model.grammar).gold_elements(gold)
        windows = model.empties.tagger.scanner.windows(doc)
        candidates = [candidate for window in windows for candidate in window.candidates]
        right = project(sentence, candidates, empties)
        occupied = [any(candidate in right for candidate in window.candidates) for window in windows]
        passed = [
            (window, has)
            for window, has in zip(windows, occupied, strict=True)
            if model.empties.tagger.passes(sentence, window)
        ]
        total.update({"words": len(sentence.words), "constituents": len(sentence.label), "candidates": len(candidates)})
        total.update({"clauses": len(doc.clauses.innermost_first), "filtered clauses": len(passed)})
        positive.update(
            {"words": len({e.gap for e in empties}), "constituents": len(empties), "candidates": len(right)}
        )
        positive.update({"clauses": sum(occupied), "filtered clauses": sum(has for _, has in passed)})
    return {
        **{name: round((count - positive[name]) / max(positive[name], 1), 2) for name, count in total.items()},
        "% lost in pruning": percent(positive["constituents"] - positive["candidates"], positive["constituents"]),
        "% lost in filtering": percent(positive["clauses"] - positive["filtered clauses"], positive["clauses"]),
    }
