"""The pronoun stages of a model with an encoder, trained end to end on a few documents."""

import numpy as np
import pytest
from model_building.judged_insertions import with_acceptability
from model_building.pronoun_build import PronounBuild

from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.recoverer import Recoverer
from eerecover.text.turns import Mark, Passage, Turn
from eerecover.training.fit_network import Schedule, new_network
from eerecover.training.progress import no_progress


@pytest.fixture
def new_build(model, few_vectors, dev, tmp_path):
    classes = model.grammar.pronouns
    answer = np.array([name == "他们" for name in classes], np.float32)

    def always_they(document):
        taught = {"pronoun": "他们", "probabilities": answer}
        lines = [line._replace(labels=[label._replace(**taught) for label in line.labels]) for line in document.lines]
        return document._replace(lines=lines)

    labelled = [Passage("a", [Turn("吃饭了吗？", None, (Mark(0, "你们"),))])] * 20
    open_text, rich = [Passage("b", [Turn("都回家了。")])] * 20, [Passage("c", [Turn("我 看见 他 了")])]
    start = new_network(few_vectors, model.grammar, seed=0)
    return lambda teach=always_they: PronounBuild(tmp_path, model, start, labelled, dev[:6], open_text, rich, teach)


def test_the_built_model_learns_from_labels_and_teacher(new_build, tmp_path):
    schedule = Schedule(epochs=12, batch_words=300)
    save_model(new_build().finished_model(no_progress, schedule), tmp_path / "new.npz")
    recoverer = Recoverer(load_model(tmp_path / "new.npz"))
    assert str(recoverer.restore_pronouns("吃饭了吗？")[0]) == "[你们]吃饭了吗？"
    assert str(recoverer.restore_pronouns("*pro*都回家了。", given=True)[0]) == "[他们]都回家了。"


def test_a_second_run_does_not_ask_the_teacher_again(new_build):
    first, second = new_build().taught, new_build(teach=None).taught
    assert (
        [d.lines[0].labels[0].pronoun for d in second] == [d.lines[0].labels[0].pronoun for d in first] == ["他们"] * 20
    )


def test_the_head_of_acceptability_learns_from_judgements(model, tmp_path):
    def judged(text, pronoun, verdict):
        return Passage("a", [Turn(text)]), {(0, 0): {"pronoun": pronoun, "verdict": verdict, "right": "-"}}

    judgements = [judged("吃饭了吗？", "你", "needless"), judged("别动！", "你", "ok")] * 20
    save_model(with_acceptability(model, judgements, no_progress), tmp_path / "new.npz")
    recoverer = Recoverer(load_model(tmp_path / "new.npz"))
    [[refused], [accepted]] = (
        line.pronouns for line in recoverer.restore_pronouns("吃饭了吗？\n\n别动！", min_score=0)[::2]
    )
    assert refused.score < 0.4 < accepted.score
