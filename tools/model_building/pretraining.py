"""Pre-training the pronoun networks on unlabelled text, by having them restore overt pronouns that were deleted."""

import random
import sys
from pathlib import Path

from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.places import POSSESSIVE
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.standoff import read_source, source_names
from eerecover.text.turns import is_held_out
from eerecover.training.fit_network import Schedule, fit_network, new_network, with_cues
from eerecover.training.progress import Progress
from eerecover.training.pronoun_data import LabelledDocument, LabelledLine, PronounLabel, from_text, total_words

_PRETRAINING = Schedule(dropout=0.05, weight_decay=0.05, batch_words=3000, position_weight=0.5, excerpt_share=0.0)
_TUNING = Schedule(batch_words=3000)
_WORDS_PER_SOURCE = 700_000  # so that no one genre drowns the others
_MIN_PRONOUNS_PER_WORD = 0.01  # a document with fewer costs more time than it teaches
_DELETED_SHARE = 0.35  # of the overt pronouns
_REHEARSED_SHARE = 0.12  # of a sample, which is mixed into each epoch of tuning
_CUE_DOCUMENT_STEP = 4  # the cues are collected from one document in so many

Sources = list[list[LabelledDocument]]  # the documents of each source of text


def read_sources(folder: Path, grammar: Grammar, lexicon: Lexicon) -> Sources:
    """Return each source's segmented documents, but for those that are held out."""
    sources = []
    for name in source_names(folder):
        passages = (passage for _, passage in read_source(folder, name) if not is_held_out(passage))
        documents = [from_text(passage, grammar, lexicon) for passage in passages]
        for document in documents:
            for line in document.lines:
                line.words[:] = map(sys.intern, line.words)  # one string for all uses of a word saves much memory
        sources.append(documents)
    return sources


def delete_pronouns(document: LabelledDocument, grammar: Grammar, rng: random.Random) -> LabelledDocument:
    """Return unlabelled text with some of its overt pronouns turned into labels. A possessive loses its 的 too."""
    lines = []
    for words, speaker, _, _ in document.lines:
        kept: list[str] = []
        labels: list[PronounLabel] = []
        deleted_particle = None
        for position, word in enumerate(words):
            if word in grammar.pronoun_class and rng.random() < _DELETED_SHARE:
                possessive = words[position + 1 : position + 2] == [grammar.persons.possessive]
                labels.append(
                    PronounLabel(len(kept), grammar.pronoun_class[word], POSSESSIVE if possessive else "subject")
                )
                if possessive:
                    deleted_particle = position + 1
            elif position != deleted_particle:
                kept.append(word)
        lines.append(LabelledLine(kept, speaker, labels))
    return LabelledDocument(lines)


class SourceSampler:
    """Draws about as many words from each source, out of the documents that are rich in pronouns."""

    def __init__(self, sources: Sources, grammar: Grammar) -> None:
        self._grammar = grammar
        self._sources = [[document for document in source if self._is_rich(document)] for source in sources]

    def sample(self, rng: random.Random) -> list[LabelledDocument]:
        """Return a new sample of every source, with a new choice of pronouns deleted."""
        chosen = []
        for source in self._sources:
            share = _WORDS_PER_SOURCE / max(total_words(source), 1)
            chosen += [delete_pronouns(document, self._grammar, rng) for document in source if rng.random() < share]
        return chosen

    def _is_rich(self, document: LabelledDocument) -> bool:
        pronouns = sum(word in self._grammar.pronoun_class for line in document.lines for word in line.words)
        return pronouns > _MIN_PRONOUNS_PER_WORD * total_words([document])


def pretrain(sources: Sources, vectors: WordVectors, grammar: Grammar, seed: int, progress: Progress) -> PronounNetwork:
    """Return a new network that has learnt to restore deleted pronouns."""
    sampler = SourceSampler(sources, grammar)
    start = with_cues(new_network(vectors, grammar, seed), sampler.sample(random.Random(seed))[::_CUE_DOCUMENT_STEP])
    return fit_network(start, sampler.sample, _PRETRAINING, seed, progress)


def tune_with_rehearsal(
    start: PronounNetwork,
    labelled: list[LabelledDocument],
    sources: Sources,
    grammar: Grammar,
    seed: int,
    progress: Progress,
) -> PronounNetwork:
    """Train a pre-trained network on labelled documents, mixed with some of the pre-training task.

    On the labels alone, the network forgets how to follow a person through a text, and answers 它.
    """
    sampler = SourceSampler(sources, grammar)

    def epoch_documents(rng: random.Random) -> list[LabelledDocument]:
        rehearsed = [document for document in sampler.sample(rng) if rng.random() < _REHEARSED_SHARE]
        return [*labelled, *(document._replace(teaches_positions=False) for document in rehearsed)]

    return fit_network(with_cues(start, labelled), epoch_documents, _TUNING, seed, progress)
