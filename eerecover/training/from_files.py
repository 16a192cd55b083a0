"""From a user's files to a stored model. Each stage that the data cannot teach stays the base's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.corpora.ldc import Release, is_ldc_folder
from eerecover.io.corpus import GoldDocument
from eerecover.io.files import TRAINING_SIDECARS, Listing
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.jobs.reporting import Reporter, counted
from eerecover.jobs.targets import require_file_path
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.model.save import save_model
from eerecover.syntax.grammar import Grammar, load_grammar
from eerecover.training.adapt import adapt, in_parts
from eerecover.training.corpora import Labelled, read_gold, read_labelled
from eerecover.training.grammar_choice import DEFAULT_GRAMMAR, choose_grammar
from eerecover.training.held_out import MIN_TREES, count_trees, hold_out, report_scores
from eerecover.training.job import TrainingJob
from eerecover.training.lexicon import learn_words
from eerecover.training.train import Settings, require_empties, starting_model, train
from eerecover.training.user_encoder import with_tuned_encoder
from eerecover.training.user_pronouns import with_trained_pronouns
from eerecover.trees.inventory import list_empties

_MIN_ENCODER_TREES = 100  # with fewer, the encoder is not tuned


def train_from_files(job: TrainingJob, reporter: Reporter) -> None:
    """Train a model on the job's files, write it, and say how it scores on trees that it has not learnt from."""
    require_file_path(job.output, "a model")
    others = [job.vectors, job.text, *model_files("default"), *model_files("fast")]
    guard = Guard([*job.trees, *job.dev], job.output, others)
    guard.check(job.output)
    if job.vectors and not job.vectors.exists():
        raise InputError(f"{job.vectors}: no such file; check the path")
    listing = Listing([], {})
    for name in job.trees:
        found = _list_files(name, guard, job, reporter)
        listing.files.extend(found.files)
        listing.left_out.update(found.left_out)
    base = _base_model(job, choose_grammar(job.grammar, listing.files, reporter.warn))
    data = read_labelled(listing.files, base.grammar, base.lexicon, job.encoding, job.text)
    if data.documents or not data.passages:
        require_empties(data.documents, ", ".join(job.trees))
    if not base.grammar.pronouns and (job.vectors or data.passages):
        raise InputError("this grammar has no dropped pronouns to learn; leave out --vectors and labelled text")
    dev = _read_dev(job, guard, data, reporter)
    if base.encoder and count_trees(data.documents) >= _MIN_ENCODER_TREES and find_spec("torch") is None:
        reporter.warn("keeping the default encoder and parser; to tune them too, install eerecover's [train] extra")
    model = _with_trained_trees(base, data.documents, job, reporter) if data.documents else base
    if model.grammar.pronouns:
        model = with_trained_pronouns(model, data, job, reporter)
    save_model(model, job.output)
    guard.record(job.output)
    _report(listing, data, job.output, reporter)
    if not job.quiet and (dev or data.documents):
        _score(model, base, data.documents, dev, job, reporter)


def _base_model(job: TrainingJob, grammar: Grammar) -> Model:
    """Return the default model if the job builds on it, and else the lexicon and networks of ``fast``."""
    is_chinese = grammar.tables == load_grammar(DEFAULT_GRAMMAR).tables
    if job.base == "default" and not is_chinese:
        raise InputError(f"{job.trees[0]}: the default model is for Chinese in CTB's style; leave out --base default")
    if job.base == "default" or (job.base is None and is_chinese and not job.split and job.tagger == "hybrid"):
        return load_model()
    return starting_model(load_model("fast"), grammar)


