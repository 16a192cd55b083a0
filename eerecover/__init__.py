"""Recover empty elements and dropped pronouns in Chinese parse trees. The names in ``__all__`` are the public API."""

from eerecover._version import __version__
from eerecover.errors import EERecoverError, EERecoverWarning, InputError, ModelError
from eerecover.records import Antecedent, Clause, Comma, Empty, Predicate, Pronoun, Restored, Span, Speaker
from eerecover.recoverer import Recoverer, analyze, load, recover, recover_document
from eerecover.writers.analysis import Analysis

__all__ = [
    "Analysis",
    "Antecedent",
    "Clause",
    "Comma",
    "EERecoverError",
    "EERecoverWarning",
    "Empty",
    "InputError",
    "ModelError",
    "Predicate",
    "Pronoun",
    "Recoverer",
    "Restored",
    "Span",
    "Speaker",
    "__version__",
    "analyze",
    "load",
    "recover",
    "recover_document",
]
