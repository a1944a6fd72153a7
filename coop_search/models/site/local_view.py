"""The ground round a vehicle as a few numbers, for a learned policy. It costs the same on any grid."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid, cell_at

SIDE = 7  # patches
SAMPLES = 2  # along the side of a patch
PATCHES = 2 * SIDE**2


class LocalView:
    """Two squares of 7 x 7 patches, centred on the vehicle: a near one, and one twice as wide as the grid.

    In each, patches run from behind to ahead, and their rows from right to left.
    """

    def __init__(self, grid: Grid, x_m: float, y_m: float, heading_rad: float, near_patch_m: float) -> None:
        self._grid = grid
        wide_patch_m = 2 * max(grid.shape) * grid.cell_m / SIDE
        self._frame = np.array(
            [x_m, y_m, math.cos(heading_rad), math.sin(heading_rad), near_patch_m, wide_patch_m]
        )
        self.cells = _cells(grid, self._frame)  # at which each patch is sampled; -1 off the grid

    def pose(self) -> tuple[float, float, float, float]:
        """Where the vehicle is on the grid, east and north from -1 to 1, and the way that the view faces."""
        west_m, east_m, south_m, north_m = self._grid.extent_m
        x_m, y_m, cos, sin = self._frame[:4].tolist()
        east, north = (x_m - west_m) / (east_m - west_m), (y_m - south_m) / (north_m - south_m)
        return min(max(2 * east - 1, -1), 1), min(max(2 * north - 1, -1), 1), cos, sin

    def means(self, samples: Floats) -> Floats:
        """By layer and patch, from values at `cells` as [layer, sample]. Off the grid they count as 0."""
        return _means(samples, self.cells)

    def counts(self, points_m: Floats) -> Floats:
        """How many of the points lie in each patch."""
        return _counts(np.ascontiguousarray(points_m), self._frame)


@compiled
def _cells(grid: Grid, frame: Floats) -> Ints:
    x_m, y_m, cos, sin = frame[0], frame[1], frame[2], frame[3]
    cells = np.empty(PATCHES * SAMPLES**2, np.int64)
    for index in range(len(cells)):
        patch, sample = divmod(index, SAMPLES**2)
        patch_m = frame[4 + patch // SIDE**2]
        ahead_m = patch_m * (patch % SIDE + (sample % SAMPLES + 0.5) / SAMPLES - SIDE / 2)
        left_m = patch_m * (patch // SIDE % SIDE + (sample // SAMPLES + 0.5) / SAMPLES - SIDE / 2)
        cells[index] = cell_at(grid, x_m + cos * ahead_m - sin * left_m, y_m + sin * ahead_m + cos * left_m)
    return cells


@compiled
def _means(samples: Floats, cells: Ints) -> Floats:
    means = np.zeros((len(samples), PATCHES))
    for layer in range(len(samples)):
        for index in range(len(cells)):
            if cells[index] >= 0:
                means[layer, index // SAMPLES**2] += samples[layer, index] / SAMPLES**2
    return means


@compiled
def _counts(points_m: Floats, frame: Floats) -> Floats:
    counts, cos, sin = np.zeros(PATCHES), frame[2], frame[3]
    for point in range(len(points_m)):
        east_m, north_m = points_m[point, 0] - frame[0], points_m[point, 1] - frame[1]
        for square in range(2):
            ahead = (cos * east_m + sin * north_m) / frame[4 + square] + SIDE / 2
            left = (cos * north_m - sin * east_m) / frame[4 + square] + SIDE / 2
            if 0 <= ahead < SIDE and 0 <= left < SIDE:
                counts[square * SIDE**2 + int(left) * SIDE + int(ahead)] += 1
    return counts
