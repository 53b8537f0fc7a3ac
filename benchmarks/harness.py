"""Timing, memory and resumable results, for every benchmark.

Unless a script says otherwise, each side of a comparison gets one thread and is timed in
CPU seconds, which other load on the machine barely moves. Importing this module sets the
thread limit. Results go to benchmarks/results, or to the folder that BTCL_RESULTS names.
"""

import multiprocessing
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

from bayes_topo_cl.reproduce.runs import Store

RESULTS = Path(os.environ.get("BTCL_RESULTS", Path(__file__).parent / "results"))
record = Store(RESULTS).record

os.environ["OMP_NUM_THREADS"] = os.environ.get("BTCL_THREADS", "1")
threadpool_limits(int(os.environ["OMP_NUM_THREADS"]))


def use_every_core() -> None:
    """Lift the limit for the processes that this one starts, unless BTCL_THREADS sets one."""
    threads = os.environ.setdefault("BTCL_THREADS", str(os.process_cpu_count()))
    os.environ["OMP_NUM_THREADS"] = threads


def seconds(
    work: Callable[[], object],
    repeats: int = 5,
    warm_up: int = 1,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """Median time of `work`, by default in CPU seconds."""
    times = []
    for _ in range(warm_up + repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return median(times[warm_up:])


def gigabytes(status: str | None = None) -> float:
    """The peak memory in a process's status, by default this one's."""
    # Unlike getrusage, this high-water mark is not inherited from the parent.
    status = status or Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e9


def _with_peak(work: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    return work(*args), gigabytes()


def isolated(work: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """Run `work` in a new process: its result, and the process's peak memory in GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *args).result()
