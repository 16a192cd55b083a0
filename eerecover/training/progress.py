"""How training shows that it is going on."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

Progress = Callable[[Sequence[Any], str], Iterable[Any]]


def no_progress(items: Sequence[Any], name: str) -> Iterable[Any]:
    """Return the items as they are, for a run that shows no progress."""
    return items
