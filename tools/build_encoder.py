"""Rebuild the teacher, or the student and the default model around it. It uses a GPU if there is one.

Run it again after any interruption: it goes on from what the work folder holds.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from corenlp import add_jars, fetch, parse_into
from encoder_building.build import FOLDS, EncoderBuild, Recipe
from encoder_building.sample import draw_sentences
from model_building.training_data import read_training_trees

from eerecover.cli.console import Console
from eerecover.encoder.bert import FrozenBert
from eerecover.io.files import TreeFile
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.model.save import save_model
from eerecover.resources import DEFAULT_MODEL, TEACHER_MODEL
from eerecover.training.encoding.loop import DEVICE
from eerecover.training.progress import Progress, no_progress
from eerecover.training.train import Settings, train
from eerecover.trees.node import Node

SENTENCES = 164_000  # of open text, which have 5.1 million characters
PARSED_SENTENCES = 9_000
_CORENLP_MARKS = str.maketrans("「」『』─⋯", "“”‘’—…")  # in place of those that the encoder reads


def beam_parses(sentences: list[str], path: Path, jars: Path) -> list[Node]:
    """Return CoreNLP's trees of the sentences. It runs only if the file is not there yet."""
    if not path.exists():
        fetch(jars)
        parse_into(
            {path: [sentence.translate(_CORENLP_MARKS) for sentence in sentences]}, jars, segment=True, beam=True
        )
    return [record.tree for record in TreeFile(path, path).records() if record.tree is not None]


def model_around_student(build: EncoderBuild, progress: Progress = no_progress) -> Model:
    """Return the build's base model with the student, and with stages that are trained on its held-out answers."""
    base = replace(build.base, encoder=build.student())
    held_out = [build.student(without_fold=fold) for fold in range(FOLDS)]
    model = train(build.corpus, base, Settings(seed=build.recipe.seed), progress, held_out)
    return replace(model, about=base.about | model.about)


def main() -> None:
    """Run the steps that are not done yet, and write the model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=("teacher", "student"), help="the student needs the teacher's steps too")
    parser.add_argument("--text", type=Path, required=True, help="the open text, which the stand-off trees point into")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the steps' results, which take 12 GB")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--passes", type=float, default=Recipe.passes, help="of the student over the open text")
    parser.add_argument("-o", "--output", type=Path, help="default: the file that ships")
    add_jars(parser)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("eerecover").setLevel(logging.INFO)  # the loss at each checkpoint
    options.work.mkdir(parents=True, exist_ok=True)
    console, base = Console(quiet=False), load_model("fast")
    sentences = draw_sentences(options.text, base.lexicon.simplification, options.seed)[:SENTENCES]
    parses = beam_parses(sentences[:PARSED_SENTENCES], options.work / "beam.mrg", options.jars)
    corpus, recipe = read_training_trees(options.text), Recipe(options.seed, passes=options.passes)
    build = EncoderBuild(options.work, base, FrozenBert().to(DEVICE), corpus, sentences, parses, recipe)
    if options.encoder == "teacher":
        output = options.output or TEACHER_MODEL
        build.write_teacher(output)
    else:
        output = options.output or DEFAULT_MODEL
        save_model(model_around_student(build, console.progress), output)
    console.say(f"wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
