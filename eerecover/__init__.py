"""Recover empty elements and dropped pronouns in Chinese trees or text. The names in ``__all__`` are the public API."""

from eerecover._version import __version__
from eerecover.errors import EERecoverError, EERecoverWarning, InputError, ModelError
from eerecover.records import (
    Antecedent,
    Clause,
    Comma,
    Empty,
    Predicate,
    Pronoun,
    Restored,
    Span,
    Speaker,
    TextAntecedent,
)
from eerecover.recoverer import Recoverer, analyze, load, parse, recover, recover_document
from eerecover.writers.analysis import Analysis, ParsedSentence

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
    "ParsedSentence",
    "Predicate",
    "Pronoun",
    "Recoverer",
    "Restored",
    "Span",
    "Speaker",
    "TextAntecedent",
    "__version__",
    "analyze",
    "load",
    "parse",
    "recover",
    "recover_document",
]
