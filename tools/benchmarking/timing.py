"""Timing whole processes on a fixed number of cores, and the encoder's runtime inside one. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from eerecover.cli.main import main
from eerecover.cli.tables import table
from eerecover.encoder.runtime import import_runtime

# A child inherits its parent's peak memory, so a small fresh process starts each run and reports on it.
_MEASURE = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
start = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Run(NamedTuple):
    """A process to time, with the names that the table shows."""

    job: str
    input: str
    command: Sequence[str | Path]
    cores: int = 1


class Timing(NamedTuple):
    """The time and the peak memory of one process."""

    seconds: float
    megabytes: float


Timings = dict[tuple[str, str], Timing]  # by job and input


def measure(runs: list[Run], repeats: int) -> Timings:
    """Print and return the fastest timing of each. They take turns, so that a slow spell falls on all alike."""
    best: Timings = {}
    for job, name, command, cores in runs * repeats:
        environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        report = subprocess.check_output([sys.executable, "-c", _MEASURE, str(cores), *command], env=environment)
        timing = Timing(*map(float, report.split()))
        best[job, name] = min(timing, best.get((job, name), timing))
    rows = [
        {"job": job, "input": name, "ms": round(1000 * timing.seconds), "peak MB": round(timing.megabytes)}
        for (job, name), timing in best.items()
    ]
    print(table(rows), end="\n\n", flush=True)
    return best


def runtime_seconds(arguments: Sequence[str | Path]) -> tuple[float, float]:
    """Run the command in this process. Return the seconds spent inside ONNX Runtime, and in all."""
    session = import_runtime().InferenceSession
    run, inside = session.run, 0.0

    def timed(*arguments: Any) -> Any:
        nonlocal inside
        start = time.perf_counter()
        outputs = run(*arguments)
        inside += time.perf_counter() - start
        return outputs

    with patch.object(session, "run", timed):
        start = time.perf_counter()
        main(list(map(str, arguments)))
        return inside, time.perf_counter() - start
