"""What counting has shown about words. ``training/lexicon.py`` builds it; a model carries it."""

from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct, field

Character = Annotated[str, Meta(min_length=1, max_length=1)]


class Lexicon(Struct, forbid_unknown_fields=True, dict=True):
    """Tables from a word to a short name for its behaviour. A word that is too rare to judge is left out."""

    transitivity: dict[str, str] = field(default_factory=dict)  # how often a verb has an object: "0" to "4"
    complement: dict[str, str] = field(default_factory=dict)  # the kind of clause that a verb usually takes
    saturation: dict[str, str] = field(default_factory=dict)  # how often the clause before a noun lacks nothing
    agency: dict[str, str] = field(default_factory=dict)  # how often a noun acts, rather than being acted on
    personal: dict[str, str] = field(default_factory=dict)  # how often a verb's subject is a pronoun or a name
    objects: dict[str, str] = field(default_factory=dict)  # a verb's usual objects, each between spaces
    cluster: dict[str, str] = field(default_factory=dict)  # the neighbourhood of the word's vector
    starter: dict[str, str] = field(default_factory=dict)  # words that often start a sentence
    tags: dict[str, str] = field(default_factory=dict)  # "PHRASE word": its tag there, if not the grammar's default
    characters: dict[Character, Character] = field(default_factory=dict)  # traditional to simplified

    @cached_property
    def simplification(self) -> dict[int, str]:
        """``characters``, as ``str.translate`` wants it."""
        return str.maketrans(self.characters)
