"""Errors that users can act on. Each message says where, what and the remedy."""


class EERecoverError(Exception):
    """Base of every error that eerecover raises on purpose."""


class InputError(EERecoverError, ValueError):
    """Trees or files that cannot be read, written or used."""


class NoTreesError(InputError):
    """Text with no tree in it."""


class ModelError(EERecoverError):
    """A model that is missing, damaged or from a newer release."""


class GrammarError(EERecoverError):
    """A grammar that is missing or malformed."""


class EERecoverWarning(UserWarning):
    """Input that is accepted but probably not what the user meant."""
