"""Sums over footprints, and sets of blocks held as one word of bits for each row."""

import math
from collections.abc import Callable
from typing import cast

import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid, footprint_columns, footprint_rows

Cover = NDArray[np.int64]
trailing_zeros = cast(Callable[[int], int], numbers.trailing_zeros)


@compiled
def running_sums(layer: Floats) -> Floats:
    """Along each row, from 0."""
    sums = np.zeros((layer.shape[0], layer.shape[1] + 1))
    for row in range(layer.shape[0]):
        for column in range(layer.shape[1]):
            sums[row, column + 1] = sums[row, column] + layer[row, column]
    return sums


@compiled
def _sum_to(sums: Floats, row: int, columns: float) -> float:
    columns = min(max(columns, 0.0), sums.shape[1] - 1.000001)
    whole = int(columns)
    return sums[row, whole] + (columns - whole) * (sums[row, whole + 1] - sums[row, whole])


@compiled
def disc_sum(grid: Grid, sums: Floats, x_m: float, y_m: float, radius_m: float) -> float:
    """The sum over a disc, in which a cut cell counts by about its share."""
    east, north = (x_m - grid.west_m) / grid.cell_m, (y_m - grid.south_m) / grid.cell_m
    radius, total = radius_m / grid.cell_m, 0.0
    for row in range(max(math.floor(north - radius), 0), min(math.ceil(north + radius), grid.rows)):
        low, high = max(row - north, -radius), min(row + 1 - north, radius)
        half = math.sqrt(max(radius**2 - (low + high) ** 2 / 4, 0.0))
        total += (high - low) * (_sum_to(sums, row, east + half) - _sum_to(sums, row, east - half))
    return total


@compiled
def clear_disc(grid: Grid, layer: Floats, x_m: float, y_m: float, radius_m: float) -> None:
    """Take out what lies in a disc, and of a cut cell about its share."""
    reach_m = radius_m + grid.cell_m / 2
    first_row, end_row = footprint_rows(grid, y_m, reach_m)
    for row in range(first_row, end_row):
        north_m = grid.south_m + (row + 0.5) * grid.cell_m - y_m
        first, end = footprint_columns(grid, x_m, y_m, reach_m, row)
        for column in range(first, end):
            east_m = grid.west_m + (column + 0.5) * grid.cell_m - x_m
            layer[row, column] *= max(1 - (reach_m - math.sqrt(east_m**2 + north_m**2)) / grid.cell_m, 0.0)


@compiled
def disc_bits(grid: Grid, x_m: float, y_m: float, radius_m: float, row: int) -> int:
    first, end = footprint_columns(grid, x_m, y_m, radius_m, row)
    return (1 << end) - (1 << first)


@compiled
def bits_sum(sums: Floats, row: int, bits: int) -> float:
    """The sum over the blocks of one row whose bits are set, a run at a time."""
    total = 0.0
    while bits:
        carried = bits + (bits & -bits)
        total += sums[row, trailing_zeros(carried)] - sums[row, trailing_zeros(bits)]
        bits &= carried
    return total
