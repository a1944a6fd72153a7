"""What it costs to fly from place to place, in metres of straight and level flight."""

import math
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.site.area import Area

MOST_CORNERS = 80
UNREACHABLE_M = 1e7

Records = Any  # a numpy array of one of the record types of this package
# A place on the lattice, and with the later fields a stop of a tour. See tours.py.
STOP = np.dtype(
    [
        ("place", np.int64),  # its number
        ("x_m", float),
        ("y_m", float),
        ("rise_m", float),  # its height, as the distance flown while climbing that much
        ("clear_m", float),  # within which nothing is in the way
        ("reward", float),
        ("east", float),  # the direction of the leg that ends here
        ("north", float),
        ("turn_m", float),  # the cost of the turn here
        ("along_m", float),  # the cost of the flight to the middle of that turn
        ("rewards", float),  # the sum of the rewards up to here
        ("moments", float),  # and of each times its along_m
    ]
)


class Detours(NamedTuple):
    """The ways around an airspace's holes and inward corners. A convex one has no corners here."""

    fence: Fence
    to_corners_m: Floats  # the shortest route, as [place, corner]

    @classmethod
    def within(cls, region: BaseGeometry, places: Records, tolerance_m: float) -> "Detours":
        """It also fills in the places' clearances. The outline is simplified, so lengths are rough."""
        while shapely.get_num_coordinates(outline := region.simplify(tolerance_m)) > MOST_CORNERS:
            if (tolerance_m := 2 * tolerance_m) > region.length:
                break
        fence = Fence(Fence.around(Area(outline), 0.0, 0.0).edges_m, -1.01 * tolerance_m)
        if outline.convex_hull.area - outline.area < tolerance_m**2:
            places["clear_m"] = math.inf
            return cls(fence, np.empty((len(places), 0)))
        corners_m, places_m = fence.edges_m[:, :2].copy(), np.column_stack([places["x_m"], places["y_m"]])
        places["clear_m"] = [clearance_m(fence, x_m, y_m) for x_m, y_m in places_m.tolist()]
        between_m = shortest_path(_sight_lines_m(fence, corners_m, corners_m), directed=False)
        direct_m = _sight_lines_m(fence, places_m, corners_m)
        return cls(fence, np.column_stack([(direct_m + row_m).min(axis=1) for row_m in between_m]))


@compiled
def _sight_lines_m(fence: Fence, starts_m: Floats, ends_m: Floats) -> Floats:
    lengths_m = np.full((len(starts_m), len(ends_m)), math.inf)
    for row, (x0_m, y0_m) in enumerate(starts_m):
        for column, (x1_m, y1_m) in enumerate(ends_m):
            if _is_clear(fence, x0_m, y0_m, x1_m, y1_m):
                lengths_m[row, column] = math.hypot(x1_m - x0_m, y1_m - y0_m)
    return lengths_m


@compiled
def _is_clear(fence: Fence, x0_m: float, y0_m: float, x1_m: float, y1_m: float) -> bool:
    """Whether a line stays within the fence's tolerance, in strides as long as the room around each point."""
    length_m, along_m = math.hypot(x1_m - x0_m, y1_m - y0_m) + 1e-9, 0.0
    while along_m < length_m:
        share = along_m / length_m
        room_m = clearance_m(fence, x0_m + share * (x1_m - x0_m), y0_m + share * (y1_m - y0_m))
        if room_m < 0:
            return False
        along_m += room_m - fence.margin_m
    return True


@compiled
def detour_m(detours: Detours, start: Records, end: Records) -> float:
    """What the way around anything between two places adds to the straight line."""
    straight_m = math.hypot(end.x_m - start.x_m, end.y_m - start.y_m)
    if straight_m <= start.clear_m + end.clear_m or _is_clear(
        detours.fence, start.x_m, start.y_m, end.x_m, end.y_m
    ):
        return 0.0
    around_m, table_m = UNREACHABLE_M, detours.to_corners_m
    for corner in range(table_m.shape[1]):
        around_m = min(around_m, table_m[start.place, corner] + table_m[end.place, corner])
    return max(around_m - straight_m, 0.0)


@compiled
def leg_between(start: Records, end: Records) -> tuple[float, float, float]:
    """The cost of the straight leg, and its direction east and north."""
    east_m, north_m = end.x_m - start.x_m, end.y_m - start.y_m
    length_m = math.sqrt(east_m**2 + north_m**2)
    if length_m < 1e-6:  # two passes over one place cannot follow each other
        return (UNREACHABLE_M if start.reward * end.reward > 0 else 0.0), 0.0, 0.0
    return max(length_m, abs(end.rise_m - start.rise_m)), east_m / length_m, north_m / length_m


@compiled
def turn_cost_m(reversal_m: float, east: float, north: float, next_east: float, next_north: float) -> float:
    """From one direction to the next; nothing if either is (0, 0). A right angle is a third of a reversal."""
    if east == north == 0 or next_east == next_north == 0:
        return 0.0
    sharpness = (1 - east * next_east - north * next_north) / 2
    return reversal_m * sharpness * (0.3 + 0.7 * sharpness)


def reversal_cost_m(motion: Aircraft, swath_m: float) -> float:
    """What turning back costs: time, ground seen twice, and a loop if the lanes are too close."""
    loop_m = 10 * max(motion.turn_radius_m() - swath_m / 2, 0.0)
    return motion.speed_mps * motion.reversal_s() / 2 + 0.15 * swath_m + loop_m
