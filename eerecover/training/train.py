"""A whole model from a treebank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from eerecover.clauses.stages import ClauseStage, CommaStage
from eerecover.doc import Context, Doc
from eerecover.empties.ctb.proposals import ProposalStage
from eerecover.empties.stage import EmptyElementStage
from eerecover.empties.tagger import Scanner
from eerecover.encoder.encoder import Encoder
from eerecover.errors import InputError
from eerecover.io.corpus import GoldDocument
from eerecover.learn.linear import constant_model
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.training.blending import TREE_SHARE, blend
from eerecover.training.fit_clauses import FOLDS, ClauseModels, fit_clause_models
from eerecover.training.fit_tagger import TaggerTrainer, related_relations
from eerecover.training.instances import MIXTURE, Instance, make_instances
from eerecover.training.inventories import inventory_trainer
from eerecover.training.progress import Progress, no_progress
from eerecover.trees.empties import separate
from eerecover.trees.inventory import list_empties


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
    """Return the base of a new model: ``model``'s lexicon and networks, unless it is of another language."""
    model = _without_encoder(model)
    if grammar.script.pattern == model.grammar.script.pattern:
        return replace(model, grammar=grammar)
    return replace(model, grammar=grammar, lexicon=Lexicon(), pronouns=None, resolver=None, about={})


def _without_encoder(model: Model) -> Model:
    """Return the model with no encoder. Pronoun networks that read one give way to those of ``fast``."""
    if model.pronouns and model.pronouns.network.state_width:
        fast = load_model("fast")
        model = replace(model, pronouns=fast.pronouns, resolver=fast.resolver)
    return replace(model, encoder=None)


def require_empties(corpus: Sequence[GoldDocument], source: str) -> None:
    """Refuse a treebank that has nothing to teach."""
    if not any(list_empties(tree) and separate(tree)[0] for document in corpus for tree in document.gold):
        raise InputError(
            f"{source}: no empty elements in these trees, so there is nothing to learn; "
            "train on gold trees that keep their -NONE- leaves"
        )


def train(
    corpus: Sequence[GoldDocument],
    base: Model,
    settings: Settings,
    progress: Progress = no_progress,
    encoders: Sequence[Encoder] = (),
) -> Model:
    """Return ``base`` with its comma, clause and empty-element stages trained anew on the corpus.

    ``encoders`` are copies of its encoder that have each not seen one fold of the corpus. The stages learn from their
    answers, or they would trust the encoder too far. With none, the new model has no encoder. With some, the tagger
    of ``base`` must have been trained without one: it has the larger say in trees that look sound.
    """
    grammar, lexicon = base.grammar, base.lexicon

    def lay_out(instance: Instance) -> Sentence:
        return Sentence(instance.tree, grammar, lexicon)

    instances = list(make_instances(corpus, grammar, lexicon, settings.seed, settings.forms, encoders))
    clause_models, held_out = fit_clause_models(progress(instances, "commas and arguments"), lay_out)
    if not settings.comma_classifier:
        never = constant_model(False)
        clause_models, *held_out = (ClauseModels(never, models.arguments) for models in (clause_models, *held_out))
    relations = frozenset(grammar.relation_types)
    if settings.corpus_relations:
        relations = related_relations((i, lay_out(i)) for i in progress(instances, "dependencies"))
    inventory = inventory_trainer(grammar)
    scanner = Scanner(inventory.untrained(corpus, lexicon), settings.view, relations, settings.grammar_features)
    trainer, context = TaggerTrainer(scanner, inventory), Context()
    for instance in progress(instances, "empty elements"):
        doc = Doc(instance.tree, evidence=instance.evidence)
        doc.sentence = lay_out(instance)
        ProposalStage().annotate([doc], context)
        unseen = held_out[instance.document % FOLDS]
        CommaStage(unseen.commas).annotate([doc], context)
        ClauseStage(unseen.arguments).annotate([doc], context)
        trainer.add(instance, doc)
    about = {"trees": sum(len(document.gold) for document in corpus), "documents": len(corpus), "seed": settings.seed}
    tagger = trainer.fit(settings.kernel)
    for_sound_trees = blend(base.empties.tagger, tagger, TREE_SHARE) if encoders else None
    return replace(
        base if encoders else _without_encoder(base),
        commas=CommaStage(clause_models.commas),
        clauses=ClauseStage(clause_models.arguments),
        empties=EmptyElementStage(tagger, for_sound_trees),
        about=about,
    )
