"""The way to ``--vectors``, the one option that needs gensim."""

import sys
from importlib.util import find_spec
from pathlib import Path

from eerecover.errors import InputError, ModelError, needs_extra
from eerecover.pronouns.vectors import WordVectors

_FIRST_PYTHON_WITHOUT_GENSIM = (3, 14)


def read_user_vectors(path: Path, encoding: str | None) -> WordVectors:
    """Return the word2vec vectors of a file, or say what must be installed to read it.

    ``encoding`` is that of the run's other inputs, so it is tried only if the file is not UTF-8.
    """
    if sys.version_info >= _FIRST_PYTHON_WITHOUT_GENSIM and find_spec("gensim") is None:
        raise ModelError(
            "--vectors needs Python 3.13 or earlier, since gensim, which reads them, does not install on this one; "
            "train under such a Python, or leave out --vectors"
        )
    with needs_extra("--vectors", "train"):
        from eerecover.training.vector_files import read_vectors
    try:
        return read_vectors(path)
    except InputError:
        if encoding is None:
            raise
    return read_vectors(path, encoding)
