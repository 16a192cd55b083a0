"""Unlabelled text: a folder of ``*.jsonl.gz`` files, each line a document with its ``lines``."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

from eerecover.errors import InputError

_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?]*[”’」]*")


def text_files(folder: Path) -> list[Path]:
    """The folder's sources, in a fixed order."""
    files = sorted(folder.glob("*.jsonl.gz"))
    if not files:
        raise InputError(f"{folder}: no *.jsonl.gz files here; name the folder that holds the text")
    return files


def read_text(path: Path) -> Iterator[list[str]]:
    """Each document of one source, as its sentences."""
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        for record in stream:
            sentences = (found.strip() for line in json.loads(record)["lines"] for found in _SENTENCE.findall(line))
            yield [sentence for sentence in sentences if sentence]
