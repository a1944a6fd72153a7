"""The posterior standard deviation (equation 5), tile by tile.

At an observed cell, the diagonal of K - K (K + E)^-1 K is e - e^2 [(K + E)^-1]_ii. A tile takes it from its
own cells and a halo. With the tile's cells last, that block of the inverse needs only the last block of
the Cholesky factor.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.gp.kernel import Kernel, screening_cells

TILE = 6  # cells
HALO_SCREENINGS = 2.5
MAX_HALO = 24


@compiled
def _halo_cells(kernel: Kernel, noise: Floats, first_row: int, first_column: int) -> float:
    """The reach needed by the tile's worst-observed cell, judged by the 3 x 3 cells around it."""
    rows, columns = noise.shape
    least_precision = math.inf
    for row in range(first_row, min(first_row + TILE, rows)):
        for column in range(first_column, min(first_column + TILE, columns)):
            if noise[row, column] < math.inf:
                precision = 0.0
                for near_row in range(max(row - 1, 0), min(row + 2, rows)):
                    for near_column in range(max(column - 1, 0), min(column + 2, columns)):
                        precision += 1 / (9 * noise[near_row, near_column])
                least_precision = min(least_precision, precision)
    return min(HALO_SCREENINGS * screening_cells(kernel, 1 / least_precision) + 0.5, MAX_HALO)


@compiled
def _cells_from_tile(row: int, column: int, first_row: int, first_column: int) -> float:
    rows_away = max(first_row - row, row - first_row - TILE + 1, 0)
    columns_away = max(first_column - column, column - first_column - TILE + 1, 0)
    return math.sqrt(rows_away**2 + columns_away**2)


@compiled
def solve_tile(
    deviation: Floats, noise: Floats, kernel: Kernel, by_offset: Floats, first_row: int, first_column: int
) -> float:
    """Fill one tile of `deviation`, and return the halo used. `by_offset` is the kernel by rows and columns apart."""
    halo = _halo_cells(kernel, noise, first_row, first_column)
    reach = int(halo)
    rows, columns = np.empty((2, (TILE + 2 * reach) ** 2), np.int64)
    count = halo_count = 0
    for own in (False, True):
        halo_count = count
        for row in range(max(first_row - reach, 0), min(first_row + TILE + reach, noise.shape[0])):
            for column in range(
                max(first_column - reach, 0), min(first_column + TILE + reach, noise.shape[1])
            ):
                away = _cells_from_tile(row, column, first_row, first_column)
                if away <= halo and (away == 0) == own and noise[row, column] < math.inf:
                    rows[count], columns[count] = row, column
                    count += 1
    if count == halo_count:
        return 0.0

    covariance = np.empty((count, count))
    for first in range(count):
        for second in range(count):
            covariance[first, second] = by_offset[
                abs(rows[first] - rows[second]), abs(columns[first] - columns[second])
            ]
        covariance[first, first] += noise[rows[first], columns[first]]
    factor = np.linalg.cholesky(covariance)

    solved = np.empty(count)
    for cell in range(halo_count, count):
        inverse_diagonal = 0.0
        for later in range(cell, count):
            remainder = 1.0 if later == cell else 0.0
            for between in range(cell, later):
                remainder -= factor[later, between] * solved[between]
            solved[later] = remainder / factor[later, later]
            inverse_diagonal += solved[later] ** 2
        own_noise = noise[rows[cell], columns[cell]]
        deviation[rows[cell], columns[cell]] = math.sqrt(
            max(own_noise - own_noise**2 * inverse_diagonal, 0.0)
        )
    return halo


@compiled
def stale_tiles(halos: Floats, rows: Ints, columns: Ints) -> Ints:
    """The tiles whose halos hold any of these cells, as numbers in `halos`."""
    stale = np.zeros(halos.shape, np.bool_)
    span = math.ceil(halos.max() / TILE)
    for index in range(len(rows)):
        own_row, own_column = rows[index] // TILE, columns[index] // TILE
        for row in range(max(own_row - span, 0), min(own_row + span + 1, halos.shape[0])):
            for column in range(max(own_column - span, 0), min(own_column + span + 1, halos.shape[1])):
                if (
                    _cells_from_tile(rows[index], columns[index], row * TILE, column * TILE)
                    <= halos[row, column]
                ):
                    stale[row, column] = True
    return np.flatnonzero(stale)
