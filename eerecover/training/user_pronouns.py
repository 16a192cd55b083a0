"""The pronoun networks and the resolver of a user's model. Each that the data cannot teach stays the base's."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TypeVar

import msgspec

from eerecover.errors import InputError, needs_extra
from eerecover.io.corpus import GoldDocument, read_corpus
from eerecover.jobs.reporting import Reporter, counted
from eerecover.model.model import Model
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.resources import data_dir
from eerecover.syntax.grammar import Grammar
from eerecover.text.turns import Passage, is_held_out
from eerecover.training.corpora import Labelled, read_labelled
from eerecover.training.guesses import with_guessed_pronouns
from eerecover.training.job import TrainingJob
from eerecover.training.parsed_documents import from_parsed_text
from eerecover.training.pronoun_data import (
    LabelledDocument,
    count_labels,
    from_text,
    from_treebank,
    from_trees,
    total_words,
)
from eerecover.training.user_vectors import read_user_vectors

# With fewer labels or links than this beside the trees, the base's pronoun network or resolver is kept.
MIN_LABELS = 100
_REHEARSED_SHARE = 0.5  # shipped data that is learnt again, as a share of the user's
_MIN_REHEARSED_WORDS, _MAX_REHEARSED_WORDS = 3000, 100_000
Item = TypeVar("Item")


def with_trained_pronouns(model: Model, data: Labelled, job: TrainingJob, reporter: Reporter) -> Model:
    """Return the model with its pronoun stages trained on whatever labels and antecedents the data has."""
    pronouns = _train_pronouns(model, data, job, reporter)
    model = replace(model, pronouns=pronouns or model.pronouns)
    if data.passages and isinstance(model.resolver, ChainStage):
        model = _as_labelled(model, model.resolver, data.passages)
    resolver = _train_resolver(model, data.documents, job, reporter)
    about = model.about | {"pronouns": "default" if pronouns is None else "trained"}
    return replace(model, resolver=resolver or model.resolver, about=about)


def _as_labelled(model: Model, chains: ChainStage, passages: Sequence[Passage]) -> Model:
    """Return the model without the default's own views that labelled text overrules.

    The labels say where their author wants pronouns. They may also choose 她 mostly where the text gives no evidence.
    """
    grammar, persons = model.grammar, model.grammar.persons
    has_evidence = []
    for document in (from_text(passage, grammar, model.lexicon) for passage in passages):
        traits = {persons.trait(word) for line in document.lines for word in line.words}
        pronouns = (label.pronoun for line in document.lines for label in line.labels)
        has_evidence += [bool(persons.genders[name].evidence & traits) for name in pronouns if name in persons.genders]
    if sum(has_evidence) < len(has_evidence) / 2:
        without_rule = msgspec.structs.replace(grammar.tables.persons, genders={})
        grammar = Grammar(msgspec.structs.replace(grammar.tables, persons=without_rule), "the new model's grammar")
    return replace(model, grammar=grammar, resolver=replace(chains, acceptability=None))


def _train_pronouns(model: Model, data: Labelled, job: TrainingJob, reporter: Reporter) -> PronounStage | None:
    """Return the base's network tuned on the labels, a new one on the user's vectors, or None to keep the base's."""
    grammar, lexicon = model.grammar, model.lexicon
    texts = [from_text(passage, grammar, lexicon) for passage in data.passages]
    labels = count_labels(texts) + count_labels(from_trees(document, grammar, lexicon) for document in data.documents)
    if job.vectors and not labels:
        raise InputError(f"{job.vectors}: no pronoun labels to use these vectors on; add some, or leave out --vectors")
    if not (data.passages or job.vectors):
        if labels < MIN_LABELS:
            reporter.say(
                f"{counted(labels, 'pronoun label')} (*pro*:我), under {MIN_LABELS}: "
                "keeping the default pronoun network"
            )
            return None
        if find_spec("torch") is None:
            reporter.warn(
                "keeping the default pronoun network; to train it on your labels, install eerecover's [train] extra"
            )
            return None
    with needs_extra("training on pronoun labels", "train"):
        from eerecover.training.fit_network import adapt_network, new_network, tune_network
    stage = model.require_pronouns()
    if stage.network.state_width and not job.vectors:
        own = _with_states(data, model)
        rehearsed = _rehearsed(model, total_words(own), job.seed)
        return PronounStage(adapt_network(stage.network, own, rehearsed, job.seed, reporter.progress))
    network = (
        new_network(read_user_vectors(job.vectors, job.encoding), grammar, job.seed) if job.vectors else stage.network
    )
    documents = [*texts, *from_treebank(data.documents, grammar, lexicon)]
    return PronounStage(tune_network(network, documents, job.seed, reporter.progress))


