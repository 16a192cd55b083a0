"""The whole study with stanza's parser, once for each seed. Finished steps are found on disk and not repeated."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from eerecover.experiments.parsing.exchange import read_trees, write_trees
from eerecover.experiments.parsing.stanza_parser import StanzaParser, write_vectors
from eerecover.experiments.parsing.study import CONDITIONS, Study
from eerecover.pronouns.vectors import WordVectors
from eerecover.training.progress import Progress


def run_seeds(
    study: Study, work: Path, seeds: Iterable[int], epochs: int, vectors: WordVectors | None, progress: Progress
) -> list[Path]:
    """Parse every condition with each seed, and return each seed's folder."""
    root = work / study.fingerprint
    study.open(root)
    vectors_path = root / "vectors.pt"
    write_vectors(vectors, vectors_path)
    folders = []
    for seed in seeds:
        folder = root / f"epochs-{epochs}-seed-{seed}"
        _parse_conditions(study, folder, vectors_path, seed, epochs, progress)
        folders.append(folder)
    return folders


def _parse_conditions(study: Study, folder: Path, vectors: Path, seed: int, epochs: int, progress: Progress) -> None:
    """Write each condition's parses. Those with the same training trees share a parser, named after the first."""
    name_by_digest: dict[bytes, str] = {}
    parsers: dict[str, StanzaParser] = {}
    for condition in CONDITIONS:
        files = study.export(folder, condition)
        name = name_by_digest.setdefault(hashlib.sha256(files.training.read_bytes()).digest(), condition)
        if files.has_parses():
            continue
        if name not in parsers:
            trees = read_trees(files.training)
            parsers[name] = StanzaParser(trees, vectors, folder / f"{name}.pt", seed, epochs, progress)
        write_trees(files.parsed, parsers[name].parse(files.read_inputs()))
