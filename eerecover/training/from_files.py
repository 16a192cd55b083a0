"""From a user's files to a stored model. Each stage that the data cannot teach stays the default model's."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from eerecover.errors import InputError, needs_extra
from eerecover.io.corpora.ldc import Release, is_ldc_folder
from eerecover.io.corpus import GoldDocument
from eerecover.io.files import TRAINING_SIDECARS, Listing, TreeFile
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.jobs.reporting import Reporter, counted
from eerecover.jobs.targets import require_file_path
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.model.save import save_model
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.resources import data_dir
from eerecover.training.corpora import Labelled, read_labelled
from eerecover.training.grammar_choice import DEFAULT_GRAMMAR, choose_grammar
from eerecover.training.guesses import with_guessed_pronouns
from eerecover.training.job import TrainingJob
from eerecover.training.lexicon import learn_words
from eerecover.training.pronoun_data import count_labels, from_text, from_treebank, from_trees
from eerecover.training.train import Settings, require_empties, starting_model, train
from eerecover.training.user_vectors import read_user_vectors

# With fewer labels or links than this beside the trees, the default pronoun network or resolver is kept.
MIN_LABELS = 100
_OUR_TREES = [data_dir("treebank") / "train"]


def train_from_files(job: TrainingJob, reporter: Reporter) -> None:
    """Train a model on the job's files, and write it."""
    require_file_path(job.output, "a model")
    guard = Guard(job.trees, job.output, [job.vectors, job.text, *model_files("default"), *model_files("fast")])
    guard.check(job.output)
    if job.vectors and not job.vectors.exists():
        raise InputError(f"{job.vectors}: no such file; check the path")
    listing = Listing([], {})
    for name in job.trees:
        found = _list_files(name, guard, job, reporter)
        listing.files.extend(found.files)
        listing.left_out.update(found.left_out)
    model = starting_model(load_model("fast"), choose_grammar(job.grammar, listing.files, reporter.warn))
    data = _read_gold(listing.files, model, job.encoding, job.text)
    save_model(_train_stages(model, data, job, reporter), job.output)
    guard.record(job.output)
    _report(listing, data, job.output, reporter)


def _list_files(name: str, guard: Guard, job: TrainingJob, reporter: Reporter) -> Listing:
    if job.split:
        release = Release(Path(name), job.encoding)
        return Listing(release.part(job.split, "train", reporter.warn), release.left_out)
    if job.grammar in (None, DEFAULT_GRAMMAR) and is_ldc_folder(Path(name)):
        reporter.say(f"{name}: training on every file; --split paper leaves out the paper's dev and test parts")
        release = Release(Path(name), job.encoding)
        return Listing(release.files(), release.left_out)
    return guard.list_inputs([name], job.encoding, TRAINING_SIDECARS)


def _read_gold(files: Sequence[TreeFile | Path], model: Model, encoding: str | None, text: Path | None) -> Labelled:
    """Read gold trees and labelled text. All that the command learns from comes through here."""
    return read_labelled(files, model.grammar, model.lexicon, encoding, text)


def _train_stages(model: Model, data: Labelled, job: TrainingJob, reporter: Reporter) -> Model:
    if data.documents or not data.passages:
        require_empties(data.documents, ", ".join(job.trees))
        model = replace(model, lexicon=learn_words(model.lexicon, data.documents, model.grammar))
    about = {}
    if model.grammar.pronouns:
        pronouns = _train_pronouns(model, data, job, reporter)
        about["pronouns"] = "default" if pronouns is None else "trained"
        if pronouns is not None:
            model = replace(model, pronouns=pronouns)
        resolver = _train_resolver(model, data.documents, job, reporter)
        if resolver is not None:
            model = replace(model, resolver=resolver)
    elif job.vectors or data.passages:
        raise InputError("this grammar has no dropped pronouns to learn; leave out --vectors and labelled text")
    if data.documents:
        model = train(data.documents, model, Settings(job.tagger, job.seed), reporter.progress)
    return replace(model, about=model.about | about)


def _train_pronouns(model: Model, data: Labelled, job: TrainingJob, reporter: Reporter) -> PronounStage | None:
    """Return the default network tuned on the labels, a new one on the user's vectors, or None to keep the default."""
    grammar, lexicon = model.grammar, model.lexicon
    texts = [from_text(passage, grammar, lexicon) for passage in data.passages]
    labels = count_labels(texts) + count_labels(from_trees(document, grammar, lexicon) for document in data.documents)
    if job.vectors and not labels:
        raise InputError(f"{job.vectors}: no pronoun labels to use these vectors on; add some, or leave out --vectors")
    if not (data.passages or job.vectors):
        if labels < MIN_LABELS:
            reporter.say(
                f"{counted(labels, 'pronoun label')} (*pro*:我), under {MIN_LABELS}: "
                "keeping the default pronoun network"
            )
            return None
        if find_spec("torch") is None:
            reporter.warn(
                "keeping the default pronoun network; to train it on your labels, install eerecover's [train] extra"
            )
            return None
    with needs_extra("training on pronoun labels", "train"):
        from eerecover.training.fit_network import new_network, tune_network
    if job.vectors:
        network = new_network(read_user_vectors(job.vectors, job.encoding), grammar, job.seed)
    else:
        network = model.require_pronouns().network
    documents = [*texts, *from_treebank(data.documents, grammar, lexicon)]
    return PronounStage(tune_network(network, documents, job.seed, reporter.progress))


def _train_resolver(
    model: Model, corpus: Sequence[GoldDocument], job: TrainingJob, reporter: Reporter
) -> ResolverStage | None:
    """Return a resolver that is trained on the antecedents, or None to keep the default."""
    linked = [document for document in corpus if document.links]
    links = sum(len(document.links) for document in linked)
    if links < MIN_LABELS:
        if not job.vectors:
            if links:
                reporter.say(f"{counted(links, 'antecedent')}, under {MIN_LABELS}: keeping the default resolver")
            return None
        # The resolver reads the pronoun network's vectors, so new ones need a new resolver.
        linked = _read_gold(_OUR_TREES, model, None, job.text).documents
    if find_spec("torch") is None:
        reporter.warn(
            "keeping the default resolver; to train it on your antecedents, install eerecover's [train] extra"
        )
        return None
    from eerecover.training.fit_resolver import fit_resolver

    linked = with_guessed_pronouns(model, linked)
    vectors = model.require_pronouns().network.vocabulary.vectors
    resolver = fit_resolver(linked, model.grammar, model.lexicon, vectors, job.seed, progress=reporter.progress)
    return ResolverStage(resolver)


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
