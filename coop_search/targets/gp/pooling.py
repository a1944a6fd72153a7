"""GP regression on blocks of cells, for grids that are far finer than the GP can resolve.

A cell's influence reaches over a distance set by the kernel and the noise, and the cost of a tile grows as
the sixth power of that reach in cells. Where it is many cells, each square block of them becomes one
observation, their precision-weighted mean. The posterior is interpolated between the blocks' centres.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.blocks import blocks_of
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.direct import DirectRegression
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.regression import GridRegression
from coop_search.targets.gp.variance import OPEN_LENGTHS, open_halo_cells

MAX_HALO = 24  # cells
LONGEST_KERNEL_CELLS = 5.0  # that is quick enough, where the cells are fine or many
FINE_CELL_M = 100.0
SMALL_GRID_CELLS = 2500


def regression_over(grid: Grid, kernel: Kernel) -> "GridRegression | DirectRegression | PooledRegression":
    side = block_side(grid, kernel)
    return unpooled_regression(grid, kernel) if side == 1 else PooledRegression(grid, kernel, side)


def unpooled_regression(grid: Grid, kernel: Kernel) -> GridRegression | DirectRegression:
    """`block_side` leaves a kernel too long for a halo only on a grid that is at most `MAX_HALO` wide."""
    return (GridRegression if open_halo_cells(kernel) <= MAX_HALO else DirectRegression)(grid, kernel)


def block_side(grid: Grid, kernel: Kernel) -> int:
    """The fewest cells that make the halo quick. A small grid of coarse cells need only keep it in bounds.

    Blocks need never be so large that the whole grid is narrower than the widest halo.
    """
    is_small = grid.cell_m >= FINE_CELL_M and grid.size <= SMALL_GRID_CELLS
    longest_cells = MAX_HALO / OPEN_LENGTHS if is_small else LONGEST_KERNEL_CELLS
    return math.ceil(min(kernel.length_cells / longest_cells, max(grid.shape) / MAX_HALO))


class PooledRegression:
    """Regression on blocks of `side` x `side` cells, with its posterior at the cells themselves."""

    def __init__(self, grid: Grid, kernel: Kernel, side: int) -> None:
        self._side = side
        blocks = blocks_of(grid, side)
        self._blocks = unpooled_regression(blocks, kernel._replace(length_cells=kernel.length_cells / side))
        self._values, self._precisions = np.zeros(grid.shape), np.zeros(grid.shape)
        self.mean, self.deviation = np.zeros(grid.shape), np.full(grid.shape, math.sqrt(kernel.variance))

    def observe(self, cells: Ints, values: Floats, noise: Floats) -> Ints:
        """Set the cells' training values and noise. Returns the cells whose posterior may have changed."""
        self._values.put(cells, values)
        self._precisions.put(cells, 1 / noise)
        blocks, (rows, columns) = self._blocks, np.unravel_index(cells, self.mean.shape)
        changed = np.unique(rows // self._side * blocks.mean.shape[1] + columns // self._side)
        refreshed = blocks.observe(changed, *_pool(self._values, self._precisions, changed, self._side))
        return _interpolate(self.mean, self.deviation, blocks.mean, blocks.deviation, refreshed, self._side)


@compiled
def _pool(values: Floats, precisions: Floats, blocks: Ints, side: int) -> tuple[Floats, Floats]:
    """The blocks' weighted means, and the variances of those."""
    rows, columns = values.shape
    across = math.ceil(columns / side)
    sums, totals = np.zeros(len(blocks)), np.zeros(len(blocks))
    for index in range(len(blocks)):
        block_row, block_column = divmod(blocks[index], across)
        for row in range(block_row * side, min((block_row + 1) * side, rows)):
            for column in range(block_column * side, min((block_column + 1) * side, columns)):
                sums[index] += precisions[row, column] * values[row, column]
                totals[index] += precisions[row, column]
    return sums / totals, 1 / totals


@compiled
def _interpolate(
    mean: Floats, deviation: Floats, block_mean: Floats, block_deviation: Floats, blocks: Ints, side: int
) -> Ints:
    """Fill in these blocks' cells, bilinearly between the blocks. Returns those cells."""
    down, across = block_mean.shape
    cells, count = np.empty(len(blocks) * side**2, np.int64), 0
    for block in blocks:
        block_row, block_column = divmod(block, across)
        for row in range(block_row * side, min((block_row + 1) * side, mean.shape[0])):
            next_row, north = _neighbour(row, block_row, side, down)
            for column in range(block_column * side, min((block_column + 1) * side, mean.shape[1])):
                next_column, east = _neighbour(column, block_column, side, across)
                means = deviations = 0.0
                for near_row, row_weight in ((block_row, 1 - north), (next_row, north)):
                    for near_column, column_weight in ((block_column, 1 - east), (next_column, east)):
                        means += row_weight * column_weight * block_mean[near_row, near_column]
                        deviations += row_weight * column_weight * block_deviation[near_row, near_column]
                mean[row, column], deviation[row, column] = means, deviations
                cells[count] = row * mean.shape[1] + column
                count += 1
    return cells[:count]


@compiled
def _neighbour(cell: int, block: int, side: int, blocks: int) -> tuple[int, float]:
    """Along one axis, the block next nearest to a cell, and its weight."""
    offset = (cell + 0.5) / side - block - 0.5
    return min(max(block + (1 if offset > 0 else -1), 0), blocks - 1), abs(offset)
