"""What recovery did to some trees, counted for the closing summary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from eerecover.doc import Doc
from eerecover.empties.ctb.proposals import count_unplaced
from eerecover.parser.mending import changes_between
from eerecover.syntax.language import is_foreign


@dataclass
class Tally:
    """Counts that add up over batches and files."""

    added: Counter[str] = field(default_factory=Counter)  # empty elements, by type
    foreign_trees: int = 0  # in another language than the model's
    unplaced: int = 0  # elements that the encoder is sure of, and for which the brackets have no place
    mended_trees: int = 0
    removed_brackets: int = 0
    added_brackets: int = 0

    @classmethod
    def of(cls, docs: Iterable[Doc]) -> Self:
        """Return the counts of recovered trees."""
        tally = cls()
        for doc in docs:
            tally.added.update(name for prediction in doc.added for name in prediction.types)
            tally.foreign_trees += is_foreign(doc.words, doc.sentence.grammar)
            tally.unplaced += count_unplaced(doc)
            if doc.mending:
                changes = changes_between(*doc.mending)
                tally.mended_trees += 1
                tally.removed_brackets += len(changes.removed)
                tally.added_brackets += len(changes.added)
        return tally

    def add(self, other: Self) -> None:
        """Add the other's counts to these."""
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)
