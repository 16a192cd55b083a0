"""A folder of unlabelled documents, and labels that point into it (see treebank/pronouns/README.md)."""

import gzip
import json
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from eerecover.errors import InputError
from eerecover.io.lines import TextFile
from eerecover.text.turns import Mark, Passage, Turn, checksum

_SUFFIX = ".jsonl.gz"


def source_names(folder: Path) -> list[str]:
    """Return the names of the folder's sources, in a fixed order."""
    names = sorted(path.name.removesuffix(_SUFFIX) for path in folder.glob(f"*{_SUFFIX}"))
    if not names:
        raise InputError(f"{folder}: no *{_SUFFIX} files here; name the folder that holds the text")
    return names


def read_source(folder: Path, source: str) -> Iterator[tuple[str, Passage]]:
    """Yield the id and the text of each document of one source."""
    path = folder / f"{source}{_SUFFIX}"
    try:
        with gzip.open(path, "rt", encoding="utf-8") as stream:
            for record in map(json.loads, stream):
                speakers = record.get("speakers") or [None] * len(record["lines"])
                yield record["id"], Passage(source, list(map(Turn, record["lines"], speakers)))
    except (OSError, EOFError, ValueError, LookupError, zlib.error) as error:
        raise InputError(f"{path}: cannot read its documents ({error}); name the folder that holds the text") from error


def read_standoff(file: TextFile, name: str, folder: Path) -> list[Passage]:
    """Return the documents that a file of labels points to, with their pronouns."""
    documents = cache(lambda source: dict(read_source(folder, source)))
    passages = []
    for number, line in file.lines():
        try:
            if line.strip():
                record = json.loads(line)
                turns = documents(record["source"])[record["id"]].turns
                if checksum(turn.text for turn in turns) != record["sha256"]:
                    raise ValueError("the text has changed")
                passages.append(Passage(name, _with_marks(turns, record["pronouns"])))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{file.name}:{number}: these labels fit no document in {folder} ({error}); "
                "name the folder of the text that was labelled"
            ) from error
    return passages


def _with_marks(turns: list[Turn], labels: list[tuple[int, int, str, str]]) -> list[Turn]:
    """Return the turns with their pronouns. A label is a line, an offset, a class and a role."""
    marks: list[list[Mark]] = [[] for _ in turns]
    for line, offset, pronoun, role in labels:
        if not 0 <= offset <= len(turns[line].text):
            raise ValueError(f"line {line} has no offset {offset}")
        marks[line].append(Mark(offset, pronoun, role == "possessive"))
    return [turn._replace(marks=tuple(found)) for turn, found in zip(turns, marks, strict=True)]
