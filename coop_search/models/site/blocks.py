"""A coarser grid, each of whose blocks is a square of cells. Those at the north and east edges may be cut."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coop_search.models.site.grid import Grid


def blocks_of(grid: Grid, side_cells: int) -> Grid:
    rows, columns = (math.ceil(count / side_cells) for count in grid.shape)
    return Grid(grid.west_m, grid.south_m, side_cells * grid.cell_m, rows, columns)


def merge_blocks(merge: np.ufunc, by_cell: NDArray[Any], side_cells: int) -> NDArray[Any]:
    """One value for each block, from values as [row, column] that start at a block's corner."""
    for axis, count in enumerate(by_cell.shape):
        by_cell = merge.reduceat(by_cell, np.arange(0, count, side_cells), axis)
    return by_cell
