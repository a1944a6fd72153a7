"""The height to fly at, between the search's commands and without them."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.mavlink.clip import clip
from coop_search.flying.briefing import Uav
from coop_search.models.site.site import Site
from coop_search.models.site.terrain import values_at

SLOPE_S = 2.5  # the slope is taken over this much of the way ahead, since a climb takes time to start
REACH_STEPS = 1.5
NEARBY = np.mgrid[-1:1:5j, -1:1:5j].reshape(2, -1).T


class Height(NamedTuple):
    """The z to be at now, and how fast that rises."""

    z_m: float
    climb_mps: float


class HeightGoal:
    """Follows the UAV's floor along the path that it really flies, and never leads under its clearance.

    A command's z is for where the search expects the UAV. So it raises or lowers the goal only by as much
    as it differs from the UAV's own height at every place within reach.
    """

    def __init__(self, uav: Uav, site: Site, step_s: float) -> None:
        self._uav, self._site, self._step_s = uav, site, step_s
        # Compile now, and not in flight.
        self.at(Odometry.level(Header(0.0, uav.name, 0), (0.0, 0.0, 0.0), 0.0), 0.0)

    def is_too_low(self, state: Odometry) -> bool:
        x_m, y_m, z_m = state.position_m
        return not self._site.is_flat and z_m - self._site.ground_m(x_m, y_m) < self._uav.min_clearance_m

    def at(self, state: Odometry, commanded_z_m: float | None) -> Height:
        uav, (x_m, y_m, _), (east_mps, north_mps) = self._uav, state.position_m, state.ground_velocity_mps
        z_m = uav.height_at_m(x_m, y_m)
        climb_mps = (uav.height_at_m(x_m + east_mps * SLOPE_S, y_m + north_mps * SLOPE_S) - z_m) / SLOPE_S
        if commanded_z_m is not None:
            reach_m = REACH_STEPS * self._step_s * max(uav.motion.speed_mps, math.hypot(east_mps, north_mps))
            own_m = values_at(uav.floor, (x_m, y_m) + reach_m * NEARBY) + uav.altitude_m
            z_m += commanded_z_m - clip(commanded_z_m, float(own_m.min()), float(own_m.max()))
        return Height(max(z_m, self._site.ground_m(x_m, y_m) + uav.min_clearance_m), climb_mps)
