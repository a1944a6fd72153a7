"""The posterior standard deviation (equation 5), tile by tile.

At a measured cell, the diagonal of K - K (K + E)^-1 K is e - e^2 [(K + E)^-1]_ii. Any other cell is as one
measured with a vast noise. A tile takes this from its own cells and the measured ones in a halo. With the
tile's cells last, that block of the inverse needs only the last block of the Cholesky factor.
"""

import math

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.gp.kernel import Kernel, screening_cells

TILE = 6  # cells
HALO_SCREENINGS = 2.2
LEAST_HALO = 1.7
GAP_STRETCH = 2.0
OPEN_LENGTHS = 3.0  # over unmeasured ground, a cell's influence on the variance ends at so many length scales
VAST_NOISE = 1e6  # signal variances
LONG_KERNEL_CELLS, TAIL_POWER = 5.0, 0.15  # a longer kernel's tail outlasts the screening

Factor = NDArray[np.floating]
Tile = tuple[int, int]  # its row and column among the tiles


@compiled
def halo_cells(kernel: Kernel, noise: float) -> float:
    """The reach that a tile needs among cells that all have this noise."""
    halo = HALO_SCREENINGS * screening_cells(kernel, noise) + LEAST_HALO
    return halo * max(kernel.length_cells / LONG_KERNEL_CELLS, 1.0) ** TAIL_POWER


@compiled
def open_halo_cells(kernel: Kernel) -> float:
    """The reach that a tile needs if it has unmeasured cells."""
    return max(OPEN_LENGTHS * kernel.length_cells, LEAST_HALO)


@compiled
def _tile_halo(kernel: Kernel, noise: Floats, first_row: int, first_column: int) -> float:
    """The reach needed by the tile's worst-observed cell, judged by the 3 x 3 cells around it."""
    rows, columns = noise.shape
    least_precision = math.inf
    for row in range(first_row, min(first_row + TILE, rows)):
        for column in range(first_column, min(first_column + TILE, columns)):
            if noise[row, column] == math.inf:
                return open_halo_cells(kernel)
            precision = 0.0
            for near_row in range(max(row - 1, 0), min(row + 2, rows)):
                for near_column in range(max(column - 1, 0), min(column + 2, columns)):
                    precision += 1 / (9 * noise[near_row, near_column])
            least_precision = min(least_precision, precision)
    halo = halo_cells(kernel, 1 / least_precision)
    reach = int(halo)  # unmeasured cells screen nothing, so the halo must stretch across them
    around = unmeasured = 0
    for row in range(max(first_row - reach, 0), min(first_row + TILE + reach, rows)):
        for column in range(max(first_column - reach, 0), min(first_column + TILE + reach, columns)):
            around, unmeasured = around + 1, unmeasured + (noise[row, column] == math.inf)
    return min(halo * (1 + GAP_STRETCH * unmeasured / around), open_halo_cells(kernel))


@compiled
def _cells_from_tile(row: int, column: int, first_row: int, first_column: int) -> float:
    rows_away = max(first_row - row, row - first_row - TILE + 1, 0)
    columns_away = max(first_column - column, column - first_column - TILE + 1, 0)
    return math.sqrt(rows_away**2 + columns_away**2)


@compiled
def _tile_covariance(
    noise: Floats, kernel: Kernel, by_offset: Floats, first_row: int, first_column: int
) -> tuple[float, Floats]:
    """A tile's halo, and the upper triangle of K + E. `by_offset` is the kernel by cells apart."""
    halo = _tile_halo(kernel, noise, first_row, first_column)
    reach = int(halo)
    room = (TILE + 2 * reach) * (TILE + 2 * reach)
    rows, columns, count = np.empty(room, np.int64), np.empty(room, np.int64), 0
    for own in range(2):
        for row in range(max(first_row - reach, 0), min(first_row + TILE + reach, noise.shape[0])):
            for column in range(
                max(first_column - reach, 0), min(first_column + TILE + reach, noise.shape[1])
            ):
                away = _cells_from_tile(row, column, first_row, first_column)
                if away == 0 if own else 0 < away <= halo and noise[row, column] < math.inf:
                    rows[count], columns[count] = row, column
                    count += 1

    covariance = np.empty((count, count))
    for first in range(count):
        row, column, line = rows[first], columns[first], covariance[first]
        for second in range(np.uint64(first), np.uint64(count)):  # unsigned indices need no wrapping
            line[second] = by_offset[
                np.uint64(abs(row - rows[second])), np.uint64(abs(column - columns[second]))
            ]
        line[first] += min(noise[row, column], VAST_NOISE * kernel.variance)
    return halo, covariance


@compiled
def _inverse_diagonal(factor: Factor, size: int) -> Floats:
    """The last entries of the diagonal of (L L')^-1, by inverting L's last block a row at a time."""
    first = len(factor) - size
    inverse, diagonal = np.empty((size, size)), np.empty(size)
    for row in range(size):
        line, diagonal[row] = inverse[row], 0.0
        for column in range(size):
            line[column] = column == row
        for earlier in range(row):
            weight, earlier_line = factor[first + row, first + earlier], inverse[earlier]
            for column in range(np.uint64(earlier + 1)):
                line[column] -= weight * earlier_line[column]
        pivot = factor[first + row, first + row]
        for column in range(np.uint64(row + 1)):
            line[column] /= pivot
            diagonal[column] += line[column] ** 2
    return diagonal


@compiled
def _fill_tile(
    deviation: Floats, noise: Floats, kernel: Kernel, factor: Factor, first_row: int, first_column: int
) -> None:
    rows, columns = min(noise.shape[0] - first_row, TILE), min(noise.shape[1] - first_column, TILE)
    inverse_diagonal = _inverse_diagonal(factor, rows * columns)
    for cell in range(rows * columns):
        row, column = first_row + cell // columns, first_column + cell % columns
        own_noise = min(noise[row, column], VAST_NOISE * kernel.variance)
        deviation[row, column] = math.sqrt(max(own_noise - own_noise**2 * inverse_diagonal[cell], 0.0))


def stale_tiles(halos: Floats, columns: int, changed_cells: Ints) -> list[Tile]:
    """Those whose halos hold a changed cell."""
    stale = np.zeros(halos.shape, bool)
    _mark_stale(stale, halos, math.ceil(halos.max() / TILE), columns, changed_cells)
    return list(zip(*(axis.tolist() for axis in stale.nonzero()), strict=True))


@compiled
def _mark_stale(stale: Bools, halos: Floats, span: int, columns: int, changed_cells: Ints) -> None:
    for cell in changed_cells:
        row, column = divmod(cell, columns)
        for tile_row in range(max(row // TILE - span, 0), min(row // TILE + span + 1, halos.shape[0])):
            for tile_column in range(
                max(column // TILE - span, 0), min(column // TILE + span + 1, halos.shape[1])
            ):
                if not stale[tile_row, tile_column]:
                    away = _cells_from_tile(row, column, tile_row * TILE, tile_column * TILE)
                    stale[tile_row, tile_column] = away <= halos[tile_row, tile_column]


def solve_tiles(
    deviation: Floats, halos: Floats, noise: Floats, kernel: Kernel, by_offset: Floats, changed_cells: Ints
) -> None:
    """Solve again each tile that feels the new noise of these cells."""
    for tile in stale_tiles(halos, noise.shape[1], changed_cells):
        row, column = tile[0] * TILE, tile[1] * TILE
        halos[tile], covariance = _tile_covariance(noise, kernel, by_offset, row, column)
        _fill_tile(deviation, noise, kernel, np.linalg.cholesky(covariance.T), row, column)
