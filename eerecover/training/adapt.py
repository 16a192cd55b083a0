"""The default model's stages for trees, moved towards a user's treebank.

The weights that ship hold what the shipped treebanks taught. They change only as far as the user's trees demand, so a
convention that those keep throughout wins, and what they never show stays as it was.
"""

from collections.abc import Sequence
from dataclasses import replace

from eerecover.clauses.stages import ClauseStage, CommaStage
from eerecover.doc import Context, Doc
from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.ctb.proposals import ProposalStage
from eerecover.empties.stage import EmptyElementStage
from eerecover.empties.tagger import Tagger
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.trust import looks_sound
from eerecover.io.corpus import GoldDocument
from eerecover.learn.threads import one_blas_thread
from eerecover.model.model import Model
from eerecover.syntax.sentence import Sentence
from eerecover.training.adapt_linear import adapt_binary, adapt_multiclass
from eerecover.training.fit_clauses import add_clause_instances
from eerecover.training.fit_linear import Dataset, fit_multiclass
from eerecover.training.fit_tagger import TaggerTrainer, filter_threshold
from eerecover.training.instances import keeps_layers, make_instances
from eerecover.training.inventories import CtbTrainer
from eerecover.training.progress import Progress

_PART_TREES = 20  # a longer document is divided among the folds


def in_parts(corpus: Sequence[GoldDocument]) -> list[GoldDocument]:
    """Return the trees and parses in short documents, so that even a corpus of one file has folds."""
    return [
        GoldDocument(document.name, document.gold[part], document.parsed[part], beam=document.beam[part])
        for document in corpus
        for part in (slice(start, start + _PART_TREES) for start in range(0, len(document.gold), _PART_TREES))
    ]


@one_blas_thread()
def adapt(
    corpus: Sequence[GoldDocument], base: Model, encoders: Sequence[Encoder], seed: int, progress: Progress
) -> Model:
    """Return ``base`` with its comma, clause and empty-element stages adapted to the corpus.

    Each of ``encoders`` has not seen one fold of the documents, as for ``train``.
    """
    taggers = [tagger for tagger in (base.empties.tagger, base.empties.for_sound_trees) if tagger]
    general, *for_sound_trees = adapters = [_TaggerAdapter(tagger, base) for tagger in taggers]
    commas, arguments, context = Dataset(), Dataset(), Context()
    for instance in make_instances(corpus, base.grammar, base.lexicon, seed, encoders=encoders, progress=progress):
        doc = Doc(instance.tree, evidence=instance.evidence)
        doc.sentence = Sentence(instance.tree, base.grammar, base.lexicon)
        add_clause_instances(instance, doc.sentence, [(commas, arguments)])
        for stage in (ProposalStage(), base.commas, base.clauses):
            stage.annotate([doc], context)
        general.trainer.add(instance, doc)
        shows_layers = keeps_layers(instance, doc.sentence)
        if doc.evidence and not doc.has_proposals and looks_sound(doc.sentence, doc.evidence, shows_layers):
            for adapter in for_sound_trees:
                adapter.trainer.add(instance, doc)
    return replace(
        base,
        commas=CommaStage(adapt_binary(base.commas.classifier, commas)),
        clauses=ClauseStage(adapt_binary(base.clauses.classifier, arguments)),
        empties=EmptyElementStage(*(adapter.adapted() for adapter in adapters)),
    )


class _TaggerAdapter:
    """Collects the instances of one of a model's taggers, and adapts it."""

    def __init__(self, tagger: Tagger, base: Model) -> None:
        self._tagger = tagger
        self._kinds = CtbTrainer(base.grammar)
        self.trainer = TaggerTrainer(tagger.scanner, self._kinds)

    def adapted(self) -> Tagger:
        tagger, trainer, inventory = self._tagger, self.trainer, self._tagger.scanner.inventory
        assert isinstance(inventory, CtbInventory)
        kinds = dict(inventory.kinds)
        for role, data in self._kinds.kinds.items():
            if data.labels:
                known = kinds.get(role)
                kinds[role] = adapt_multiclass(known, data) if known else fit_multiclass(data, CtbTrainer.strength)
        detectors = {case: adapt_binary(tagger.detectors[case], data) for case, data in trainer.detectors.items()}
        tagger = replace(
            tagger, scanner=replace(tagger.scanner, inventory=replace(inventory, kinds=kinds)), detectors=detectors
        )
        if tagger.clause_filter is None or not trainer.occupied_windows:
            return tagger
        clause_filter = adapt_binary(tagger.clause_filter, trainer.filter)
        threshold = min(tagger.filter_threshold, filter_threshold(clause_filter, trainer.occupied_windows))
        return replace(tagger, clause_filter=clause_filter, filter_threshold=threshold)
