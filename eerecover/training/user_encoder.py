"""Whether a user's trees are to change the encoder, and so the parser."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from eerecover.encoder.encoder import Encoder
from eerecover.io.corpus import GoldDocument
from eerecover.jobs.reporting import Reporter
from eerecover.model.model import Model
from eerecover.training.held_out import parsing_score

_MIN_GAIN = 0.5  # in F for brackets; for less, tuning is not worth what it costs on other text


def with_tuned_encoder(
    model: Model, parts: Sequence[GoldDocument], seed: int, reporter: Reporter
) -> tuple[Model, list[Encoder]]:
    """Return the model, with a tuned encoder if tuning on each half of the parts helps to parse the other.

    With it come encoders for ``adapt``, which have each not seen one fold.
    """
    from eerecover.training.encoding.tuning import EncoderTuner  # it needs torch

    tuner = EncoderTuner(model, seed, reporter.progress)
    folds = [parts[0::2], parts[1::2]]
    unseen = [tuner.tuned(other) for other in reversed(folds)]
    gain = mean(
        parsing_score(replace(model, encoder=encoder), fold) - parsing_score(model, fold)
        for encoder, fold in zip(unseen, folds, strict=True)
    )
    if gain < _MIN_GAIN:
        reporter.say(f"tuning moves F for held-out brackets by {gain:+.1f}: keeping the default encoder and parser")
        return model, [model.require_encoder("be tuned")]
    return replace(model, encoder=tuner.tuned(parts)), unseen
