"""Timing on one core."""

import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least processor time of several tries, with BLAS on one thread."""
    times_s = []
    with threadpool_limits(1):
        for _ in range(repeats):
            began_s = time.process_time()
            work()
            times_s.append(time.process_time() - began_s)
    return min(times_s)
