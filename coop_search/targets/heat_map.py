"""The heat map (the paper's equations 1 and 2): what one UAV counts, and the team's totals.

A cell is *seen* when its centre is in a footprint, which resets its reward. It is *counted* only when all
of it is: the targets in the rest of a cut cell would be missed, and its mean would come out too low.

Each look also adds its sensor's chance of a miss and expected false alarms to the cell, so any mix of sensors
gives the unbiased mean count

    (detections - expected false alarms) / (looks - chances of a miss)
"""

from collections.abc import Iterable

import numpy as np

from coop_search.core.arrays import Floats, Ints, Singles
from coop_search.core.compiled import compiled
from coop_search.models.sensors.sensor import Coverage
from coop_search.models.site.grid import Grid, cell_at
from coop_search.targets.false_alarms import without_noise
from coop_search.targets.messages import NEVER_S, PATCH_SIDE, Detections, HeatPatch
from coop_search.targets.ownership import is_mine

NO_TALLIES = np.zeros((3, PATCH_SIDE, PATCH_SIDE), np.int64)
NO_SENSING = np.zeros((3, PATCH_SIDE, PATCH_SIDE), np.float32)
IN_VIEW, MISSES, FALSE_ALARMS = range(3)  # layers of the sensing sums
SENSING_UNIT = 2.0**-30  # the team's sensing sums are whole numbers of these


@compiled
def tiles_across(cells: int) -> int:
    return (cells + PATCH_SIDE - 1) // PATCH_SIDE


class HeatCounter:
    """One observer's running sums, which only it ever adds to.

    An observer is a vehicle since its first scan. A restart makes a new one, so no count is overwritten.
    """

    def __init__(self, grid: Grid, vehicle: str, step_s: float) -> None:
        self._grid, self._step_s = grid, step_s
        self._vehicle, self._observer = vehicle, ""
        tiles = tiles_across(grid.rows) * tiles_across(grid.columns)
        self._tallies = np.zeros((tiles, *NO_TALLIES.shape), np.int64)
        self._seen_s = np.full((tiles, PATCH_SIDE, PATCH_SIDE), NEVER_S)
        self._sensing = np.zeros((tiles, *NO_SENSING.shape))
        self._scanned_s = NEVER_S

    def count(self, scan: Detections, coverage: Coverage, footprints: Floats, own: int) -> list[HeatPatch]:
        """Add our own scan, whose footprint is row `own` of the team's, and return the changed patches."""
        stamp_s = scan.header.stamp_s
        self._observer = self._observer or HeatPatch.observer_name(self._vehicle, stamp_s)
        look_s = min(stamp_s - self._scanned_s, self._step_s)  # a sensor may scan several times in a step
        self._scanned_s = stamp_s
        sums = self._tallies, self._seen_s, self._sensing
        tiles = _count(self._grid, *sums, *coverage, scan.positions_m, footprints, own, stamp_s, look_s)
        return [self._patch(tile) for tile in tiles.tolist()]

    def _patch(self, tile: int) -> HeatPatch:
        sums = self._tallies[tile].copy(), self._seen_s[tile].copy(), self._sensing[tile].astype(np.float32)
        return HeatPatch(self._observer, tile, self._scanned_s, *sums)


class HeatMap:
    """The sums over all observers, by cell. They are integers, so the order of merging leaves no trace."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.tallies = np.zeros((3, grid.size), np.int64)
        self.seen_s = np.full(grid.size, NEVER_S)  # when each cell was last seen
        self.sensing = np.zeros((3, grid.size), np.int64)

    @property
    def looks(self) -> Ints:
        return self.tallies[0]

    @property
    def in_view_s(self) -> Floats:
        """For how long each cell has been counted."""
        return self.sensing[IN_VIEW] * SENSING_UNIT

    def replace(self, changes: Iterable[tuple[HeatPatch | None, HeatPatch]]) -> list[Ints]:
        """Swap old patches for new ones. Returns the cells that each changed."""
        return [
            _replace(
                self._grid,
                self.tallies,
                self.seen_s,
                self.sensing,
                new.tile,
                old.tallies if old else NO_TALLIES,
                old.sensing if old else NO_SENSING,
                new.tallies,
                new.seen_s,
                new.sensing,
            )
            for old, new in changes
        ]

    def moments(self, cells: Ints, initial_counts: tuple[float, ...]) -> tuple[Floats, Floats]:
        """Mean (equation 1) and variance (equation 2, squared) of the counts, with the initial ones."""
        looks, sums, squares = self.tallies[:, cells]
        looks = looks + len(initial_counts)
        mean = (sums + sum(initial_counts)) / looks
        return mean, (squares + sum(count**2 for count in initial_counts)) / looks - mean**2

    def density(self) -> Floats:
        """Each cell's mean count, corrected for misses and false alarms; 0 where nothing has been counted."""
        exposure, detections, false_alarms = exposures(self.tallies, self.sensing, np.arange(self._grid.size))
        return without_noise(detections / exposure, false_alarms / exposure**2)


