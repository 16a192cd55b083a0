"""A user's own word2vec vectors, read by gensim."""

import re
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from eerecover.errors import InputError
from eerecover.pronouns.vectors import WordVectors

MAX_WORDS = 200_000  # word2vec writes the commonest first
_BAD_BYTE = re.compile("[\udc80-\udcff]")


def read_vectors(path: Path, encoding: str | None = None) -> WordVectors:
    """Return the vectors of a file in word2vec's text format or, with ``.bin`` in the name, its binary one.

    word2vec cuts a long word after so many bytes, even in mid-character. Such words are left out.
    """
    try:
        vectors = KeyedVectors.load_word2vec_format(
            path.resolve(),
            binary=".bin" in path.suffixes,
            encoding=encoding or "utf-8-sig",
            unicode_errors="surrogateescape",
            limit=MAX_WORDS,
        )
        words = [word for word in vectors.index_to_key if word is not None]  # None stands for a repeated word
        whole = [word for word in words if not _BAD_BYTE.search(word)]
        broken = len(words) - len(whole)
        non_ascii = sum(not word.isascii() for word in words)
        if broken > non_ascii / 2:
            raise InputError(
                f"{path}: most words are not {encoding or 'UTF-8'}; name the file's encoding with --encoding"
            )
        if len(whole) < 2 or not np.isfinite(vectors.vectors).all():
            raise ValueError("there are too few, or some are no numbers")
    except InputError:
        raise
    except (OSError, ValueError, EOFError, MemoryError) as error:
        raise InputError(
            f"{path}: cannot read word vectors ({error}); give word2vec's text format, whose first line has the "
            "numbers of words and dimensions, or its binary format in a .bin file"
        ) from error
    return unit_vectors(vectors.vectors_for_all(whole) if whole != words else vectors)


def unit_vectors(vectors: KeyedVectors) -> WordVectors:
    """Return the vectors centred, of unit length, and rounded as the model file rounds them."""
    words = [word for word in vectors.index_to_key if word is not None]  # gensim leaves None for a repeated word
    matrix = vectors.vectors[: len(words)]
    matrix = matrix - matrix.mean(axis=0)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
    with_zero_row = np.pad(matrix, ((1, 0), (0, 0)))
    return WordVectors(words, with_zero_row.astype(np.float16).astype(np.float32))
