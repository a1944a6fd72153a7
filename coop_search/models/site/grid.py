"""The map's square cells. Rows run north and columns east; a cell's number is row * columns + column."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.errors import SettingError
from coop_search.models.site.area import Area

MAX_CELLS = 1_100_000


class Grid(NamedTuple):
    """Square cells from a south-west corner."""

    west_m: float
    south_m: float
    cell_m: float
    rows: int
    columns: int

    @classmethod
    def covering(cls, area: Area, cell_m: float) -> "Grid":
        west_m, south_m, east_m, north_m = area.bounds_m
        rows, columns = (math.ceil(side_m / cell_m - 1e-9) for side_m in (north_m - south_m, east_m - west_m))
        if rows * columns > MAX_CELLS:
            enough_m = math.ceil(cell_m * math.sqrt(rows * columns / 1e6))
            raise SettingError(
                "grid.cell_m",
                f"{cell_m:g} m makes {columns:,} x {rows:,} cells, and the limit is {MAX_CELLS:,} in all; "
                f"use cells of {enough_m:,} m or more, or a smaller area (area.size_m)",
            )
        return cls(west_m, south_m, float(cell_m), rows, columns)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def extent_m(self) -> tuple[float, float, float, float]:
        """West, east, south, north."""
        width_m, height_m = self.columns * self.cell_m, self.rows * self.cell_m
        return self.west_m, self.west_m + width_m, self.south_m, self.south_m + height_m

    def around(self, x_m: float, y_m: float, reach_m: float) -> tuple[slice, slice]:
        """The rows and columns of a square around a point: at least one of each."""

        def span(offset_m: float, count: int) -> slice:
            first = min(max(int((offset_m - reach_m) // self.cell_m), 0), count - 1)
            return slice(first, min(max(int((offset_m + reach_m) // self.cell_m), first) + 1, count))

        return span(y_m - self.south_m, self.rows), span(x_m - self.west_m, self.columns)

    def part(self, first_row: int, first_column: int, rows: int, columns: int) -> "Grid":
        west_m, south_m = self.west_m + first_column * self.cell_m, self.south_m + first_row * self.cell_m
        return Grid(west_m, south_m, self.cell_m, rows, columns)

    def centres_m(self, cells: Ints | None = None) -> Floats:
        """Of these cells, or of all."""
        row, column = np.divmod(np.arange(self.size) if cells is None else cells, self.columns)
        return np.column_stack([column + 0.5, row + 0.5]) * self.cell_m + (self.west_m, self.south_m)


def distinct_cells(parts: Iterable[Ints]) -> Ints:
    """Those in any part, in ascending order. `np.unique` takes several times as long."""
    cells = np.concatenate([[-1], *parts])
    cells.sort()
    return cells[1:][cells[1:] != cells[:-1]]


def cell_within_m(area: Area, cell_m: float, fixed: bool) -> float:
    """This size, or a smaller one if the area would hold no cell's centre and so have no map."""
    depth_m = area.depth_m()
    if depth_m > cell_m or area.contains(Grid.covering(area, cell_m).centres_m()).any():
        return cell_m
    smaller_m = max(depth_m // 4, 1.0)
    if fixed:
        raise SettingError("grid.cell_m", f"is so large that no cell lies in the area; use {smaller_m:g}")
    return smaller_m


@compiled
def cell_at(grid: Grid, x_m: float, y_m: float) -> int:
    """The number of the cell under a point, or -1 off the grid."""
    row, column = (y_m - grid.south_m) / grid.cell_m, (x_m - grid.west_m) / grid.cell_m
    if 0 <= row < grid.rows and 0 <= column < grid.columns:
        return int(row) * grid.columns + int(column)
    return -1


@compiled
def cells_at(grid: Grid, points_m: Floats) -> Ints:
    cells = np.empty(len(points_m), np.int64)
    for index in range(len(points_m)):
        cells[index] = cell_at(grid, points_m[index, 0], points_m[index, 1])
    return cells


@compiled
def _centres_between(low: float, high: float, count: int) -> tuple[int, int]:
    first = min(max(math.ceil(low - 0.5), 0), count)
    return first, max(min(math.floor(high - 0.5) + 1, count), first)


@compiled
def footprint_rows(grid: Grid, y_m: float, radius_m: float) -> tuple[int, int]:
    """The range of rows that a disc can hold centres of."""
    north_m = y_m - grid.south_m
    return _centres_between((north_m - radius_m) / grid.cell_m, (north_m + radius_m) / grid.cell_m, grid.rows)


@compiled
def footprint_columns(grid: Grid, x_m: float, y_m: float, radius_m: float, row: int) -> tuple[int, int]:
    """The range of columns in one row whose centres lie in a disc."""
    offset_m = grid.south_m + (row + 0.5) * grid.cell_m - y_m
    half_m = math.sqrt(max(radius_m**2 - offset_m**2, 0.0))
    east_m = x_m - grid.west_m
    return _centres_between((east_m - half_m) / grid.cell_m, (east_m + half_m) / grid.cell_m, grid.columns)


@compiled
def footprint_cells(grid: Grid, x_m: float, y_m: float, radius_m: float) -> Ints:
    """The cells whose centres lie in a disc, in ascending order."""
    first_row, end_row = footprint_rows(grid, y_m, radius_m)
    cells = np.empty((end_row - first_row) * min(int(2 * radius_m / grid.cell_m) + 2, grid.columns), np.int64)
    count = 0
    for row in range(first_row, end_row):
        first_column, end_column = footprint_columns(grid, x_m, y_m, radius_m, row)
        for column in range(first_column, end_column):
            cells[count] = row * grid.columns + column
            count += 1
    return cells[:count]
