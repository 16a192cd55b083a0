"""A model's pronouns at gaps that are known, in trees or in text."""

from collections.abc import Sequence
from typing import NamedTuple

from eerecover.doc import Candidate, Context, Doc, Prediction
from eerecover.io.batching import BATCH_SIZE, bounded_batches
from eerecover.model.model import Model
from eerecover.pronouns.places import unplaced_pronoun
from eerecover.syntax.sentence import Sentence
from eerecover.trees.node import FAILED_PARSE


class GappedSentence(NamedTuple):
    """A sentence and its zero pronouns, in order."""

    sentence: Sentence
    speaker: str | None
    gaps: list[Candidate]


def with_first_guesses(model: Model, document: Sequence[GappedSentence], must_be_overt: bool) -> list[Doc]:
    """Return a ``Doc`` for each sentence, with a ``*pro*`` in each gap, as the pronoun stage leaves it."""
    stage, context = model.require_pronouns(), Context()
    docs = []
    for number, (sentence, speaker, gaps) in enumerate(document):
        doc = Doc(FAILED_PARSE, number, speaker, predictions=list(map(unplaced_pronoun, gaps)))
        doc.sentence = sentence
        for prediction in doc.predictions:
            prediction.must_be_overt = must_be_overt
        if model.encoder and stage.network.state_width:
            doc.evidence = model.encoder.read(sentence.text)
        docs.append(doc)
    for batch in bounded_batches(docs, BATCH_SIZE, size=lambda _: 1):
        stage.annotate(batch, context)
    return docs


def likeliest_of(prediction: Prediction, classes: Sequence[str]) -> str:
    """Return the one of these classes that the pronoun network finds likeliest."""
    assert prediction.pronoun_probabilities is not None
    return max(classes, key=prediction.pronoun_probabilities.__getitem__)
