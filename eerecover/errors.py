"""Errors that users can act on. Each message says where, what and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class EERecoverError(Exception):
    """Base of every error that eerecover raises on purpose."""


class InputError(EERecoverError, ValueError):
    """Trees or files that cannot be read, written or used."""


class NoTreesError(InputError):
    """Text with no tree in it."""


class NotATreeError(InputError, TypeError):
    """A value in Python that is no tree of any class."""


class ModelError(EERecoverError):
    """A model that is missing, damaged or from a newer release."""


class GrammarError(EERecoverError):
    """A grammar that is missing or malformed."""


class EERecoverWarning(UserWarning):
    """Input that is accepted but probably not what the user meant."""


@contextmanager
def needs_extra(job: str, extra: str) -> Iterator[None]:
    """Turn a failed import of an optional library into an error that names the extra to install."""
    try:
        yield
    except ImportError as error:
        raise ModelError(
            f"{job} needs {error.name or 'a library'}, which is not installed; "
            f"install eerecover with its {extra} extra: in its folder, pip install '.[{extra}]'"
        ) from error
