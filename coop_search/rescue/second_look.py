"""Flying over a sighting again, from a new side each time."""

import cmath
import math

import numpy as np

from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.sensors.glimpse import GAP_S, MOVED_M
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.route_flight import RouteFlight
from coop_search.rescue.sightings import Candidate

VEER_RAD = math.radians(40)  # over the sighting, so that the next pass comes from another side
SPARE_S = 60.0  # for a sighting on the last way home, which no later flight would look at
MOST_PASSES = 30
MOST_BLIND_PASSES = 3  # in a row, which do not get the place in view


class SecondLook:
    """Each pass goes on until the place has been out of view so long that the next is a new glimpse."""

    def __init__(self, briefing: FindBriefing, name: str, candidate: Candidate) -> None:
        self.candidate = candidate
        self._briefing, self._name = briefing, name
        self._pass: RouteFlight | None = None
        self._passes = self._blind_passes = 0
        self._began_s = 0.0

    @property
    def is_hopeless(self) -> bool:
        return self._passes > MOST_PASSES or self._blind_passes >= MOST_BLIND_PASSES

    def command(self, now_s: float, flight: Flight) -> Command:
        has_seen = self.candidate.in_view_s > self._began_s
        has_left = has_seen and now_s - self.candidate.in_view_s >= GAP_S / 2
        if self._pass is None or self._pass.is_done or has_left:
            self._blind_passes = 0 if has_seen or self._pass is None else self._blind_passes + 1
            self._pass, self._passes, self._began_s = self._next_pass(flight), self._passes + 1, now_s
        return self._pass.command(now_s, flight)

    def _next_pass(self, flight: Flight) -> RouteFlight:
        uav, place_m = self._briefing.team[self._name], self.candidate.place_m
        beyond_m = 1.5 * uav.sensor.radius_m + uav.sensor.ahead_m + GAP_S * uav.motion.speed_mps + MOVED_M
        course_rad = math.atan2(place_m[1] - flight.y_m, place_m[0] - flight.x_m)
        # The veer begins past the place, since a UAV cuts its corners.
        past, end = cmath.rect(uav.motion.lead_m(), course_rad), cmath.rect(beyond_m, course_rad + VEER_RAD)
        corners_m = place_m + np.array([(0.0, 0.0), (past.real, past.imag), (end.real, end.imag)])
        router = self._briefing.router_of(self._name, flight)
        return RouteFlight(self._briefing, self._name, router.within_m(corners_m))
