"""A set of grid cells, and straight lines through it."""

import math
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled

ONE_WALL_M = 0.3  # solid stretches this close count as one wall, since a laser draws a rack as stripes
NUDGE = 1e-7  # of a cell: takes a line over the edge that it has reached


class CellMask(NamedTuple):
    """Square cells, as [row, column] from the south-west. Compiled functions can take it.

    A cell's `depth` is the number of king's moves to the nearest cell of the other kind: above 0 in the set,
    and below 0 outside it. It lets a line cross a uniform stretch in one step.
    """

    depth: np.ndarray[tuple[int, ...], np.dtype[np.int16]]
    west: float
    south: float
    cell: float
    one_wall: float = ONE_WALL_M

    @classmethod
    def of(cls, cells: Bools, corner_m: tuple[float, float], cell_m: float) -> "CellMask":
        framed = np.pad(cells, 1)
        depth_in = scipy.ndimage.distance_transform_cdt
        depth = depth_in(framed) - abs(depth_in(~framed))
        return cls(depth[1:-1, 1:-1].astype(np.int16), float(corner_m[0]), float(corner_m[1]), float(cell_m))

    def rescaled(self, corner: tuple[float, float], unit: float) -> "CellMask":
        """The same cells, for points that are measured from `corner` in that unit."""
        west, south = self.west - corner[0], self.south - corner[1]
        return CellMask(self.depth, west / unit, south / unit, self.cell / unit, self.one_wall / unit)

    def cells_at(self, points: ArrayLike) -> tuple[Ints, Ints]:
        """Rows and columns. A point off the grid gets the nearest cell on its edge."""
        cells = np.floor((np.asarray(points, float) - (self.west, self.south)) / self.cell)
        rows, columns = self.depth.shape
        cells = np.minimum(np.maximum(cells, 0), (columns - 1, rows - 1)).astype(np.int64)
        return cells[..., 1], cells[..., 0]

    def holds(self, points: ArrayLike) -> Bools:
        return self.depth[self.cells_at(points)] > 0


NO_WALLS = CellMask(np.empty((0, 0), np.int16), 0.0, 0.0, 1.0)


@compiled
def stretch_end(
    mask: CellMask, x: float, y: float, east: float, north: float, start: float, end: float, inside: bool
) -> float:
    """Where, from `start` to `end` along a unit direction, a line stops being `inside` the set or outside."""
    x, y = (x - mask.west) / mask.cell, (y - mask.south) / mask.cell
    rows, columns = mask.depth.shape
    along, last = start / mask.cell, end / mask.cell
    while along < last:
        along += NUDGE
        column, row = math.floor(x + east * along), math.floor(y + north * along)
        depth = mask.depth[row, column] if 0 <= row < rows and 0 <= column < columns else -1
        if (depth > 0) != inside:
            return (along - NUDGE) * mask.cell
        reach = abs(depth) - 0.5
        to_side = (column + 0.5 + math.copysign(reach, east) - x) / east
        to_top = (row + 0.5 + math.copysign(reach, north) - y) / north
        along = max(along, min(to_side if east else math.inf, to_top if north else math.inf))
    return end


@compiled
def holds_line(mask: CellMask, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether the whole line lies in the set."""
    length = math.hypot(to_x - x, to_y - y)
    return stretch_end(mask, x, y, (to_x - x) / length, (to_y - y) / length, 0.0, length, True) >= length


@compiled
def holds_lines(mask: CellMask, starts: Floats, ends: Floats) -> Bools:
    held = np.empty(len(starts), np.bool_)
    for line in range(len(starts)):
        held[line] = holds_line(mask, starts[line, 0], starts[line, 1], ends[line, 0], ends[line, 1])
    return held


@compiled
def walls_between(walls: CellMask, x: float, y: float, to_x: float, to_y: float) -> tuple[int, float]:
    """How many walls a line crosses, and its length inside them."""
    if not walls.depth.size:
        return 0, 0.0
    count, thickness = 0, 0.0
    length = math.hypot(to_x - x, to_y - y)
    east, north = (to_x - x) / length, (to_y - y) / length
    left, entered = 0.0, stretch_end(walls, x, y, east, north, 0.0, length, False)
    while entered < length:
        if count == 0 or entered - left > walls.one_wall:
            count += 1
        left = max(stretch_end(walls, x, y, east, north, entered, length, True), entered + NUDGE * walls.cell)
        thickness += left - entered
        entered = stretch_end(walls, x, y, east, north, left, length, False)
    return count, thickness


@compiled
def walls_between_all(walls: CellMask, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
    """`walls_between` as [start, end]."""
    counts, thickness = np.empty((len(starts), len(ends)), np.int64), np.empty((len(starts), len(ends)))
    for start in range(len(starts)):
        for end in range(len(ends)):
            counts[start, end], thickness[start, end] = walls_between(
                walls, starts[start, 0], starts[start, 1], ends[end, 0], ends[end, 1]
            )
    return counts, thickness
