"""Progress, warnings and summaries, all on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

Item = TypeVar("Item")


class Console:
    def __init__(self, quiet: bool) -> None:
        self._quiet, self._bars = quiet, None
        if not quiet and sys.stderr.isatty():  # elsewhere no bar shows, and tqdm is slow to import
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would be alive when workers are forked
            self._bars = tqdm

    def progress(self, items: Iterable[Item], name: str, unit: str = "trees") -> Iterable[Item]:
        """A bar appears on a terminal once the work has taken a second."""
        return self._bars(items, name, unit=f" {unit}", delay=1, leave=False) if self._bars else items

    @contextmanager
    def counter(self, unit: str) -> Iterator[Callable[[int], object]]:
        """The same, for work that says how far it has moved."""
        with self._bars(unit=f" {unit}", delay=1, leave=False) if self._bars else nullcontext() as bar:
            yield (lambda _: None) if bar is None else bar.update

    def _write(self, message: str) -> None:
        (self._bars.write if self._bars else print)(message, file=sys.stderr)

    def fail(self, message: str) -> None:
        """An error after which the work goes on."""
        self._write(f"eerecover: {message}")

    def say(self, message: str) -> None:
        if not self._quiet:
            self._write(message)

    def warn(self, message: str) -> None:
        self.say(f"eerecover: warning: {message}")


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "tree"), counted(1200, "tree")
    ('1 tree', '1,200 trees')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
