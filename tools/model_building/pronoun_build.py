"""The steps from labels and open text to the pronoun networks of the default model. Each is kept in a work folder."""

import pickle
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from eerecover.io.corpus import GoldDocument
from eerecover.io.output import open_atomically
from eerecover.model.model import Model
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.nrm.inputs import Vocabulary
from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.resolver.resolver import Resolver
from eerecover.pronouns.stages import PronounStage
from eerecover.text.turns import Passage
from eerecover.training.fit_network import Schedule, fit_network, with_cues, with_encoder_states
from eerecover.training.fit_resolver import fit_resolver
from eerecover.training.parsed_documents import from_parsed_text, with_states
from eerecover.training.progress import Progress
from eerecover.training.pronoun_data import LabelledDocument, from_text, from_trees
from model_building.pretraining import delete_pronouns

Item = TypeVar("Item")
_SHARD = 200  # documents
_TUNING = Schedule(epochs=4, learning_rate=0.002, batch_words=3000, excerpt_share=0.15)
_REHEARSED_SHARE = 0.3  # of the documents with deleted pronouns, in each epoch


@dataclass
class PronounBuild:
    """One build. ``model`` parses, and ``start`` is the network that has learnt with no encoder."""

    work: Path
    model: Model
    start: PronounNetwork
    labelled_text: Sequence[Passage]
    treebank: Sequence[GoldDocument]
    open_text: Sequence[Passage]  # for the teacher to label
    rich_text: Sequence[Passage]  # whose overt pronouns are deleted
    teach: Callable[[LabelledDocument], LabelledDocument]
    seed: int = 0

    @cached_property
    def labelled(self) -> list[LabelledDocument]:
        """The labelled text as it is parsed, and the gold trees."""
        model = self.model
        of_trees = partial(from_trees, grammar=model.grammar, lexicon=model.lexicon, encoder=model.encoder)
        texts = self._kept("labelled", self.labelled_text, partial(from_parsed_text, model=model))
        return texts + self._kept("trees", self.treebank, of_trees)

    @cached_property
    def parsed(self) -> list[LabelledDocument]:
        """The open text, with a gap at each ``*pro*``."""
        return self._kept("parsed", self.open_text, partial(from_parsed_text, model=self.model))

    @cached_property
    def taught(self) -> list[LabelledDocument]:
        """The same, with the teacher's answers."""

        def labels_of(document: LabelledDocument) -> LabelledDocument:
            return LabelledDocument([line._replace(encoded=None) for line in self.teach(document).lines])

        return [
            LabelledDocument(
                [
                    line._replace(labels=answer.labels)
                    for line, answer in zip(document.lines, answers.lines, strict=True)
                ],
                teaches_positions=False,
            )
            for document, answers in zip(self.parsed, self._kept("answers", self.parsed, labels_of), strict=True)
        ]

    @cached_property
    def deleted(self) -> list[LabelledDocument]:
        """The task that ``start`` was pre-trained on. Without it, a network forgets how to follow a person."""
        grammar, lexicon = self.model.grammar, self.model.lexicon

        def without_pronouns(passage: Passage) -> LabelledDocument:
            generator = random.Random(f"{self.seed} {passage.turns[0].text}")
            document = delete_pronouns(from_text(passage, grammar, lexicon), grammar, generator)
            return with_states(document, self.model)._replace(teaches_positions=False)

        return self._kept("deleted", self.rich_text, without_pronouns)

    def network(self, progress: Progress, schedule: Schedule = _TUNING) -> PronounNetwork:
        """Return the trained position and generation networks."""
        labelled = self.labelled
        encoded = labelled[0].lines[0].encoded
        assert encoded is not None
        known = self.start.vocabulary
        vocabulary = Vocabulary(known.vectors, known.characters, known.cues, self.model.grammar.persons)
        start = with_encoder_states(
            with_cues(replace(self.start, vocabulary=vocabulary), labelled), encoded.states.shape[1], self.seed
        )

        def epoch_documents(generator: random.Random) -> list[LabelledDocument]:
            rehearsed = [document for document in self.deleted if generator.random() < _REHEARSED_SHARE]
            return [*labelled, *self.taught, *rehearsed]

        return fit_network(start, epoch_documents, schedule, self.seed, progress)

    def resolver(self, progress: Progress) -> Resolver:
        """Return the trained ranker of antecedents."""
        model, vectors = self.model, self.start.vocabulary.vectors
        return fit_resolver(
            self.treebank, model.grammar, model.lexicon, vectors, self.seed, progress=progress, encoder=model.encoder
        )

    def finished_model(self, progress: Progress, schedule: Schedule = _TUNING) -> Model:
        """Return the model with its new pronoun stages."""
        return replace(
            self.model,
            pronouns=PronounStage(self.network(progress, schedule)),
            resolver=ChainStage(self.resolver(progress)),
        )

    def _kept(
        self, name: str, items: Sequence[Item], compute: Callable[[Item], LabelledDocument]
    ) -> list[LabelledDocument]:
        """Return the result for each item, computing the shards that the work folder lacks."""

        def shards() -> Iterator[list[LabelledDocument]]:
            for start in range(0, len(items), _SHARD):
                shard = items[start : start + _SHARD]
                path = self.work / f"pronouns-{name}" / f"{start // _SHARD:03}-{len(shard)}.pickle"
                if not path.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    documents = list(map(compute, shard))
                    with open_atomically(path, "wb") as stream:
                        pickle.dump(documents, stream)
                    print(f"{name}: {start + len(documents):,} of {len(items):,} documents", file=sys.stderr)
                yield pickle.loads(path.read_bytes())

        return [document for shard in shards() for document in shard]
