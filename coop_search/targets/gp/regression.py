"""GP regression over a grid, at a cost that follows what changed and not the grid's size."""

import math
from collections.abc import Iterator

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.mean import solve_mean
from coop_search.targets.gp.sparse_prior import whitening_filters
from coop_search.targets.gp.variance import TILE, Tile, open_halo_cells, solve_tiles, stale_tiles

Box = tuple[slice, ...]

# The mean feels distant cells more than the variance does. These are in halos, beyond the stale tiles.
REFRESHED_HALOS = 1.0
SOLVED_HALOS = 2.5


class GridRegression:
    """`mean` and `deviation` hold the posterior, as [row, column], at every cell, measured or not."""

    def __init__(self, grid: Grid, kernel: Kernel) -> None:
        self._kernel = kernel
        self._filters = whitening_filters(self._kernel)
        widest = TILE + 2 * math.ceil(open_halo_cells(kernel))
        self._by_offset = kernel.at(*np.indices((widest, widest), float))
        self._values, self._noise = np.zeros(grid.shape), np.full(grid.shape, np.inf)
        tiles = math.ceil(grid.rows / TILE), math.ceil(grid.columns / TILE)
        self._halos = np.full(tiles, open_halo_cells(kernel))
        self._numbers = np.arange(grid.size).reshape(grid.shape)
        self.mean, self.deviation = np.zeros(grid.shape), np.full(grid.shape, math.sqrt(kernel.variance))

    def observe(self, cells: Ints, values: Floats, noise: Floats) -> Ints:
        """Set the cells' training values and noise. Returns the cells whose posterior may have changed."""
        new_noise = cells[noise != self._noise.take(cells)]
        self._values.put(cells, values)
        self._noise.put(cells, noise)
        stale = stale_tiles(self._halos, self.mean.shape[1], cells)
        solve_tiles(self.deviation, self._halos, self._noise, self._kernel, self._by_offset, new_noise)
        refreshed = [cells[:0]]
        for tiles in self._clusters(stale):
            kept, solved = self._cells_around(tiles, REFRESHED_HALOS), self._cells_around(tiles, SOLVED_HALOS)
            mean = solve_mean(
                self.mean[solved], self._values[solved], self._noise[solved], self._kernel, self._filters
            )
            within = (slice(a.start - b.start, a.stop - b.start) for a, b in zip(kept, solved, strict=True))
            self.mean[kept] = mean[tuple(within)]
            refreshed.append(self._numbers[kept].ravel())
        return np.concatenate(refreshed)

    def _clusters(self, stale: list[Tile]) -> list[Box]:
        """Boxes around the stale tiles: one for each group, or one for all if that is less to solve."""
        groups = [_box_around(group) for group in _adjoining_groups(stale)]
        if len(groups) <= 1:
            return groups
        return min(
            [_box_around(stale)],
            groups,
            key=lambda boxes: sum(self.mean[self._cells_around(box, SOLVED_HALOS)].size for box in boxes),
        )

    def _cells_around(self, tiles: Box, halos: float) -> Box:
        margin = math.ceil(halos * self._halos[tiles].max())
        return tuple(
            slice(max(span.start * TILE - margin, 0), min(span.stop * TILE + margin, size))
            for span, size in zip(tiles, self.mean.shape, strict=True)
        )


def _adjoining_groups(tiles: list[Tile]) -> Iterator[list[Tile]]:
    left = set(tiles)
    for first in tiles:
        if first in left:
            left.remove(first)
            group = [first]
            for row, column in group:  # which grows meanwhile
                beside = left & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
                left -= beside
                group += beside
            yield group


def _box_around(tiles: list[Tile]) -> Box:
    return tuple(slice(min(axis), max(axis) + 1) for axis in zip(*tiles, strict=True))
