"""What the team has seen in each cell: for how long, how many targets, and how they moved.

Old evidence fades. New evidence is inflated instead, so that fading costs nothing for each cell.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.density_prior import DensityPrior
from coop_search.models.site.grid import Grid, cell_at
from coop_search.targets.briefing import Briefing
from coop_search.targets.false_alarms import without_noise
from coop_search.targets.heat_map import HeatMap, exposures

EXPOSURE, COUNT, STANDING, TRACKED = range(4)  # layers of the sums: seconds, then target-seconds
WEIGHT, EAST, NORTH, EAST_SPEED, NORTH_SPEED = range(5)  # sums of a stream; places are from the cell's centre
HEADINGS = 4  # a cell has a stream toward each point of the compass
STANDING_MPS = 4.0  # about what a tracker cannot tell from rest
GLANCE_S = 20.0  # a cell counts half in an average over places once it has been seen for so long
MAX_INFLATION = 1e9

Streams = NDArray[np.float32]


class Evidence:
    """The sums by cell of the looks and the tracks, corrected for misses and false alarms."""

    def __init__(self, briefing: Briefing, prior: DensityPrior | None) -> None:
        self._grid = grid = briefing.grid
        self._step_s = briefing.step_s
        self.sums = np.zeros((*grid.shape, 4))
        self.streams: Streams = np.zeros((*grid.shape, HEADINGS, 5), np.float32)
        self.inflation = 1.0
        self._counted = np.zeros((2, grid.size))  # seconds and target-seconds so far, which never fade
        self._noise_s = np.zeros(grid.size)  # the variance that false alarms add to a rate, times its seconds
        self._overall = np.zeros(2)  # cells seen, each weighted by the prior's pattern, and their targets
        self._pattern = np.where(briefing.inside, prior.pattern if prior else 1.0, 0.0)
        radius_m = next(iter(briefing.team.values())).sensor.radius_m
        self._footprint_cells = math.pi * (radius_m / grid.cell_m) ** 2

    @property
    def overall_rate(self) -> float:
        """The area's mean count for each cell. It never fades, and starts from one target in a footprint."""
        return (max(float(self._overall[1]), 0.0) + 1) / (float(self._overall[0]) + self._footprint_cells)

    def fade(self, kept: float) -> None:
        self.inflation /= kept
        if self.inflation > MAX_INFLATION:
            self.sums /= self.inflation
            self.streams[self.sums[..., TRACKED] > 0] /= np.float32(self.inflation)
            self.inflation = 1.0

    def count(self, heat: HeatMap, cells: Ints) -> tuple[Ints, Floats]:
        """Take in these cells. Returns those with new looks, and their new seconds and target-seconds."""
        known = self._counted, self._noise_s, self._overall
        cells, news = _new_counts(heat.tallies, heat.sensing, cells, self._pattern, self._step_s, *known)
        self.sums.reshape(-1, 4)[cells, :2] += self.inflation * news
        return cells, news

    def note_tracks(self, states: Floats) -> None:
        _note_tracks(self._grid, self.sums, self.streams, states, self.inflation * self._step_s)

    def clean_sums(self, rows: slice, columns: slice) -> Floats:
        """These cells' sums with no negative count, and the same overall rate. They are only to be read."""
        sums = self.sums[rows, columns]
        noise_s = self._noise_s.reshape(self._grid.shape)[rows, columns]
        if noise_s.any():
            sums = sums.copy()
            exposure_s = sums[..., EXPOSURE] / self.inflation
            scale = self.inflation * (exposure_s + GLANCE_S)
            variances = noise_s * exposure_s / (exposure_s + GLANCE_S) ** 2
            sums[..., COUNT] = scale * without_noise(sums[..., COUNT] / scale, variances)
        return np.ascontiguousarray(sums)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that it has learned but the inflation, not copied."""
        return {
            "sums": self.sums,
            "streams": self.streams,
            "counted": self._counted,
            "noise_s": self._noise_s,
            "overall": self._overall,
        }


@compiled
def _new_counts(
    tallies: Ints,
    sensing: Ints,
    cells: Ints,
    pattern: Floats,
    step_s: float,
    counted: Floats,
    noise_s: Floats,
    overall: Floats,
) -> tuple[Ints, Floats]:
    exposure, detections, false_alarms = exposures(tallies, sensing, cells)
    looked, news, count = np.empty(len(cells), np.int64), np.empty((len(cells), 2)), 0
    for index, cell in enumerate(cells):
        seconds = tallies[0, cell] * step_s
        if pattern[cell] > 0 and seconds > counted[EXPOSURE, cell]:
            before = counted[EXPOSURE, cell], counted[COUNT, cell]
            after = seconds, detections[index] * (tallies[0, cell] / exposure[index]) * step_s
            noise_s[cell] = seconds * false_alarms[index] / exposure[index] ** 2
            for kind in range(2):
                counted[kind, cell] = after[kind]
                news[count, kind] = after[kind] - before[kind]
                change = after[kind] / (after[0] + GLANCE_S) - before[kind] / (before[0] + GLANCE_S)
                overall[kind] += change * (pattern[cell] if kind == EXPOSURE else 1.0)
            looked[count] = cell
            count += 1
    return looked[:count], news[:count]


@compiled
def _note_tracks(grid: Grid, sums: Floats, streams: Streams, states: Floats, weight: float) -> None:
    for track in range(len(states)):
        x_m, y_m, east_mps, north_mps = states[track, 0], states[track, 1], states[track, 2], states[track, 3]
        cell = cell_at(grid, x_m, y_m)
        if cell < 0:
            continue
        row, column = divmod(cell, grid.columns)
        standing = math.exp(-(east_mps**2 + north_mps**2) / (2 * STANDING_MPS**2))
        sums[row, column, STANDING] += weight * standing
        sums[row, column, TRACKED] += weight
        heading = int(east_mps > north_mps) + 2 * int(east_mps > -north_mps)
        east = (x_m - grid.west_m) / grid.cell_m - column - 0.5
        north = (y_m - grid.south_m) / grid.cell_m - row - 0.5
        for index, value in enumerate((1.0, east, north, east_mps, north_mps)):
            streams[row, column, heading, index] += weight * (1 - standing) * value
