"""GP regression over a grid, at a cost that follows what changed and not the grid's size."""

import math

import numpy as np
from scipy import ndimage

from coop_search.core.arrays import Floats, Ints
from coop_search.core.grid import Grid
from coop_search.core.uav_scenario import GpSettings
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.mean import solve_mean, whitening_filters
from coop_search.targets.gp.variance import MAX_HALO, TILE, solve_tile, stale_tiles


class GridRegression:
    """`mean` and `deviation` hold the posterior, as [row, column], at every cell that has been observed."""

    def __init__(self, grid: Grid, settings: GpSettings) -> None:
        self._noise_floor = settings.noise_floor
        self._kernel = Kernel(settings.signal_variance, settings.length_scale_m / grid.cell_m)
        self._filters = whitening_filters(self._kernel, grid.columns)
        self._by_offset = self._kernel.at(*np.indices((TILE + 2 * MAX_HALO,) * 2, float))
        self._values, self._noise = np.zeros(grid.shape), np.full(grid.shape, np.inf)
        self._halos = np.zeros((math.ceil(grid.rows / TILE), math.ceil(grid.columns / TILE)))
        self._numbers = np.arange(grid.size).reshape(grid.shape)
        self.mean, self.deviation = np.zeros(grid.shape), np.zeros(grid.shape)

    def observe(self, cells: Ints, values: Floats, variances: Floats) -> Ints:
        """Set the cells' training values and noise. Returns the cells whose posterior may have changed."""
        rows, columns = np.divmod(cells, self.mean.shape[1])
        self._values[rows, columns] = values
        self._noise[rows, columns] = np.maximum(variances, self._noise_floor)

        stale = np.zeros(self._halos.shape, bool)
        for tile in stale_tiles(self._halos, rows, columns).tolist():
            row, column = divmod(tile, stale.shape[1])
            stale[row, column] = True
            self._halos[row, column] = solve_tile(
                self.deviation, self._noise, self._kernel, self._by_offset, row * TILE, column * TILE
            )
        windows = [self._solve_mean_around(*tiles) for tiles in ndimage.find_objects(ndimage.label(stale)[0])]
        return np.concatenate([cells[:0], *windows])

    def _solve_mean_around(self, tile_rows: slice, tile_columns: slice) -> Ints:
        # The stale tiles already reach one halo past the change.
        margin = math.ceil(1.5 * self._halos[tile_rows, tile_columns].max())
        (first_row, end_row), (first_column, end_column) = (
            (max(tiles.start * TILE - margin, 0), min(tiles.stop * TILE + margin, size))
            for tiles, size in zip((tile_rows, tile_columns), self.mean.shape, strict=True)
        )
        window = (first_row, end_row, first_column, end_column)
        solve_mean(self.mean, self._values, self._noise, self._filters, window)
        return self._numbers[first_row:end_row, first_column:end_column].ravel()
