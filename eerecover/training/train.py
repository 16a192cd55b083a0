"""A whole model from a treebank."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eerecover.clauses.hierarchy import Hierarchy
from eerecover.errors import InputError
from eerecover.learn.linear import BinaryModel
from eerecover.model import Model
from eerecover.pronouns.network import PronounNetwork
from eerecover.pronouns.resolver import Resolver
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.tagger import Scanner
from eerecover.training.fit_clauses import FOLDS, ClauseModels, fit_clause_models
from eerecover.training.fit_tagger import TaggerData, related_relations
from eerecover.training.instances import MIXTURE, Instance, make_instances
from eerecover.training.inventory import learn_sites
from eerecover.trees.corpus import Document
from eerecover.trees.empties import separate
from eerecover.trees.inventory import list_empties

Progress = Callable[[Sequence[Any], str], Iterable[Any]]


def no_progress(items: Sequence[Any], name: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Settings:
    """The tagger to train. All but ``view`` and ``seed`` exist for the experiments."""

    view: str = "hybrid"
    seed: int = 0
    comma_classifier: bool = True
    grammar_features: bool = True
    corpus_relations: bool = True  # else those of Kong & Zhou's table 3
    kernel: bool = False
    forms: tuple[str, ...] = tuple(MIXTURE)  # in which each tree is learnt


def starting_model(model: Model, grammar: Grammar) -> Model:
    """What a new model takes over: ``model``'s lexicon and networks, unless it is of another language."""
    if grammar.script.pattern == model.grammar.script.pattern:
        return replace(model, grammar=grammar)
    return replace(model, grammar=grammar, lexicon=Lexicon(), pronouns=None, resolver=None, bert=None, about={})


def require_empties(corpus: Sequence[Document], source: str) -> None:
    """Refuse a treebank that has nothing to teach."""
    if not any(list_empties(tree) and separate(tree)[0] for document in corpus for tree in document.gold):
        raise InputError(
            f"{source}: no empty elements in these trees, so there is nothing to learn; "
            "train on gold trees that keep their -NONE- leaves"
        )


def train(
    corpus: Sequence[Document],
    grammar: Grammar,
    lexicon: Lexicon,
    pronouns: PronounNetwork | None,
    resolver: Resolver | None,
    settings: Settings,
    progress: Progress = no_progress,
) -> Model:
    """Train every stage but the pronoun network and the resolver, which are given."""

    def lay_out(instance: Instance) -> Sentence:
        return Sentence(instance.tree, grammar, lexicon)

    instances = list(make_instances(corpus, grammar, lexicon, settings.seed, settings.forms))
    clause_models, held_out = fit_clause_models(progress(instances, "commas and arguments"), lay_out)
    if not settings.comma_classifier:
        never = BinaryModel([], np.zeros(0, np.float32), -8.0)
        clause_models, *held_out = (ClauseModels(never, models.arguments) for models in (clause_models, *held_out))
    relations = frozenset(grammar.relation_types)
    if settings.corpus_relations:
        relations = related_relations((i, lay_out(i)) for i in progress(instances, "dependencies"))
    sites = learn_sites(corpus, grammar, lexicon) if grammar.learns_inventory else None
    data = TaggerData(Scanner(settings.view, relations, settings.grammar_features, sites))
    for instance in progress(instances, "empty elements"):
        sentence = lay_out(instance)
        data.add(instance, sentence, Hierarchy(sentence, *held_out[instance.document % FOLDS]))
    tagger, kinds = data.fit(settings.kernel)
    about = {"trees": sum(len(document.gold) for document in corpus), "documents": len(corpus), "seed": settings.seed}
    return Model(grammar, lexicon, *clause_models, tagger, kinds, pronouns, resolver, about, links=data.fit_links())
