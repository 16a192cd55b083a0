"""Workers on a Dask cluster."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sized
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress

from eerecover.errors import EERecoverError, needs_extra
from eerecover.parallel.workers import WorkerPool

_CONNECTING_SECONDS = 15
_FIRST_WORKER_SECONDS = 60
_SECONDS_WITHOUT_WORKERS = 30  # time enough for Dask to restart one
_CHECKS_WITHOUT_WORKERS = 15  # in that time


@contextmanager
def _stopping_without_workers(executor: Executor, list_workers: Callable[[], Sized], address: str) -> Iterator[None]:
    """Cancel the work of a cluster that stays without workers, which Dask itself would wait on for ever."""
    finished = threading.Event()
    gave_up = threading.Event()

    def watch() -> None:
        last_seen = time.monotonic()
        # A client that has lost its scheduler, or is closing, fails in many ways. The main thread reports that.
        with suppress(Exception):
            while not finished.wait(_SECONDS_WITHOUT_WORKERS / _CHECKS_WITHOUT_WORKERS):
                if list_workers():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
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
            f"{address}: this cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} seconds; "
            "start some with dask worker, and run this again, for trees with --skip-finished"
        ) from error
    finally:
        finished.set()


@contextmanager
def cluster_pool(address: str, workers: int | None) -> Iterator[WorkerPool]:
    """Connect to a Dask scheduler, which gives a dead worker's chunks to another.

    ``workers`` is by default the number of the cluster's threads.
    """
    with needs_extra("--scheduler", "dask"):
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    if address.startswith("http"):
        raise EERecoverError(f"{address}: that is a dashboard's address; give the scheduler's, such as tcp://HOST:8786")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # what goes wrong is said below
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EERecoverError(f"{address}: no Dask scheduler answers ({error}); give one as tcp://HOST:8786") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise EERecoverError(f"{address}: this cluster has no workers; start some with dask worker") from error
        executor = client.get_executor(pure=False)
        try:
            with _stopping_without_workers(executor, client.nthreads, address):
                yield WorkerPool(executor, workers or sum(client.nthreads().values()))
        except KilledWorker as error:
            raise EERecoverError(
                f"{address}: one worker after another died; see that they have eerecover and enough memory"
            ) from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise EERecoverError(
                f"{address}: the scheduler has gone; start it, and run this again, for trees with --skip-finished"
            ) from error