def _with_trained_trees(base: Model, corpus: Sequence[GoldDocument], job: TrainingJob, reporter: Reporter) -> Model:
    """Return the base with the stages that learn from trees adapted to the corpus or, with no encoder, made anew."""
    model = replace(base, lexicon=learn_words(base.lexicon, corpus, base.grammar))
    if model.encoder is None:
        return train(corpus, model, Settings(job.tagger, job.seed), reporter.progress)
    parts, unseen = in_parts(corpus), [model.encoder]
    if count_trees(corpus) >= _MIN_ENCODER_TREES and find_spec("torch"):
        model, unseen = with_tuned_encoder(model, parts, job.seed, reporter)
    about = {"base": "default", "trees": count_trees(corpus), "documents": len(corpus), "seed": job.seed}
    return replace(adapt(parts, model, unseen, job.seed, reporter.progress), about=base.about | about)


def _read_dev(job: TrainingJob, guard: Guard, data: Labelled, reporter: Reporter) -> list[GoldDocument]:
    """Return the trees that the user named to score on, or the dev part of the split."""
    if not job.dev:
        with suppress(InputError):  # a release that lacks it can still be trained on
            releases = [Release(Path(name), job.encoding) for name in job.trees if job.split]
            files = [file for release in releases for file in release.part(str(job.split), "dev", lambda _: None)]
            return read_gold(files, job.encoding)
        return []
    dev = read_gold(guard.list_inputs(job.dev, job.encoding, TRAINING_SIDECARS).files, job.encoding, job.text)
    if not any(list_empties(tree) for document in dev for tree in document.gold):
        raise InputError(f"{job.dev[0]}: no empty elements to score on; give --dev gold trees with -NONE- leaves")
    learnt = {tree for document in data.documents for tree in document.gold}
    shared = sum(tree in learnt for document in dev for tree in document.gold)
    if shared > count_trees(dev) / 10:
        reporter.warn(f"{job.dev[0]}: {shared:,} of these trees are trained on too, so the score will be too high")
    return dev


def _score(
    model: Model,
    base: Model,
    corpus: Sequence[GoldDocument],
    dev: Sequence[GoldDocument],
    job: TrainingJob,
    reporter: Reporter,
) -> None:
    """Report the scores on ``dev``. With none, they are those of a second model, which learns from four fifths."""
    if not dev:
        if count_trees(corpus) < MIN_TREES:
            reporter.say(f"under {MIN_TREES} trees, so none are held out; name some with --dev to score the model")
            return
        reporter.say("the model is ready; to score it, training once more with some trees held out (--dev avoids this)")
        rest, dev = hold_out(corpus, job.seed)
        model = _with_trained_trees(base, rest, job, reporter)
    report_scores(model, load_model() if base.grammar.pronouns else None, dev, reporter)


def _list_files(name: str, guard: Guard, job: TrainingJob, reporter: Reporter) -> Listing:
    if job.split:
        release = Release(Path(name), job.encoding)
        return Listing(release.part(job.split, "train", reporter.warn), release.left_out)
    if job.grammar in (None, DEFAULT_GRAMMAR) and is_ldc_folder(Path(name)):
        reporter.say(f"{name}: training on every file; --split paper leaves out the paper's dev and test parts")
        release = Release(Path(name), job.encoding)
        return Listing(release.files(), release.left_out)
    return guard.list_inputs([name], job.encoding, TRAINING_SIDECARS)


def _report(listing: Listing, data: Labelled, output: Path, reporter: Reporter) -> None:
    """Name the files that taught nothing, and count what the others held."""
    texts = {passage.name for passage in data.passages}
    unused = [file.path for file in listing.files if file.path and not file.has_trees and file.stem not in texts]
    reporter.name_left_out(listing.left_out | dict.fromkeys(unused, "no trees or labelled text"))
    sizes = {
        "tree": sum(len(document.gold) for document in data.documents),
        "line": sum(len(passage.turns) for passage in data.passages),
    }
    read = " and ".join(counted(size, noun) for noun, size in sizes.items() if size)
    reporter.say(f"{read} in {counted(len(data.documents) + len(data.passages), 'document')}: wrote {output}")
