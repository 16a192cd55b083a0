"""Progress, warnings and summaries, all on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

tqdm.monitor_interval = 0  # its thread would be alive when workers are forked
Item = TypeVar("Item")


class Console:
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet

    def progress(self, items: Iterable[Item], name: str, unit: str = "trees") -> Iterable[Item]:
        """A bar appears on a terminal once the work has taken a second."""
        return tqdm(items, name, unit=f" {unit}", delay=1, leave=False, disable=self._quiet or None)

    @contextmanager
    def counter(self, unit: str) -> Iterator[Callable[[int], object]]:
        """The same, for work that says how far it has moved."""
        with tqdm(unit=f" {unit}", delay=1, leave=False, disable=self._quiet or None) as bar:
            yield bar.update

    def fail(self, message: str) -> None:
        """An error after which the work goes on."""
        tqdm.write(f"eerecover: {message}", file=sys.stderr)

    def say(self, message: str) -> None:
        if not self._quiet:
            tqdm.write(message, file=sys.stderr)

    def warn(self, message: str) -> None:
        self.say(f"eerecover: warning: {message}")


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "tree"), counted(1200, "tree")
    ('1 tree', '1,200 trees')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
