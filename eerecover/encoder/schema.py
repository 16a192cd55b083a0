"""What an encoder's inputs and outputs mean. A model file stores these beside the weights."""

from msgspec import Struct

SENTENCE_END = "sentence end"  # the kind of the gap after a comma that ends a sentence
CHAIN = "+"  # joins the labels of a unary chain, outermost first: IP-OBJ+VP


def gap_kind(role: str, leaf_type: str) -> str:
    """Return the name of an empty element's column among the scores of a gap, such as ``subject *pro*``."""
    return f"{role} {leaf_type}"


class Labels(Struct, frozen=True, forbid_unknown_fields=True):
    """The names of the columns of each head's scores."""

    tags: tuple[str, ...]
    phrases: tuple[str, ...]  # unary chains, with their function tags
    gaps: tuple[str, ...]  # each a ``gap_kind``, or ``SENTENCE_END``
    children: dict[str, tuple[str, ...]]  # by category, the labels and tags that the treebank has under it


class StudentVocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    """What the student has a vector for: characters, and the words and word classes of jieba's dictionary."""

    characters: str
    words: tuple[str, ...]
    word_classes: tuple[str, ...]
