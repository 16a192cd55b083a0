"""Running chunks in a pool of workers, with the outputs in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from eerecover._version import __version__
from eerecover.errors import EERecoverError
from eerecover.io.batching import PrecedingBatches
from eerecover.parallel.chunks import Chunk, Starts, cut_chunks

Output = TypeVar("Output")
Work = Callable[[Iterable[Any], PrecedingBatches | None], Iterable[Output]]  # gives an output for each batch
_ROUNDS_IN_FLIGHT = 2  # reading keeps only one round ahead of writing, so memory stays flat
_inherited: Work[Any] | None = None  # in a worker, the work that its pool was started with


class WorkerPool(NamedTuple):
    """An executor, and the number of chunks that it can run at once."""

    executor: Executor
    size: int


def run_chunk(work: Work[Output], chunk: Chunk, version: str) -> list[Output]:
    """Return a chunk's outputs. This runs in a worker, which must have the sender's ``version`` of eerecover."""
    if version != __version__:
        raise EERecoverError(f"a worker has eerecover {__version__}; install {version} on every machine")
    return list(work(chunk.batches, chunk.preceding))


def in_pool(work: Work[Output], batches: Iterable[Any], starts_of: Starts, pool: WorkerPool) -> Iterator[Output]:
    """Yield the output for each batch, in order, as the pool's workers finish their chunks."""
    running: deque[Future[list[Output]]] = deque()
    for chunk in cut_chunks(batches, starts_of, pool.size):
        running.append(pool.executor.submit(run_chunk, work, chunk, __version__))
        if len(running) >= _ROUNDS_IN_FLIGHT * pool.size:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def inherited_work(batches: Iterable[Any], preceding: PrecedingBatches | None) -> Iterable[Any]:
    """Do the work that ``local_pool`` was given. Work that holds a whole model is thus not sent with each chunk."""
    assert _inherited is not None
    return _inherited(batches, preceding)


def _start_worker(gc_threshold: int, work: Work[Any] | None) -> None:
    """Set up a worker process. An interruption is its parent's to handle, and it ends with its parent."""
    global _inherited
    _inherited = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.set_threshold(gc_threshold)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


@contextmanager
def local_pool(workers: int, uses_torch: bool, work: Work[Any] | None = None) -> Iterator[WorkerPool]:
    """Start worker processes on this machine, and end them if the run fails."""
    # A forked worker shares the loaded model, but torch's threads do not survive a fork.
    method = "fork" if sys.platform == "linux" and not uses_torch else "spawn"
    others = set(multiprocessing.active_children())
    setup = (gc.get_threshold()[0], work)
    with ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, setup) as executor:
        try:
            yield WorkerPool(executor, workers)
        except BrokenExecutor as error:
            raise EERecoverError("a worker died, perhaps for lack of memory; run it again with fewer --jobs") from error
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise
