"""The nearest place beside other robots' lanes, which are given as legs: rows of two points each."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.cell_mask import CellMask, holds_line
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.models.site.roadmap import CELL_POINT

MOST_CELLS = 40_000  # that one search may visit


def legs_of(route_m: Floats, length_m: float = math.inf) -> Floats:
    """Those of the route's first `length_m`."""
    legs_m = np.hstack([route_m[:-1], route_m[1:]])
    lengths_m = np.hypot(*np.diff(route_m, axis=0).T) + 1e-12
    shares = np.minimum((length_m - lengths_m.cumsum()) / lengths_m + 1, 1)
    legs_m[:, 2:] = legs_m[:, :2] + shares[:, None] * (legs_m[:, 2:] - legs_m[:, :2])
    return legs_m[shares > 0]


def way_to_refuge(
    floor: FloorPlan, start_m: Floats, peers_m: Floats, separation_m: float, lanes_m: Floats, width_m: float
) -> Floats | None:
    """The corners of a way round the peers to the nearest place `width_m` from every lane, if any."""
    start_m = floor.nearest_m(start_m)
    gaps_m = np.minimum(np.hypot(*(peers_m - start_m).T) - floor.cell_m, separation_m)
    cells_m = _flood(floor.reachable, start_m, peers_m, gaps_m, lanes_m, width_m + floor.cell_m / 2)
    return _straightened(floor.reachable, cells_m, peers_m, gaps_m) if len(cells_m) else None


@compiled
def _distance_to_leg(x: float, y: float, from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    east, north = to_x - from_x, to_y - from_y
    share = min(max(((x - from_x) * east + (y - from_y) * north) / (east**2 + north**2 + 1e-24), 0.0), 1.0)
    return math.sqrt((from_x + share * east - x) ** 2 + (from_y + share * north - y) ** 2)


@compiled
def _distance_to_lanes(x: float, y: float, lanes: Floats) -> float:
    least = math.inf
    for leg in range(len(lanes)):
        least = min(least, _distance_to_leg(x, y, lanes[leg, 0], lanes[leg, 1], lanes[leg, 2], lanes[leg, 3]))
    return least


def distances_to_lanes(points_m: Floats, lanes_m: Floats) -> Floats:
    return np.array([_distance_to_lanes(x_m, y_m, lanes_m) for x_m, y_m in points_m.tolist()])


@compiled
def _misses(peers: Floats, gaps: Floats, x: float, y: float, to_x: float, to_y: float) -> bool:
    for peer in range(len(peers)):
        if _distance_to_leg(peers[peer, 0], peers[peer, 1], x, y, to_x, to_y) < gaps[peer]:
            return False
    return True


@compiled
def _flood(
    floor: CellMask, start: Floats, peers: Floats, gaps: Floats, lanes: Floats, width: float
) -> Floats:
    """A breadth-first search of the cells. Gives the way from the refuge back to the start, or no rows."""
    seen = np.zeros(floor.depth.shape, np.bool_)
    points, parents = np.empty((MOST_CELLS + 4, 2)), np.empty(MOST_CELLS + 4, np.int64)
    points[0, 0], points[0, 1], parents[0] = start[0], start[1], -1
    head, count = 0, 1
    while _distance_to_lanes(points[head, 0], points[head, 1], lanes) < width:
        here_column = int((points[head, 0] - floor.west) / floor.cell)
        here_row = int((points[head, 1] - floor.south) / floor.cell)
        for up, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            row, column = here_row + up, here_column + right
            if floor.depth[row, column] > 0 and not seen[row, column]:
                seen[row, column] = True
                x = floor.west + (column + CELL_POINT[0]) * floor.cell
                y = floor.south + (row + CELL_POINT[1]) * floor.cell
                if _misses(peers, gaps, x, y, x, y):
                    points[count, 0], points[count, 1], parents[count] = x, y, head
                    count += 1
        head += 1
        if head == count or count >= MOST_CELLS:
            return points[:0]
    way, length = np.empty((head + 2, 2)), 0
    while head >= 0:
        way[length, 0], way[length, 1] = points[head, 0], points[head, 1]
        head, length = parents[head], length + 1
    return way[:length]


def _straightened(floor: CellMask, backward_m: Floats, peers_m: Floats, gaps_m: Floats) -> Floats:
    """From the start, with straight legs wherever they miss the walls and the peers."""
    cells_m, corners = backward_m.tolist(), [len(backward_m) - 1]
    while (here := corners[-1]) or len(corners) == 1:
        seen = (
            cell
            for cell in range(0, here, 1 + here // 16)
            if holds_line(floor, *cells_m[here], *cells_m[cell])
            and _misses(peers_m, gaps_m, *cells_m[here], *cells_m[cell])
        )
        corners.append(next(seen, max(here - 2, 0)))
    return backward_m[corners]
