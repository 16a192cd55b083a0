"""What unlabelled text teaches: word vectors, and pronoun networks that restore deleted overt pronouns."""

import random
import sys
from collections.abc import Callable
from pathlib import Path

from eerecover.pronouns.nrm.network import PronounNetwork
from eerecover.pronouns.vectors import WordVectors
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.standoff import read_source, source_names
from eerecover.text.turns import is_held_out
from eerecover.training.fit_network import PRETRAINING, Schedule, fit_network, new_network, with_cues
from eerecover.training.pronoun_data import LabelledDocument, delete_pronouns, from_text
from eerecover.training.train import Progress

_WORDS_PER_SOURCE = 700_000  # so that no one genre drowns the others
_LEAST_DENSITY = 0.01  # a document with fewer pronouns a word costs more time than it teaches
_REHEARSED = 0.12  # the share of a sample that is mixed into each epoch of tuning


def read_sources(folder: Path, grammar: Grammar, lexicon: Lexicon) -> list[list[LabelledDocument]]:
    """Each source's segmented documents, but for those that are held out."""
    sources = [
        [from_text(passage, grammar, lexicon) for _, passage in read_source(folder, name) if not is_held_out(passage)]
        for name in source_names(folder)
    ]
    for line in (line for source in sources for lesson in source for line in lesson.lines):
        line.words[:] = map(sys.intern, line.words)
    return sources


def _sampler(
    sources: list[list[LabelledDocument]], grammar: Grammar
) -> Callable[[random.Random], list[LabelledDocument]]:
    """Each call of the result gives a new sample of every source, with other pronouns deleted."""

    def size(lesson: LabelledDocument) -> int:
        return sum(len(line.words) for line in lesson.lines)

    def pronouns(lesson: LabelledDocument) -> int:
        return sum(word in grammar.pronoun_class for line in lesson.lines for word in line.words)

    dense = [[lesson for lesson in source if pronouns(lesson) > _LEAST_DENSITY * size(lesson)] for source in sources]

    def lessons(chance: random.Random) -> list[LabelledDocument]:
        chosen = []
        for source in dense:
            share = _WORDS_PER_SOURCE / max(sum(map(size, source)), 1)
            chosen += [delete_pronouns(lesson, grammar, chance) for lesson in source if chance.random() < share]
        return chosen

    return lessons


def pretrain(
    sources: list[list[LabelledDocument]], vectors: WordVectors, grammar: Grammar, seed: int, progress: Progress
) -> PronounNetwork:
    lessons = _sampler(sources, grammar)
    start = with_cues(new_network(vectors, grammar, seed), lessons(random.Random(seed))[::4])
    return fit_network(start, lessons, PRETRAINING, seed, progress)


def tune_with_rehearsal(
    start: PronounNetwork,
    labelled: list[LabelledDocument],
    sources: list[list[LabelledDocument]],
    grammar: Grammar,
    seed: int,
    progress: Progress,
) -> PronounNetwork:
    """On the labels alone, the network forgets how to follow a person through a text, and answers 它."""
    sample = _sampler(sources, grammar)

    def lessons(chance: random.Random) -> list[LabelledDocument]:
        rehearsed = [lesson for lesson in sample(chance) if chance.random() < _REHEARSED]
        return [*labelled, *(lesson._replace(teaches_positions=False) for lesson in rehearsed)]

    return fit_network(with_cues(start, labelled), lessons, Schedule(words=3000), seed, progress)
