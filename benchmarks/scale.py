"""How a `gp` mission's cost grows with the area, the team, the traffic and its length, on one core.

python -m benchmarks.scale [STRATEGY]   runs each case in a process of its own, to measure its peak memory.
"""

import gc
import resource
import sys
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from coop_search.engine.graph import RECORDER
from coop_search.engine.host import Host
from coop_search.jobs.loading import open_mission

# UAVs, cells along a side, targets, minutes
BASE = (2, 50, 200, 10)
CASES = (
    BASE,
    (2, 200, 200, 10),
    (2, 500, 200, 10),
    (8, 50, 200, 10),
    (16, 50, 200, 10),
    (32, 50, 200, 10),
    (2, 200, 5000, 10),
    (16, 200, 5000, 10),
    (2, 50, 5000, 10),
    (32, 500, 5000, 10),
    (2, 50, 200, 240),
)


def mission_of(strategy, uavs, cells, targets, minutes):
    camps = {"world.camps.count": 20, "world.camps.targets": targets // 20, "world.camps.separation_m": 0}
    sizes = {"team.count": uavs, "area.size_m": 100 * cells, "duration_s": 60 * minutes}
    return open_mission("sparse", {"strategy": strategy} | camps | sizes)


def measure(strategy, case):
    """Seconds to start, seconds to run, and peak megabytes."""
    mission_of(strategy, 3, 20, 200, 0.2).run()
    began_s = time.process_time()
    host, _ = mission_of(strategy, *case).start()
    started_s = time.process_time()
    for _ in host.steps():
        pass
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return started_s - began_s, time.process_time() - started_s, peak_mb


def searchers_memory_mb(strategy):
    """What the graph holds at each hour of four, without the recorder, whose log grows by design."""
    graph = mission_of(strategy, 2, 50, 200, 240).hosted_graph().without(RECORDER)
    mission_of(strategy, 3, 20, 200, 0.2).run()
    tracemalloc.start()
    held_mb = []
    for step in Host(graph).steps():
        if step and step % 3600 == 0:
            gc.collect()
            held_mb.append(tracemalloc.get_traced_memory()[0] / 2**20)
    return held_mb


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else "gp"
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print("UAVs  cells  targets  minutes  start s   run s  x first  x real time  peak MB")
        first_s = None
        for each in CASES:
            start_s, run_s, megabytes = pool.submit(measure, chosen, each).result()
            first_s = first_s or run_s
            print(
                "{:4} {:5}² {:8} {:8}".format(*each),
                f"{start_s:8.1f} {run_s:7.1f} {run_s / first_s:8.1f}",
                f"{60 * each[3] / run_s:12.0f} {megabytes:8.0f}",
                flush=True,
            )
        hours = pool.submit(searchers_memory_mb, chosen).result()
        print("Searchers' MB after each of four hours:", *(f"{held:.2f}" for held in hours))
