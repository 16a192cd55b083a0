"""Deleting overt pronouns, to make labels out of unlabelled text."""

import random

from model_building.pretraining import delete_pronouns

from eerecover.training.pronoun_data import LabelledDocument, LabelledLine


def test_putting_the_labels_back_gives_the_text_again(grammar):
    rng = random.Random(0)
    texts = [rng.choices(["我", "她们", "的", "伞", "丢"], k=rng.randrange(12)) for _ in range(200)]
    document = delete_pronouns(LabelledDocument([LabelledLine(words, None, []) for words in texts]), grammar, rng)
    assert {label.possessive for line in document.lines for label in line.labels} == {False, True}
    for text, line in zip(texts, document.lines, strict=True):
        words = list(line.words)
        for label in reversed(line.labels):
            words[label.position : label.position] = [label.pronoun, "的"] if label.possessive else [label.pronoun]
        assert words == text
