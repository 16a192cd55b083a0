"""Recovering chunks in a pool of workers, with the outputs in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from eerecover._version import __version__
from eerecover.errors import EERecoverError
from eerecover.jobs.chunks import Chunk, cut_chunks
from eerecover.jobs.recovery import RecoveryTask, recover_batches
from eerecover.jobs.stream import BatchOutput, RecordBatch

_ROUNDS_IN_FLIGHT = 2  # reading keeps only one round ahead of writing, so memory stays flat


class WorkerPool(NamedTuple):
    """An executor, and the number of chunks that it can run at once."""

    executor: Executor
    size: int


def recover_chunk(task: RecoveryTask, chunk: Chunk, version: str) -> list[BatchOutput]:
    """Return a chunk's outputs. This runs in a worker, which must have the sender's ``version`` of eerecover."""
    if version != __version__:
        raise EERecoverError(f"a worker has eerecover {__version__}; install {version} on every machine")
    return list(recover_batches(task, chunk.batches, chunk.preceding))


def recover_in_pool(task: RecoveryTask, batches: Iterable[RecordBatch], pool: WorkerPool) -> Iterator[BatchOutput]:
    """Yield the output for each batch, in order, as the pool's workers finish their chunks."""
    running: deque[Future[list[BatchOutput]]] = deque()
    for chunk in cut_chunks(batches, pool.size):
        running.append(pool.executor.submit(recover_chunk, task, chunk, __version__))
        if len(running) >= _ROUNDS_IN_FLIGHT * pool.size:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def _start_worker(gc_threshold: int) -> None:
    """Set up a worker process. An interruption is its parent's to handle, and it ends with its parent."""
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
def local_pool(workers: int) -> Iterator[WorkerPool]:
    """Start worker processes on this machine, and end them if the run fails."""
    # A forked worker shares the loaded model, but torch's threads do not survive a fork.
    method = "fork" if sys.platform == "linux" and "torch" not in sys.modules else "spawn"
    others = set(multiprocessing.active_children())
    gc_threshold = gc.get_threshold()[0]
    with ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (gc_threshold,)) as executor:
        try:
            yield WorkerPool(executor, workers)
        except BrokenExecutor as error:
            raise EERecoverError("a worker died, perhaps for lack of memory; run it again with fewer --jobs") from error
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise
