"""A route to follow, which may end in a loop."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled

LEAST_PROGRESS = 0.25  # of the distance flown, so that a point that cannot be reached is left behind


class Route(NamedTuple):
    """Corners, with the distance along the route to each. After the last it goes on from `loop_from_m`."""

    along_m: Floats
    corners_m: Floats
    loop_from_m: float

    @classmethod
    def through(cls, corners_m: Floats, loop_from: int = -1) -> "Route":
        """Corner number `loop_from` must be the same point as the last."""
        along_m = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(corners_m, axis=0).T))])
        return cls(along_m, np.ascontiguousarray(corners_m), float(along_m[loop_from]))

    @property
    def length_m(self) -> float:
        return float(self.along_m[-1])

    def points_m(self, distances_m: Floats) -> Floats:
        """Those so far along it, short of any loop."""
        return np.column_stack([np.interp(distances_m, self.along_m, axis) for axis in self.corners_m.T])

    def evenly_m(self, spacing_m: float) -> Floats:
        """Points from one end to the other, at most so far apart."""
        return self.points_m(np.linspace(0, self.length_m, math.ceil(self.length_m / spacing_m) + 1))

    def last_m(self, length_m: float) -> Floats:
        """The corners of its last stretch of this length."""
        from_m = self.length_m - length_m
        corners_m = self.corners_m[max(np.searchsorted(self.along_m, from_m, "right") - 1, 0) :].copy()
        corners_m[0] = point_along(self, max(from_m, 0.0))
        return corners_m


@compiled
def point_along(route: Route, distance_m: float) -> tuple[float, float]:
    along_m, corners_m, loop_from_m = route
    if distance_m >= along_m[-1]:
        if loop_from_m >= along_m[-1]:
            return corners_m[-1, 0], corners_m[-1, 1]
        distance_m = loop_from_m + (distance_m - along_m[-1]) % (along_m[-1] - loop_from_m)
    leg = min(int(np.searchsorted(along_m, distance_m, side="right")), len(along_m) - 1) - 1
    share = (distance_m - along_m[leg]) / max(along_m[leg + 1] - along_m[leg], 1e-9)
    return (
        corners_m[leg, 0] + share * (corners_m[leg + 1, 0] - corners_m[leg, 0]),
        corners_m[leg, 1] + share * (corners_m[leg + 1, 1] - corners_m[leg, 1]),
    )


@compiled
def progress_after(route: Route, progress_m: float, x_m: float, y_m: float, flown_m: float) -> float:
    """The distance along to the nearest point of the stretch that the vehicle could have reached."""
    best_m, nearest_m = progress_m, math.inf
    for sample in range(12):
        distance_m = progress_m + flown_m * LEAST_PROGRESS * (1 + sample)
        route_x_m, route_y_m = point_along(route, distance_m)
        away_m = math.hypot(route_x_m - x_m, route_y_m - y_m)
        if away_m < nearest_m:
            best_m, nearest_m = distance_m, away_m
    return best_m
