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
