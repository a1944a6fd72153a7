"""The walls between each sample and any place, quick enough to ask a million times a step."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.core.compiled import compiled
from coop_search.models.site.blocks import merge_blocks
from coop_search.models.site.cell_mask import NUDGE, CellMask, stretch_end

RAYS_A_QUADRANT = 48
MOST_WALLS = 8  # along a ray; what lies beyond them is as good as hidden
MOST_CELLS = 700  # along a side: a finer map makes each ray slow
FARTHEST = 1.5


class Sight:
    """Rays are cast once round each sample, and each keeps the distances at which it enters a wall.

    Directions and distances are measured as |east| + |north|, which needs no roots or angles.
    """

    def __init__(self, walls: CellMask, capacity: int) -> None:
        self._walls = _coarsened(walls)
        self._entries = np.empty((capacity, 4 * RAYS_A_QUADRANT, MOST_WALLS), np.float32)
        self._origins = np.full((capacity, 2), np.inf)

    def move(self, row: int, x: float, y: float) -> None:
        """Put a sample at this place."""
        if math.dist(self._origins[row], (x, y)) > self._walls.one_wall:
            self._origins[row] = x, y
            _cast(self._walls, x, y, self._entries[row])

    def walls(self, rows: np.ndarray, x: Singles, y: Singles) -> Singles:
        """How many lie between these samples and places, as [sample, place]."""
        return _count(self._entries, self._origins, rows, x, y)


def _coarsened(walls: CellMask) -> CellMask:
    factor = math.ceil(max(walls.depth.shape) / MOST_CELLS)
    solid = merge_blocks(np.logical_or, walls.depth > 0, factor)
    return CellMask.of(solid, (walls.west, walls.south), factor * walls.cell)._replace(
        one_wall=walls.one_wall
    )


@compiled
def _cast(walls: CellMask, x: float, y: float, entries: Singles) -> None:
    for ray in range(len(entries)):
        quadrant, step = divmod(ray, RAYS_A_QUADRANT)
        share = (step + 0.5) / RAYS_A_QUADRANT
        stretch = 1 / math.hypot(1 - share, share)
        east = (1 - share) * stretch * (-1 if quadrant & 1 else 1)
        north = share * stretch * (-1 if quadrant & 2 else 1)
        rows, columns = walls.depth.shape
        to_side = (walls.west + (east > 0) * columns * walls.cell - x) / east
        end = min(to_side, (walls.south + (north > 0) * rows * walls.cell - y) / north, FARTHEST)
        count, left = 0, 0.0
        entered = stretch_end(walls, x, y, east, north, left, end, False)
        while count < MOST_WALLS and entered < end:
            if count == 0 or entered - left > walls.one_wall:
                entries[ray, count] = entered * stretch
                count += 1
            left = max(
                stretch_end(walls, x, y, east, north, entered, end, True), entered + NUDGE * walls.cell
            )
            entered = stretch_end(walls, x, y, east, north, left, end, False)
        for unused in range(count, MOST_WALLS):
            entries[ray, unused] = np.inf


@compiled
def _count(entries: Singles, origins: Floats, rows: np.ndarray, x: Singles, y: Singles) -> Singles:
    counts = np.empty((len(rows), len(x)), np.float32)
    rays, distances = np.empty(len(x), np.uint32), np.empty(len(x), np.float32)
    for index, row in enumerate(rows):
        from_x, from_y, seen = origins[row, 0], origins[row, 1], entries[row]
        for place in range(len(x)):
            east, north = x[place] - from_x, y[place] - from_y
            distance = abs(east) + abs(north) + 1e-9
            quadrant = (east < 0) + 2 * (north < 0)
            rays[place] = np.int32(RAYS_A_QUADRANT * (quadrant + abs(north) / distance))
            distances[place] = distance
        for place in range(len(x)):
            count = np.int32(0)
            for wall in range(MOST_WALLS):
                count += seen[rays[place], wall] < distances[place]
            counts[index, place] = count
    return counts
