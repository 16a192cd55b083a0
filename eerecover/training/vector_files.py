"""A user's own word2vec vectors, read by gensim."""

from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from eerecover.errors import InputError
from eerecover.pronouns.vectors import WordVectors
from eerecover.training.vectors import unit_vectors

MOST_WORDS = 200_000  # word2vec writes the commonest first


def read_vectors(path: Path, encoding: str | None = None) -> WordVectors:
    """word2vec's text format or, with ``.bin`` in the name, its binary one."""
    try:
        vectors = KeyedVectors.load_word2vec_format(
            path.resolve(), binary=".bin" in path.suffixes, encoding=encoding or "utf-8-sig", limit=MOST_WORDS
        )
        if len(vectors) < 2 or not np.isfinite(vectors.vectors).all():
            raise ValueError("there are too few, or some are no numbers")
    except (OSError, ValueError, EOFError, MemoryError) as error:
        raise InputError(
            f"{path}: cannot read word vectors ({error}); give word2vec's text format, whose first line has the "
            "numbers of words and dimensions, or its binary format in a .bin file"
        ) from error
    return unit_vectors(vectors)
