"""Progress, warnings and summaries, all on standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from eerecover.jobs.reporting import Item

_MAX_NAMED = 200  # paths for each reason; a release of OntoNotes has thousands of files beside its trees


class Console:
    """The command's ``Reporter``. A progress bar appears on a terminal once the work has taken a second."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._tqdm = None
        if not quiet and sys.stderr.isatty():  # elsewhere no bar shows, and tqdm is slow to import
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would be alive when workers are forked
            self._tqdm = tqdm

    def progress(self, items: Iterable[Item], name: str, unit: str = "trees") -> Iterable[Item]:
        """Return the same items, and show how many have been taken."""
        if self._tqdm is None:
            return items
        return self._tqdm(items, name, unit=f" {unit}", delay=1, leave=False)

    @contextmanager
    def counter(self, unit: str) -> Iterator[Callable[[int], object]]:
        """Provide a function that moves a progress bar on by so many units."""
        if self._tqdm is None:
            yield lambda _: None
            return
        with self._tqdm(unit=f" {unit}", delay=1, leave=False) as bar:
            yield bar.update

    def fail(self, message: str) -> None:
        """Print an error after which the work goes on, even under ``--quiet``."""
        self._write(f"eerecover: {message}")

    def say(self, message: str) -> None:
        """Print a step or a result."""
        if not self._quiet:
            self._write(message)

    def warn(self, message: str) -> None:
        """Print a warning."""
        self.say(f"eerecover: warning: {message}")

    def name_left_out(self, left_out: Mapping[Path, str]) -> None:
        """Count and name what a run did not read, with a line for each reason."""
        by_reason: dict[str, list[Path]] = {}
        for path, reason in sorted(left_out.items()):
            by_reason.setdefault(reason, []).append(path)
        for reason, paths in by_reason.items():
            names = [str(path) for path in paths[:_MAX_NAMED]]
            unnamed = Counter(path.suffix for path in paths[_MAX_NAMED:])
            names += [f"{count:,} more *{suffix}" for suffix, count in unnamed.items()]
            self.say(f"{len(paths):,} left out ({reason}): {', '.join(names)}")

    def _write(self, message: str) -> None:
        if self._tqdm is None:
            print(message, file=sys.stderr)
        else:
            self._tqdm.write(message, file=sys.stderr)  # above the bar
