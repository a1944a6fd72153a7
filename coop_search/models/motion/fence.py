"""The edges that an aircraft must keep clear of."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.area import Area

OUTLINE_TOLERANCE_M = 1.0


class Fence(NamedTuple):
    """The edges of an area, and the distance to keep from them."""

    edges_m: Floats  # rows of x0, y0, x1, y1
    margin_m: float

    @classmethod
    def around(cls, area: Area, margin_m: float, gap_m: float) -> "Fence":
        """Paths are checked at points, so the margin is at least half of `gap_m` between two of them."""
        rings = Area(area.shape.simplify(OUTLINE_TOLERANCE_M)).rings_m
        edges_m = np.vstack([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
        return cls(edges_m, max(margin_m, gap_m / 2 + OUTLINE_TOLERANCE_M))


@compiled
def clearance_m(fence: Fence, x_m: float, y_m: float) -> float:
    """How far a point lies inside the fence's margin; negative beyond it."""
    edges = fence.edges_m
    nearest_m2 = math.inf
    inside = False
    for edge in range(len(edges)):
        east, north = x_m - edges[edge, 0], y_m - edges[edge, 1]
        run, rise = edges[edge, 2] - edges[edge, 0], edges[edge, 3] - edges[edge, 1]
        along = min(max((east * run + north * rise) / (run * run + rise * rise), 0.0), 1.0)
        nearest_m2 = min(nearest_m2, (east - along * run) ** 2 + (north - along * rise) ** 2)
        if (edges[edge, 1] > y_m) != (edges[edge, 3] > y_m) and east < run * north / rise:
            inside = not inside
    return (math.sqrt(nearest_m2) if inside else -math.sqrt(nearest_m2)) - fence.margin_m


@compiled
def line_clearance_m(fence: Fence, x0_m: float, y0_m: float, x1_m: float, y1_m: float) -> float:
    """The least clearance along a straight line."""
    run, rise = x1_m - x0_m, y1_m - y0_m
    start_m, length_m = clearance_m(fence, x0_m, y0_m), math.hypot(run, rise)
    if length_m == 0:
        return start_m
    least_m, edges = min(start_m, clearance_m(fence, x1_m, y1_m)), fence.edges_m
    for edge in range(len(edges)):
        east, north = edges[edge, 0] - x0_m, edges[edge, 1] - y0_m
        along = min(max((east * run + north * rise) / length_m**2, 0.0), 1.0)
        least_m = min(
            least_m, math.sqrt((east - along * run) ** 2 + (north - along * rise) ** 2) - fence.margin_m
        )
        edge_run, edge_rise = edges[edge, 2] - edges[edge, 0], edges[edge, 3] - edges[edge, 1]
        cross = run * edge_rise - rise * edge_run
        if (
            0 < (east * edge_rise - north * edge_run) / cross < 1
            and 0 <= (east * rise - north * run) / cross <= 1
        ):
            least_m = min(least_m, -fence.margin_m)
    return least_m
