"""Progress, warnings and summaries, all on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
_NAMED = 200  # paths for each reason; a release of OntoNotes has thousands of files beside its trees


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

    def name_left_out(self, left_out: Mapping[Path, str]) -> None:
        """Count and name what a run did not read, with a line for each reason."""
        by_reason: dict[str, list[Path]] = {}
        for path, reason in sorted(left_out.items()):
            by_reason.setdefault(reason, []).append(path)
        for reason, paths in by_reason.items():
            rest = Counter(path.suffix for path in paths[_NAMED:])
            names = [*map(str, paths[:_NAMED]), *(f"{count:,} more *{suffix}" for suffix, count in rest.items())]
            self.say(f"{len(paths):,} left out ({reason}): {', '.join(names)}")


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "tree"), counted(1200, "tree")
    ('1 tree', '1,200 trees')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
