"""Running Python's garbage collector less often while a batch is recovered."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from eerecover.learn.threads import SharedLimit

# A batch of trees is many small objects that die together; collecting every 700 of them wastes a fifth of the time.
GC_THRESHOLD = 50_000


@contextmanager
def _raised_threshold() -> Iterator[None]:
    own, *_ = gc.get_threshold()
    gc.set_threshold(own and max(own, GC_THRESHOLD))  # at 0 the user has turned collection off
    try:
        yield
    finally:
        gc.set_threshold(own)


rare_collections = SharedLimit(_raised_threshold)
