"""Rebuild the pronoun networks and the resolver of the default model, around its present encoder.

Run it again after any interruption: it goes on from what the work folder holds.
"""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

from model_building.judged_insertions import read_judged, with_acceptability
from model_building.open_documents import draw_documents, first_characters, is_rich
from model_building.pronoun_build import PronounBuild
from model_building.teaching import PronounTeacher
from model_building.training_data import read_training_passages, read_training_trees, running_text

from eerecover.cli.console import Console
from eerecover.model.archive import read_archive
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.resources import BERT_MODEL, DEFAULT_MODEL
from eerecover.syntax.grammar import load_grammar

TAUGHT_CHARACTERS = 2_400_000
DELETED_CHARACTERS = 1_000_000


def plan_build(text: Path, work: Path, adapters: Path, seed: int) -> PronounBuild:
    """Return the build of the model that ships, with its seeded samples of the open text."""
    grammar = load_grammar("chinese")
    model = replace(load_model(), grammar=grammar)
    documents = draw_documents(text, seed)
    rich = [passage for passage in reversed(documents[: len(documents) // 2]) if is_rich(passage, grammar)]
    teacher = cache(lambda: PronounTeacher(read_archive(adapters)[1], list(grammar.pronouns)))
    return PronounBuild(
        work,
        model,
        load_model("fast").require_pronouns().network,
        read_training_passages(text, grammar, model.lexicon),
        running_text(read_training_trees(text)),
        first_characters(documents, TAUGHT_CHARACTERS),
        first_characters(rich, DELETED_CHARACTERS),
        lambda document: teacher()(document),
        seed,
    )


def main() -> None:
    """Run the steps that are not done yet, and write the model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="the open text, which the stand-off labels point into")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the steps' results, which take 4 GB")
    parser.add_argument("--adapters", type=Path, default=BERT_MODEL, help="the teacher's, from build_bert.py")
    parser.add_argument("--keep-networks", action="store_true", help="train only the head of acceptability")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_MODEL)
    options = parser.parse_args()
    console = Console(quiet=False)
    model = load_model()
    if not options.keep_networks:
        model = plan_build(options.text, options.work, options.adapters, options.seed).finished_model(console.progress)
    save_model(with_acceptability(model, read_judged(options.text), console.progress), options.output)
    console.say(f"wrote {options.output} ({options.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
