"""The default model's score on the examples of the bracketing guidelines, which it is never trained on."""

from pathlib import Path

import pytest

from eerecover.evaluation.scores import Scores
from eerecover.options import Options
from eerecover.pipeline import Pipeline
from eerecover.trees.corpus import read_corpus
from eerecover.trees.empties import strip

GUIDELINES = Path(__file__).resolve().parents[2] / "shared" / "data" / "guidelines" / "dev.mrg"


@pytest.mark.skipif(not GUIDELINES.is_file(), reason=f"the guidelines' trees are not distributed; none at {GUIDELINES}")
def test_typed_f_on_the_guidelines(model):
    scores = Scores()
    for document in read_corpus([GUIDELINES]):
        pipeline = Pipeline(model, Options())
        for gold in document.gold:
            scores.add(gold, pipeline.recover(strip(gold)).tree)
    assert scores.metrics["typed"].f >= 82
