"""What counting has shown about words. ``training/lexicon.py`` builds it; a model carries it."""

from dataclasses import dataclass, field


@dataclass
class Lexicon:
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
    characters: dict[str, str] = field(default_factory=dict)  # traditional to simplified

    def __post_init__(self) -> None:
        self.simplification = str.maketrans(self.characters)  # for ``str.translate``
