"""The simulated pilot, who lands a UAV that is handed back at home, changes its battery and gives it back."""

import math

from coop_search.flying.briefing import Uav
from coop_search.models.motion.flight import Flight
from coop_search.models.site.site import Site

AT_PAD_M = 5.0
CIRCLING_RADII = 5.0
TOUCHING_M = 0.01


class GroundCrew:
    """It keeps one UAV's true charge.

    A fixed wing's landing is not simulated. It circles at home while it would land, wait and climb again.
    """

    def __init__(self, uav: Uav, site: Site) -> None:
        assert uav.base is not None
        self.charge = 1.0
        self._uav, self._base, self._site = uav, uav.base, site
        self._handed_back_s = self._down_s = 0.0

    def goal_z_m(self, flight: Flight, commanded_m: float, handing_back: bool) -> float:
        if handing_back and self._uav.motion.hovers and self._is_home(flight):
            return self._site.ground_m(flight.x_m, flight.y_m)
        return commanded_m

    def spend(self, flight: Flight, handing_back: bool, elapsed_s: float) -> None:
        height_m = flight.z_m - self._site.ground_m(flight.x_m, flight.y_m)
        self._handed_back_s = (
            self._handed_back_s + elapsed_s if handing_back and self._is_home(flight) else 0.0
        )
        descent_s = 0.0 if self._uav.motion.hovers else height_m / self._uav.motion.climb_mps
        is_down = height_m < TOUCHING_M if self._uav.motion.hovers else self._handed_back_s > descent_s
        self._down_s = self._down_s + elapsed_s if is_down else 0.0
        if not is_down:
            self.charge = max(self.charge - elapsed_s / self._base.endurance_s, 0.0)
        elif self._down_s > self._base.turnaround_s + descent_s:
            self.charge = 1.0

    def _is_home(self, flight: Flight) -> bool:
        motion, wind_mps = self._uav.motion, math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        reach_m = AT_PAD_M if motion.hovers else CIRCLING_RADII * motion.turn_radius_m(wind_mps)
        return math.dist(flight[:2], self._base.home_m) < reach_m
