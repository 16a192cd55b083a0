"""From lines of plain text to their pronouns, by way of batches of sentences, which workers can do apart."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from eerecover.io.batching import BATCH_SIZE, PrecedingBatches, bounded_batches
from eerecover.pronouns.requests import Request, not_yet_marked
from eerecover.records import Pronoun, Restored
from eerecover.syntax.grammar import Grammar
from eerecover.text.marks import MarkedLine
from eerecover.text.pronoun_forms import FormChooser

BatchPronouns = list[list[Pronoun]]  # those of each sentence


@dataclass(frozen=True)
class LinePart:
    """One sentence of a request. A blank line has one part, which is a document of its own."""

    request: Request
    marked: MarkedLine
    number: int  # in its document
    is_last: bool  # of its line
    size: int  # what it adds to that of a batch

    @property
    def is_given(self) -> bool:
        return self.request.given is not None


Part = TypeVar("Part", bound=LinePart)


def document_starts(batch: list[LinePart]) -> list[bool]:
    """Return for each sentence whether it starts a document."""
    return [part.number == 0 for part in batch]


class Restorer(ABC, Generic[Part]):
    """One way to restore the pronouns of plain text."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar

    @abstractmethod
    def split(self, requests: Iterable[Request]) -> Iterator[Part]:
        """Yield the sentences of each request."""

    @abstractmethod
    def find(self, batches: Iterable[list[Part]], preceding: PrecedingBatches | None = None) -> Iterator[BatchPronouns]:
        """Yield the pronouns of each batch. With ``preceding``, the first starts in the middle of a document."""

    def restore(
        self,
        requests: Iterable[Request],
        line_buffered: bool = False,
        find: Callable[[Iterable[list[Part]]], Iterable[BatchPronouns]] | None = None,
    ) -> Iterator[tuple[Request, Restored]]:
        """Yield each request, blank ones too, with its result. A pronoun that is marked already is not given again.

        With ``line_buffered``, each is answered before the next is asked for. ``find`` may hand the batches to workers.
        """
        waiting: deque[list[Part]] = deque()

        def batches() -> Iterator[list[Part]]:
            for batch in bounded_batches(
                self.split(requests),
                BATCH_SIZE,
                size=lambda part: part.size,
                starts_document=lambda part: part.number == 0,
                ends_batch=lambda part: line_buffered and part.is_last,
            ):
                waiting.append(batch)
                yield batch

        found: list[Pronoun] = []
        forms = FormChooser(self._grammar)
        for answers in (find or self.find)(batches()):
            for part, pronouns in zip(waiting.popleft(), answers, strict=True):
                if part.number == 0:
                    forms = FormChooser(self._grammar)
                found += pronouns
                if part.is_last:
                    found = forms.with_forms(found, part.marked.text, part.request.speaker)
                    yield part.request, Restored(part.request.text, not_yet_marked(found, part.marked, part.is_given))
                    found = []
