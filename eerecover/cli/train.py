"""Train a model on trees that have their empty elements."""

import argparse
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from eerecover.cli.arguments import add_reading
from eerecover.cli.console import Console, counted
from eerecover.errors import InputError
from eerecover.model import load_model, save_model
from eerecover.syntax.grammar import grammar_names, load_grammar
from eerecover.tagging.views import VIEWS
from eerecover.trees.corpus import read_corpus
from eerecover.trees.files import find_files

# With fewer labels than this, a new pronoun network would be far worse than the default one.
MIN_PRONOUN_LABELS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trees", nargs="+", metavar="TREES", help="files or folders of gold trees")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="MODEL", help="the file to write, such as my.npz"
    )
    parser.add_argument("--grammar", choices=grammar_names(), default="chinese")
    parser.add_argument(
        "--tagger", choices=VIEWS, default="hybrid", help="Kong & Zhou's method (default) or a baseline"
    )
    parser.add_argument("--seed", type=int, default=0)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from eerecover.training.lexicon import learn_words
    from eerecover.training.train import Settings, pronoun_examples, require_empties, train

    console = Console(options.quiet)
    if options.output.is_dir() or not options.output.parent.is_dir():
        raise InputError(f"{options.output}: cannot write a model there; name a file in a folder that exists")
    if any(file.is_at(options.output) for file in find_files(options.trees)):
        raise InputError(f"{options.output}: the model would replace these trees; name another file, such as my.npz")
    corpus = read_corpus(options.trees, options.encoding)
    require_empties(corpus, ", ".join(options.trees))
    grammar, default = load_grammar(options.grammar), load_model()
    lexicon = learn_words(default.lexicon, corpus, grammar)
    examples = list(pronoun_examples(corpus, grammar, lexicon))
    network = default.pronouns
    if len(examples) < MIN_PRONOUN_LABELS:
        console.say(
            f"{counted(len(examples), 'pronoun label')} (*pro*:我), under {MIN_PRONOUN_LABELS}: "
            "keeping the default pronoun network"
        )
    elif find_spec("torch") is None:
        console.warn(
            "keeping the default pronoun network; to train it on your labels, install eerecover's [train] extra"
        )
    else:
        from eerecover.training.fit_nrm import fit_network

        network = fit_network(examples, grammar.pronouns, network.vectors, options.seed).export()
    model = train(corpus, grammar, lexicon, network, Settings(options.tagger, options.seed), console.progress)
    pronouns = "default" if network is default.pronouns else "trained"
    save_model(replace(model, about={**model.about, "pronouns": pronouns}), options.output)
    console.say(
        f"{counted(model.about['trees'], 'tree')} in {counted(len(corpus), 'document')}: wrote {options.output}"
    )