@compiled
def exposures(tallies: Ints, sensing: Ints, cells: Ints) -> tuple[Floats, Floats, Floats]:
    """These cells' summed chances of detection (never 0), detections less false alarms, and false alarms."""
    exposure, detections, false_alarms = np.empty(len(cells)), np.empty(len(cells)), np.empty(len(cells))
    for index, cell in enumerate(cells):
        exposure[index] = max(tallies[0, cell] - sensing[MISSES, cell] * SENSING_UNIT, SENSING_UNIT)
        false_alarms[index] = sensing[FALSE_ALARMS, cell] * SENSING_UNIT
        detections[index] = tallies[1, cell] - false_alarms[index]
    return exposure, detections, false_alarms


@compiled
def _count(
    grid: Grid,
    tallies: Ints,
    seen_s: Floats,
    sensing: Floats,
    cells: Ints,
    chances: Floats,
    false_alarms: Floats,
    positions_m: Floats,
    footprints: Floats,
    own: int,
    stamp_s: float,
    look_s: float,
) -> Ints:
    first, end = (cells[0], cells[-1] + 1) if len(cells) else (0, 0)
    counts = np.zeros(end - first, np.int64)
    for detection in range(len(positions_m)):
        cell = cell_at(grid, positions_m[detection, 0], positions_m[detection, 1])
        if first <= cell < end:
            counts[cell - first] += 1

    half_m = grid.cell_m / 2
    is_touched, touched = np.zeros(len(tallies), np.int64), np.empty(len(cells), np.int64)
    touched_count = 0
    for seen in range(len(cells)):
        row, column = divmod(cells[seen], grid.columns)
        tile = row // PATCH_SIDE * tiles_across(grid.columns) + column // PATCH_SIDE
        if not is_touched[tile]:
            is_touched[tile], touched[touched_count] = True, tile
            touched_count += 1
        x_m, y_m = grid.west_m + column * grid.cell_m + half_m, grid.south_m + row * grid.cell_m + half_m
        row, column = row % PATCH_SIDE, column % PATCH_SIDE
        seen_s[tile, row, column] = stamp_s
        if chances[seen] > 0 and is_mine(footprints, own, x_m, y_m, half_m):
            count = counts[cells[seen] - first]
            tallies[tile, 0, row, column] += 1
            tallies[tile, 1, row, column] += count
            tallies[tile, 2, row, column] += count * count
            sensing[tile, IN_VIEW, row, column] += look_s
            sensing[tile, MISSES, row, column] += 1.0 - chances[seen]
            sensing[tile, FALSE_ALARMS, row, column] += false_alarms[seen]
    return touched[:touched_count]


@compiled
def _replace(
    grid: Grid,
    totals: Ints,
    seen_s: Floats,
    sensing: Ints,
    tile: int,
    old: Ints,
    old_sensing: Singles,
    new: Ints,
    new_seen_s: Floats,
    new_sensing: Singles,
) -> Ints:
    tile_row, tile_column = divmod(tile, tiles_across(grid.columns))
    first_row, first_column = tile_row * PATCH_SIDE, tile_column * PATCH_SIDE
    changed = np.empty(PATCH_SIDE**2, np.int64)
    count = 0
    for row in range(min(PATCH_SIDE, grid.rows - first_row)):
        for column in range(min(PATCH_SIDE, grid.columns - first_column)):
            cell = (first_row + row) * grid.columns + first_column + column
            if new[0, row, column] != old[0, row, column] or new_seen_s[row, column] > seen_s[cell]:
                for power in range(3):
                    totals[power, cell] += new[power, row, column] - old[power, row, column]
                for layer in range(3):
                    sensing[layer, cell] += round(new_sensing[layer, row, column] / SENSING_UNIT)
                    sensing[layer, cell] -= round(old_sensing[layer, row, column] / SENSING_UNIT)
                seen_s[cell] = max(seen_s[cell], new_seen_s[row, column])
                changed[count] = cell
                count += 1
    return changed[:count]
