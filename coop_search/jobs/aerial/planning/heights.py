"""Heights for a route, with as few more waypoints as keep its straight legs in the UAV's layer."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import Uav
from coop_search.jobs.aerial.planning.legs import kept_points
from coop_search.models.site.terrain import Raster, values_at

SAMPLE_M = 2.0
ALTITUDE_SHARE = 0.1  # the most that a leg lies above or below the UAV's altitude
ROUNDING_M = 1.0  # of the room between two layers is left for the autopilot, which rounds corners
AROUND = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(16) * math.tau / 16])


class HeightLayer:
    """The heights at which one UAV may fly.

    Layers are spread for the steepest slope. Where the floor rises by less within the separation, there is
    room to spare between two of them, and each UAV may use half of it.
    """

    def __init__(self, uav: Uav, team: Iterable[Uav], separation_m: float) -> None:
        self._uav, self._separation_m = uav, separation_m
        others = sorted(team, key=lambda each: each.altitude_m) if separation_m else []
        self._lower = [each for each in others if each.altitude_m < uav.altitude_m][-1:]
        self._higher = [each for each in others if each.altitude_m > uav.altitude_m][:1]

    def waypoints_m(self, corners_m: Floats) -> Floats:
        """Rows of x, y and z."""
        points_m = corners_m
        if not self._uav.floor.is_level:
            legs_m = (self._along_leg_m(*ends_m)[1:] for ends_m in pairwise(corners_m))
            points_m = np.vstack([corners_m[0], *legs_m])
        return np.column_stack([points_m, values_at(self._uav.floor, points_m) + self._uav.altitude_m])

    def _along_leg_m(self, start_m: Floats, end_m: Floats) -> Floats:
        uav = self._uav
        points_m = np.linspace(start_m, end_m, math.ceil(math.dist(start_m, end_m) / SAMPLE_M) + 1)
        floor_m, most_m = values_at(uav.floor, points_m), ALTITUDE_SHARE * uav.altitude_m
        above_m = np.full(len(points_m), most_m)
        below_m = np.minimum(above_m, (uav.altitude_m - uav.min_clearance_m) / 2)
        for other in self._higher:
            above_m = np.minimum(above_m, self._room_m(uav, other, points_m))
        for other in self._lower:
            below_m = np.minimum(below_m, self._room_m(other, uav, points_m))

        def excess(first: int, last: int) -> Floats:
            span = slice(first, last + 1)
            off_m = np.linspace(floor_m[first], floor_m[last], last - first + 1) - floor_m[span]
            return np.maximum(off_m / above_m[span], -off_m / below_m[span])[1:-1] - 1

        return points_m[kept_points(len(points_m), excess)]

    def _room_m(self, lower: Uav, higher: Uav, points_m: Floats) -> Floats:
        rise_m = _rise_m(lower.floor, points_m, self._separation_m)
        half_m = (higher.altitude_m - lower.altitude_m - self._separation_m - rise_m) / 2
        return np.maximum(half_m - ROUNDING_M, half_m / 2)


def _rise_m(floor: Raster, points_m: Floats, reach_m: float) -> Floats:
    """How much higher or lower than each point the floor is within reach of it."""
    offsets_m = reach_m * np.vstack([AROUND, AROUND[::2] / 2])
    near_m = values_at(floor, (points_m + offsets_m[:, None]).reshape(-1, 2)).reshape(len(offsets_m), -1)
    return np.abs(near_m - values_at(floor, points_m)).max(axis=0)
