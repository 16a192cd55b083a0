"""Training the pronoun networks."""

import numpy as np

from eerecover.pronouns.nrm.reader import NetworkReader
from eerecover.training.fit_network import Schedule, fit_network, make_batch, new_network, with_cues
from eerecover.training.pronoun_data import from_trees


def test_training_fits_its_labels_and_repeats(few_vectors, grammar, model, dev):
    documents = [from_trees(document, grammar, model.lexicon) for document in dev[::5]]
    start, schedule = (
        with_cues(new_network(few_vectors, grammar, 1), documents),
        Schedule(15, 0.004, 0.0, batch_words=400),
    )
    first, second = (fit_network(start, lambda _: documents, schedule, seed=1) for _ in range(2))
    np.testing.assert_equal(first.weights, second.weights)
    batch = make_batch(documents, first.vocabulary.persons)
    reader = NetworkReader(first)
    reader.read(batch.lines)
    guesses = np.array(first.classes)[reader.pronouns(batch.gaps).classes.argmax(axis=1)]
    assert np.mean(guesses == [label.pronoun for label in batch.labels]) > 0.8
