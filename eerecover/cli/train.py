"""Train a model on trees that have their empty elements, on text with pronoun labels, or on both."""

import argparse
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from eerecover.cli.arguments import add_labelled_text, add_reading, add_seed
from eerecover.cli.console import Console, counted
from eerecover.cli.corpus import DEFAULT_GRAMMAR, add_grammar, add_split, choose_grammar
from eerecover.empties.views import VIEWS
from eerecover.errors import InputError, needs_extra
from eerecover.io.corpora.ldc import Release, is_ldc_folder
from eerecover.io.corpus import read_corpus
from eerecover.io.files import TRAINING_SIDECARS, Listing
from eerecover.jobs.guard import Guard
from eerecover.jobs.recipes import model_files
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.model.save import save_model
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.resources import data_dir

if TYPE_CHECKING:
    from eerecover.training.corpora import Labelled

# With fewer labels or links than this beside the trees, the default pronoun network or resolver is kept.
MIN_LABELS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "trees",
        nargs="+",
        metavar="TREES",
        help="files or folders of gold trees, or of text with labels such as <我>_S",
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="MODEL", help="the file to write, such as my.npz"
    )
    add_grammar(parser)
    add_split(parser, "train only on this split's train part of CTB or OntoNotes (default: on every file)")
    parser.add_argument(
        "--tagger", choices=VIEWS, default="hybrid", help="Kong & Zhou's method (default) or a baseline"
    )
    add_labelled_text(parser)
    add_seed(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from eerecover.training.corpora import read_labelled
    from eerecover.training.lexicon import learn_words
    from eerecover.training.train import Settings, require_empties, starting_model, train

    console = Console(options.quiet)
    if options.output.is_dir() or not options.output.parent.is_dir():
        raise InputError(f"{options.output}: cannot write a model there; name a file in a folder that exists")
    guard = Guard(options.trees, options.output, [options.vectors, options.text, *model_files("default")])
    guard.check(options.output)
    if options.vectors and not options.vectors.exists():
        raise InputError(f"{options.vectors}: no such file; check the path")
    listings = [_listing(name, guard, options, console) for name in options.trees]
    files = [file for listing in listings for file in listing.files]
    grammar = choose_grammar(options.grammar, files, console.warn)
    model = starting_model(load_model(), grammar)
    corpus, passages = labelled = read_labelled(files, grammar, model.lexicon, options.encoding, options.text)
    if corpus or not passages:
        require_empties(corpus, ", ".join(options.trees))
        model = replace(model, lexicon=learn_words(model.lexicon, corpus, grammar))
    about = {}
    if grammar.pronouns:
        model = _learn_antecedents(_learn_pronouns(model, labelled, options, console), labelled, options, console)
        about["pronouns"] = model.about["pronouns"]
    elif options.vectors or passages:
        raise InputError("this grammar has no dropped pronouns to learn; leave out --vectors and labelled text")
    if corpus:
        settings = Settings(options.tagger, options.seed)
        model = train(corpus, model, settings, console.progress)
    save_model(replace(model, about=model.about | about), options.output)
    guard.record(options.output)
    texts = {passage.name for passage in passages}
    unused = [file.path for file in files if file.path and not file.has_trees and file.stem not in texts]
    left_out = {path: reason for listing in listings for path, reason in listing.left_out.items()}
    console.name_left_out(left_out | dict.fromkeys(unused, "no trees or labelled text"))
    trees, lines = sum(len(document.gold) for document in corpus), sum(len(passage.turns) for passage in passages)
    read = " and ".join(counted(count, noun) for count, noun in ((trees, "tree"), (lines, "line")) if count)
    console.say(f"{read} in {counted(len(corpus) + len(passages), 'document')}: wrote {options.output}")


def _listing(name: str, guard: Guard, options: argparse.Namespace, console: Console) -> Listing:
    if options.split:
        return Listing(Release(Path(name), options.encoding).part(options.split, "train", console.warn))
    if options.grammar in (None, DEFAULT_GRAMMAR) and is_ldc_folder(Path(name)):
        console.say(f"{name}: training on every file; --split paper leaves out the paper's dev and test parts")
        return Listing(Release(Path(name), options.encoding).files())
    return guard.list_inputs([name], options.encoding, TRAINING_SIDECARS)


def _learn_pronouns(model: Model, labelled: "Labelled", options: argparse.Namespace, console: Console) -> Model:
    """Tune the default network on the labels or, with the user's vectors, train a new one."""
    from eerecover.training.pronoun_data import count_labels, from_text, from_treebank, from_trees

    grammar, lexicon, (corpus, passages) = model.grammar, model.lexicon, labelled
    lessons = [from_text(passage, grammar, lexicon) for passage in passages]
    labels = count_labels([*lessons, *(from_trees(document, grammar, lexicon) for document in corpus)])
    if options.vectors and not labels:
        raise InputError(
            f"{options.vectors}: no pronoun labels to use these vectors on; add some, or leave out --vectors"
        )
    if not (passages or options.vectors) and (labels < MIN_LABELS or find_spec("torch") is None):
        if labels < MIN_LABELS:
            console.say(
                f"{counted(labels, 'pronoun label')} (*pro*:我), under {MIN_LABELS}: "
                "keeping the default pronoun network"
            )
        else:
            console.warn(
                "keeping the default pronoun network; to train it on your labels, install eerecover's [train] extra"
            )
        return replace(model, about=model.about | {"pronouns": "default"})
    with needs_extra("training on pronoun labels", "train"):
        from eerecover.training.fit_network import new_network, tune_network
        from eerecover.training.vector_files import read_vectors
    start = (
        new_network(read_vectors(options.vectors), grammar, options.seed)
        if options.vectors
        else model.require_pronouns().network
    )
    network = tune_network(start, [*lessons, *from_treebank(corpus, grammar, lexicon)], options.seed, console.progress)
    return replace(model, pronouns=PronounStage(network), about=model.about | {"pronouns": "trained"})


def _learn_antecedents(model: Model, labelled: "Labelled", options: argparse.Namespace, console: Console) -> Model:
    from eerecover.training.guesses import with_guessed_pronouns

    linked = [document for document in labelled.documents if document.links]
    links = sum(len(document.links) for document in linked)
    if links < MIN_LABELS:
        if options.vectors:  # the resolver reads the same vectors, so new ones need a new resolver
            linked = read_corpus([data_dir("treebank") / "train"])
        else:
            if links:
                console.say(f"{counted(links, 'antecedent')}, under {MIN_LABELS}: keeping the default resolver")
            return model
    if find_spec("torch") is None:
        console.warn("keeping the default resolver; to train it on your antecedents, install eerecover's [train] extra")
        return model
    from eerecover.training.fit_resolver import fit_resolver

    linked, vectors = with_guessed_pronouns(model, linked), model.require_pronouns().network.vocabulary.vectors
    resolver = fit_resolver(linked, model.grammar, model.lexicon, vectors, options.seed, progress=console.progress)
    return replace(model, resolver=ResolverStage(resolver))
