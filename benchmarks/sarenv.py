"""The strategies of the job `find` on five maps of the SAREnv benchmark (Grøntved and others, 2025).

python -m benchmarks.sarenv FOLDER [STRATEGY]   where FOLDER holds glastonbury.tif and the others.

Drones start at the centre of a circle, share a distance, need not return, and see 33.1 m to each side. The
score is the probability that their flown paths sweep, worked out here from the map alone.
"""

import sys
from pathlib import Path

import numpy as np
import rasterio
import shapely
from pyproj import Transformer
from scipy.spatial import KDTree

from benchmarks.timing import cpu_seconds
from coop_search.jobs.loading import open_mission

RADIUS_M, SPEED_MPS = 33.1, 10.0
CASES = ((1800, 5, 100_000), (1800, 3, 45_000), (3200, 5, 100_000))  # the circle's radius, drones, distance
# For each case, the score of the best of SAREnv's own planners, with each cell split into 3 x 3.
BEST = {
    "glastonbury": (0.1986, 0.1121, 0.1986),
    "hohen_pritz": (0.1789, 0.0999, 0.1789),
    "podcerkwy": (0.1643, 0.0880, 0.1643),
    "jakubice": (0.1522, 0.0912, 0.1580),
    "guldborg": (0.2386, 0.1275, 0.2386),
}
TARGET_GAP_CLOSED, TARGET_LEAST_RATIO, TARGET_S = 0.4, 0.99, 10.0


def mission_on(raster, case, strategy):
    circle_m, drones, distance_m = case
    with rasterio.open(raster) as file:
        to_degrees = Transformer.from_crs(file.crs, "OGC:CRS84", always_xy=True)
        longitude, latitude = to_degrees.transform(*np.reshape(file.bounds, (2, 2)).mean(axis=0))
        origin = {"latitude_deg": latitude, "longitude_deg": longitude, "projection": file.crs.to_string()}
    settings = {
        "strategy": strategy,
        "duration_s": distance_m / drones / SPEED_MPS,
        "step_s": 1,
        "area.origin": origin,
        "area.polygons_m": [[shapely.get_coordinates(shapely.Point(0, 0).buffer(circle_m))[:-1].tolist()]],
        "subject.map": raster,
        "subject.last_seen_m": [0, 0],
        "world.subject.at_m": [1e5, 0],
        "team": {"kind": "multirotor", "count": drones, "speed_mps": SPEED_MPS, "endurance_s": None},
        "sensor": {"kind": "disc", "radius_m": RADIUS_M, "detection_probability": 1, "false_alarms": 0},
    }
    return open_mission("hiker", settings)


def split_map(raster, circle_m, parts):
    """The centres, from the map's middle, and the probabilities of the parts of the cells in the circle."""
    with rasterio.open(raster) as file:
        values, cell_m = file.read(1).astype(float), file.res[0]

    def centres_m(count, side_m):
        offsets_m = (np.arange(count) - (count - 1) / 2) * side_m
        return np.stack(np.meshgrid(offsets_m, -offsets_m), axis=-1)

    values *= np.linalg.norm(centres_m(len(values), cell_m), axis=-1) <= circle_m
    split = np.kron(values, np.full((parts, parts), 1 / parts**2))
    return centres_m(len(split), cell_m / parts)[split > 0], split[split > 0]


def swept(paths_m, points_m, chances, each_m):
    flown = (shapely.segmentize(shapely.LineString(path_m), 2.0) for path_m in paths_m)
    lines_m = [shapely.get_coordinates(line) for line in flown]
    kept_m = [line_m[1:][np.hypot(*np.diff(line_m, axis=0).T).cumsum() <= each_m] for line_m in lines_m]
    near = KDTree(np.vstack(kept_m)).query(points_m, distance_upper_bound=RADIUS_M)[0]
    return chances[np.isfinite(near)].sum()


def measure(raster, case, strategy="rescue"):
    """The score, the same with cells split 7 x 7, the stated one, the bound, and the processor's seconds."""
    circle_m, drones, distance_m = case
    runs = []
    seconds = cpu_seconds(lambda: runs.append(mission_on(raster, case, strategy).run()))
    paths_m = [poses[:, 1:3] for poses in runs[0].poses().values()]
    coarse, fine = (split_map(raster, circle_m, parts) for parts in (3, 7))
    bound = np.sort(coarse[1])[::-1][: int(distance_m * 2 * RADIUS_M / 10**2)].sum()
    scores = [swept(paths_m, *each, distance_m / drones) for each in (coarse, fine)]
    return *scores, runs[0].figures()["success_probability"], bound, seconds


if __name__ == "__main__":
    folder, chosen = Path(sys.argv[1]), [*sys.argv[2:], "rescue"][0]
    mission_on(folder / "guldborg.tif", (500, 2, 2000), chosen).run()  # loads compiled code
    print(f"{'map':12} {'case':20}  score  7 x 7 stated   best  bound  gap closed  seconds")
    rows = []
    for name, bests in BEST.items():
        for each, best in zip(CASES, bests, strict=True):
            *scores, bound, seconds = measure(folder / f"{name}.tif", each, chosen)
            rows.append(((scores[0] - best) / (bound - best), scores[0] / best, seconds))
            figures = " ".join(f"{value:.4f}" for value in (*scores, best, bound))
            print(f"{name:12} {each!s:20} {figures} {rows[-1][0]:11.0%} {seconds:8.1f}", flush=True)
    closed, ratios, times_s = np.transpose(rows)
    print(f"mean gap closed {closed.mean():.0%} (target {TARGET_GAP_CLOSED:.0%})")
    print(f"least ratio to the best {ratios.min():.3f} (target {TARGET_LEAST_RATIO})")
    print(f"longest, planning and flying {times_s.max():.1f} s (target {TARGET_S:g})")
