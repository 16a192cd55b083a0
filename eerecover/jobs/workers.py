"""Recovering chunks in a pool of processes or on a Dask cluster, with the outputs in order."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from eerecover._version import __version__
from eerecover.errors import EERecoverError, needs_extra
from eerecover.jobs.chunks import Chunk, cut_chunks
from eerecover.jobs.recovery import Task, recover_batches
from eerecover.jobs.stream import Batch, Output

_CONNECTING = 15  # seconds
_WITHOUT_WORKERS = 30  # seconds; time enough for Dask to restart one


def recover_chunk(task: Task, chunk: Chunk, version: str) -> list[Output]:
    if version != __version__:
        raise EERecoverError(f"a worker has eerecover {__version__}; install {version} on every machine")
    return list(recover_batches(task, *chunk))


def recover_apart(task: Task, batches: Iterable[Batch], executor: Executor, workers: int) -> Iterator[Output]:
    """Reading keeps only one round ahead of writing, so memory stays flat."""
    running = deque[Future[list[Output]]]()
    for chunk in cut_chunks(batches, workers):
        running.append(executor.submit(recover_chunk, task, chunk, __version__))
        if len(running) >= 2 * workers:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def _start_worker(threshold: int) -> None:
    """An interruption is the parent's to handle, and a worker ends with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.set_threshold(threshold)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=lambda: (parent.join(), os._exit(1)), daemon=True).start()  # type: ignore[func-returns-value]


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    # A forked worker shares the loaded model, but torch's threads do not survive a fork.
    method = "fork" if sys.platform == "linux" and "torch" not in sys.modules else "spawn"
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context(method), _start_worker, gc.get_threshold()[:1]
    ) as pool:
        try:
            yield pool, workers
        except BrokenExecutor as error:
            raise EERecoverError("a worker died, perhaps for lack of memory; run it again with fewer --jobs") from error
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise


@contextmanager
def _stopping_without_workers(executor: Executor, list_workers: Callable[[], Sized], address: str) -> Iterator[None]:
    """Cancel the work of a cluster that stays without workers, which Dask itself would wait on for ever."""
    finished, gave_up = threading.Event(), threading.Event()

    def watch() -> None:
        last_seen = time.monotonic()
        # A client that has lost its scheduler, or is closing, fails in many ways. The main thread reports that.
        with suppress(Exception):
            while not finished.wait(_WITHOUT_WORKERS / 15):
                if list_workers():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _WITHOUT_WORKERS:
                    gave_up.set()
                    executor.shutdown(wait=False)
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except (CancelledError, RuntimeError) as error:  # waiting for a chunk, or submitting one after the shutdown
        if not gave_up.is_set():
            raise
        raise EERecoverError(
            f"{address}: this cluster has had no workers for {_WITHOUT_WORKERS} seconds; "
            "start some with dask worker, and run this again with --skip-finished"
        ) from error
    finally:
        finished.set()


@contextmanager
def cluster(address: str, workers: int | None) -> Iterator[tuple[Executor, int]]:
    """The scheduler gives a dead worker's chunks to another. ``workers`` is by default the cluster's threads."""
    with needs_extra("--scheduler", "dask"):
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    if address.startswith("http"):
        raise EERecoverError(f"{address}: that is a dashboard's address; give the scheduler's, such as tcp://HOST:8786")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # what goes wrong is said below
    try:
        client = Client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EERecoverError(f"{address}: no Dask scheduler answers ({error}); give one as tcp://HOST:8786") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=4 * _CONNECTING)
        except TimeoutError as error:
            raise EERecoverError(f"{address}: this cluster has no workers; start some with dask worker") from error
        executor = client.get_executor(pure=False)
        try:
            with _stopping_without_workers(executor, client.nthreads, address):
                yield executor, workers or sum(client.nthreads().values())
        except KilledWorker as error:
            raise EERecoverError(
                f"{address}: one worker after another died; see that they have eerecover and enough memory"
            ) from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise EERecoverError(
                f"{address}: the scheduler has gone; start it, and run this again with --skip-finished"
            ) from error
