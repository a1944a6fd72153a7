"""Three multirotors with cameras over 6 x 6 km of terrain for an hour, on one core.

python -m benchmarks.drones RASTER   flies each strategy in a process of its own, to measure its peak memory.
The raster must cover 6 km around its middle. The last row has the same ground at 25 times the pixels.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import rasterio
from rasterio.enums import Resampling
from threadpoolctl import threadpool_limits

from coop_search.jobs.loading import open_mission
from coop_search.targets.strategies import STRATEGIES

TARGET_TIMES_REAL = 300
HOUR_S = 3600
SETTINGS = {
    "team.kind": "multirotor",
    "team.count": 3,
    "team.endurance_s": 1500,
    "sensor.kind": "camera",
    "area.size_m": 6000,
    "world.camps.count": 10,
    "world.camps.separation_m": 0,
    "world.wind_mps": [3, 2],
}


def measure(strategy, raster):
    """Seconds of processor time from opening the files to the mission's end, and peak megabytes."""
    chosen = SETTINGS | {"strategy": strategy, "terrain.file": raster}
    with threadpool_limits(1):
        open_mission("sparse", chosen | {"area.size_m": 1000, "duration_s": 300}).run()  # loads compiled code
        began_s = time.process_time()
        open_mission("sparse", chosen | {"duration_s": HOUR_S}).run()
        return time.process_time() - began_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_finer(raster, path, times):
    with rasterio.open(raster) as coarse:
        shape = times * coarse.height, times * coarse.width
        heights = coarse.read(1, out_shape=shape, out_dtype="float32", resampling=Resampling.bilinear)
        transform = coarse.transform @ rasterio.Affine.scale(1 / times)
        with rasterio.open(path, "w", "GTiff", *shape[::-1], 1, coarse.crs, transform, "float32") as fine:
            fine.write(heights, 1)
    return path


if __name__ == "__main__":
    given = Path(sys.argv[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        cases = [(name, name, given) for name in STRATEGIES]
        cases.append(("lawnmower, finer", "lawnmower", write_finer(given, Path(folder, "finer.tif"), 5)))
        print(f"{'':18} seconds  x real time (target {TARGET_TIMES_REAL})  peak MB")
        for label, *case in cases:
            seconds, megabytes = pool.submit(measure, *case).result()
            print(f"{label:18} {seconds:7.1f} {HOUR_S / seconds:25.0f} {megabytes:8.0f}", flush=True)
