"""``--jobs`` and ``--scheduler``."""

import argparse
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from eerecover.cli.arguments import UsageError, positive

if TYPE_CHECKING:
    from eerecover.parallel.workers import WorkerPool


def add_workers(parser: argparse.ArgumentParser) -> None:
    """Add both options."""
    parser.add_argument("-j", "--jobs", type=positive, metavar="N", help="processes to use; the output is the same")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on, such as tcp://host:8786")


def uses_workers(jobs: int | None, scheduler: str | None, line_buffered: bool) -> bool:
    """Return whether the options ask for workers, which cannot answer a pipe."""
    is_shared = bool(scheduler) or jobs not in (None, 1)
    if is_shared and line_buffered:
        raise UsageError("--line-buffered answers as the input arrives; leave out --jobs and --scheduler")
    return is_shared


def open_pool(jobs: int | None, scheduler: str | None, model: str) -> "AbstractContextManager[WorkerPool]":
    """Return the workers that the options ask for, to run the model of this name."""
    from eerecover.parallel.cluster import cluster_pool  # a run in one process need not import these
    from eerecover.parallel.workers import local_pool

    return cluster_pool(scheduler, jobs) if scheduler else local_pool(jobs or 1, uses_torch=model == "bert")
