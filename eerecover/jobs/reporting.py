"""How a long job tells its user what is going on, without printing anything itself."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Reporter(Protocol):
    """The receiver of a job's progress and messages. The command's is ``Console``."""

    def progress(self, items: Iterable[Item], name: str, unit: str = "trees") -> Iterable[Item]:
        """Return the same items, and show how many have been taken."""

    def counter(self, unit: str) -> AbstractContextManager[Callable[[int], object]]:
        """Provide a function that moves a progress bar on by so many units."""

    def say(self, message: str) -> None:
        """Report a step or a result."""

    def warn(self, message: str) -> None:
        """Report something that the user probably did not mean."""

    def fail(self, message: str) -> None:
        """Report an error after which the work goes on."""

    def name_left_out(self, left_out: Mapping[Path, str]) -> None:
        """Report the files that were not read, each with its reason."""


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, in the plural where that is needed.

    >>> counted(1, "tree"), counted(1200, "tree")
    ('1 tree', '1,200 trees')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
