"""The flights that a UAV has left before the mission ends."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

from coop_search.core.settings import Point
from coop_search.flying.sortie import TIME_FACTOR, Sortie
from coop_search.models.motion.flight import Flight
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.second_look import SPARE_S
from coop_search.rescue.strategy import Searcher

COURSES = [cmath.rect(1, math.tau * eighth / 8) for eighth in range(8)]


class PlannedFlight(NamedTuple):
    """The time that one battery leaves for searching."""

    name: str
    battery: int
    start_m: Point
    home_m: Point | None  # None if it need not come back
    start_s: float  # from now
    duration_s: float
    speed_mps: float  # over the ground, on average

    @property
    def budget_m(self) -> float:
        return self.duration_s * self.speed_mps


class Schedule:
    """Predicts one UAV's flights, allowing for climbs, landings and battery changes as the UAV will."""

    def __init__(self, briefing: FindBriefing, name: str) -> None:
        self._briefing, self._uav = briefing, briefing.team[name]
        if base := self._uav.base:
            self._sortie = Sortie(briefing, self._uav, SPARE_S)
            self._landing_s = self._sortie.time_home_s(Flight(*base.home_m, 0.0))
            self._climb_s = self._time_to_height_s(
                Flight(*base.home_m, 0.0, z_m=briefing.site.ground_m(*base.home_m))
            )

    def flights(self, now_s: float, searcher: Searcher, horizon_s: float) -> Iterator[PlannedFlight]:
        """Those that start within the horizon. One that goes past it ends there, wherever the UAV is."""
        uav, flight, place_m = self._uav, searcher.flight, searcher.flight[:2]
        paces = [1 / max(uav.motion.ground_speed_mps(flight, each.real, each.imag), 0.1) for each in COURSES]
        speed_mps, mission_s = len(paces) / sum(paces), self._briefing.duration_s - now_s
        if uav.base is None:
            if searcher.is_out:
                yield PlannedFlight(uav.name, 1, place_m, None, 0.0, min(mission_s, horizon_s), speed_mps)
            return
        battery, home_m = searcher.battery, uav.base.home_m
        usable_s = uav.base.endurance_s * (1 - self._briefing.failsafe.low_battery)
        start_s, landed_s = self._time_to_height_s(flight) * uav.motion.hovers, searcher.left_s
        if not searcher.is_out:
            start_s = landed_s = math.dist(place_m, home_m) / speed_mps + self._climb_s
        while start_s < min(horizon_s, mission_s):
            end_s = landed_s - self._landing_s
            if end_s > min(horizon_s, mission_s):
                yield PlannedFlight(
                    uav.name, battery, place_m, None, start_s, min(horizon_s, mission_s) - start_s, speed_mps
                )
            elif end_s > start_s + TIME_FACTOR * math.dist(place_m, home_m) / speed_mps:
                yield PlannedFlight(uav.name, battery, place_m, home_m, start_s, end_s - start_s, speed_mps)
            take_off_s = max(end_s, start_s) + self._climb_s + uav.base.turnaround_s
            battery, place_m, start_s, landed_s = (
                battery + 1,
                home_m,
                take_off_s + self._climb_s,
                self._sortie.landed_by_s(now_s + take_off_s + usable_s) - now_s,
            )

    def _time_to_height_s(self, flight: Flight) -> float:
        return abs(self._uav.height_at_m(flight.x_m, flight.y_m) - flight.z_m) / self._uav.motion.climb_mps