def _with_states(data: Labelled, model: Model) -> list[LabelledDocument]:
    """Return the documents that have labels, as a network that reads the encoder meets them."""
    trees = (from_trees(document, model.grammar, model.lexicon, encoder=model.encoder) for document in data.documents)
    documents = [*(from_parsed_text(passage, model) for passage in data.passages), *trees]
    return [document for document in documents if count_labels([document])]


def _rehearsed(model: Model, own_words: int, seed: int) -> list[LabelledDocument]:
    """Return a sample of the shipped trees and labelled text, so that the networks do not forget them."""
    words = min(max(_REHEARSED_SHARE * own_words, _MIN_REHEARSED_WORDS), _MAX_REHEARSED_WORDS)
    _, passages = read_labelled([data_dir("treebank") / "pronouns"], model.grammar, model.lexicon)
    passages = [passage for passage in passages if not is_held_out(passage)]
    # A word has about one and a half characters, and a tree about twenty words.
    texts = _sample(passages, lambda passage: sum(len(turn.text) for turn in passage.turns) / 1.5, words / 2, seed)
    trees = _sample(_shipped_trees(), lambda document: 20 * len(document.gold), words / 2, seed)
    return _with_states(Labelled(trees, texts), model)


def _shipped_trees() -> list[GoldDocument]:
    """Return those of the written treebank's training documents that are running text, and so have antecedents."""
    return [document for document in read_corpus([data_dir("treebank") / "train"]) if document.links]


def _sample(items: Sequence[Item], size: Callable[[Item], float], wanted: float, seed: int) -> list[Item]:
    """Return random items, as many as it takes for their sizes to add up to ``wanted``."""
    chosen = []
    for item in random.Random(seed).sample(items, len(items)):
        if wanted > 0:
            chosen.append(item)
            wanted -= size(item)
    return chosen


def _train_resolver(
    model: Model, corpus: Sequence[GoldDocument], job: TrainingJob, reporter: Reporter
) -> ResolverStage | ChainStage | None:
    """Return a resolver that is trained on the antecedents, or None to keep the base's."""
    linked = [document for document in corpus if document.links]
    links = sum(len(document.links) for document in linked)
    if links < MIN_LABELS:
        if not job.vectors:
            if links:
                reporter.say(f"{counted(links, 'antecedent')}, under {MIN_LABELS}: keeping the default resolver")
            return None
        linked = _shipped_trees()  # the resolver reads the pronoun network's vectors, so new ones need a new resolver
    if find_spec("torch") is None:
        reporter.warn(
            "keeping the default resolver; to train it on your antecedents, install eerecover's [train] extra"
        )
        return None
    from eerecover.training.fit_resolver import fit_resolver

    network = model.require_pronouns().network
    linked = with_guessed_pronouns(model, linked)
    basis = (model.grammar, model.lexicon, network.vocabulary.vectors, job.seed)
    if not network.state_width:
        return ResolverStage(fit_resolver(linked, *basis, progress=reporter.progress))
    assert isinstance(model.resolver, ChainStage)
    linked += _sample(_shipped_trees(), lambda document: len(document.links), _REHEARSED_SHARE * links, job.seed)
    start = model.resolver.ranker
    ranker = fit_resolver(linked, *basis, progress=reporter.progress, encoder=model.encoder, start=start)
    return replace(model.resolver, ranker=ranker)
