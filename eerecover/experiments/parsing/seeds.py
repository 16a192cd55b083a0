"""The whole study with stanza's parser, once for each seed. Finished steps are found on disk and not repeated."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from eerecover.experiments.parsing.exchange import read_trees, write_trees
from eerecover.experiments.parsing.stanza_parser import Parser, write_vectors
from eerecover.experiments.parsing.study import CONDITIONS, Study
from eerecover.pronouns.vectors import WordVectors
from eerecover.training.train import Progress


def run_seeds(
    study: Study, work: Path, seeds: Iterable[int], epochs: int, vectors: WordVectors | None, progress: Progress
) -> list[Path]:
    """Each seed's folder, with all its parses."""
    root = work / study.fingerprint
    study.open(root)
    write_vectors(vectors, root / "vectors.pt")
    folders = []
    for seed in seeds:
        folders.append(folder := root / f"epochs-{epochs}-seed-{seed}")
        # Conditions with the same training trees share a parser, under the name of the first.
        owners: dict[bytes, str] = {}
        parsers: dict[str, Parser] = {}
        for name in CONDITIONS:
            task = study.set_task(folder, name)
            owner = owners.setdefault(hashlib.sha256(task.training.read_bytes()).digest(), name)
            if not task.is_done():
                if owner not in parsers:
                    trees, path = read_trees(task.training), folder / f"{owner}.pt"
                    parsers[owner] = Parser(trees, root / "vectors.pt", path, seed, epochs, progress)
                write_trees(task.parsed, parsers[owner].parse(task.inputs()))
    return folders
