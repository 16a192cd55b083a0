"""Keeping numpy to one thread. Our matrices are so small that more threads only spin, and take other work's cores."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


class SharedLimit:
    """The limit holds for the whole process, so the first thread to need it sets it, and the last one lifts it."""

    def __init__(self, set_limit: Callable[[], AbstractContextManager[Any]]) -> None:
        self._set_limit = set_limit
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._set_limit())
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


@cache
def _controller() -> Any:
    return ThreadpoolController()  # it searches the loaded libraries, which is slow


one_blas_thread = SharedLimit(lambda: _controller().limit(limits=1, user_api="blas"))
