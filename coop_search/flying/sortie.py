"""One battery's flight: when a UAV must turn home, the way there, and the wait for a new battery."""

import math
from enum import StrEnum

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.battery_gauge import BatteryGauge
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.follower import Trip
from coop_search.models.motion.aircraft import CLIMB_SHARE
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.route import Route
from coop_search.models.site.terrain import values_at

TIME_FACTOR = 1.15  # for gusts, swerves and errors in the wind
SPARE_S = 10.0
SHORTEST_FLIGHT_S = 200.0  # in which a UAV could take up what it left undone
LONGEST_CHECK_S = 20.0
LEAST_LANDINGS = 3
SAMPLE_M = 20.0
ON_PAD_M = 2.0


class Phase(StrEnum):
    """Where a UAV is in its sortie."""

    OUT = "out"
    GOING_HOME = "going home"
    AT_HOME = "handed back: at home"


class Sortie:
    """A UAV turns home so as to land with its reserve, and before the mission ends."""

    def __init__(self, briefing: FlightBriefing, uav: Uav, spare_s: float = 0.0) -> None:
        """On its last flight it turns home `spare_s` early, to have time for what it sees on the way."""
        assert uav.base is not None
        self.phase = Phase.OUT
        self._briefing, self._uav = briefing, uav
        self.gauge = BatteryGauge(uav.base.endurance_s, briefing.failsafe.low_battery)
        self._trip = Trip(briefing, uav, np.array(uav.base.home_m))
        self._last_flight_s, self._spare_s = uav.base.turnaround_s + SHORTEST_FLIGHT_S, spare_s
        self._battery, self._checked_s, self._home_s = 1, -math.inf, 0.0
        Trip(briefing, uav, self._trip.goal_m).plan(0.0, Flight(*uav.base.home_m, 0.0))  # compile now
        # A mission too short to go anywhere and be back ends in the air.
        is_short = briefing.duration_s < LEAST_LANDINGS * self.time_home_s(Flight(*uav.base.home_m, 0.0))
        self._end_s = math.inf if is_short else briefing.duration_s
        self._is_recalled = False

    @property
    def home_by_s(self) -> float:
        return -math.inf if self._is_recalled else self._end_s

    def set_recalled(self, is_recalled: bool) -> None:
        """Once it is released, a UAV goes out again if its battery allows."""
        if self._is_recalled and not is_recalled:
            self.phase, self._checked_s = Phase.OUT, -math.inf
        self._is_recalled = is_recalled

    def reroute(self, briefing: FlightBriefing) -> None:
        """The airspace has changed, and the way home with it."""
        self._briefing, self._uav = briefing, briefing.team[self._uav.name]
        self._trip, self._checked_s = Trip(briefing, self._uav, self._trip.goal_m), -math.inf

    def update(self, now_s: float, flight: Flight) -> None:
        if self.gauge.batteries > self._battery:
            self.phase, self._battery, self._checked_s = Phase.OUT, self.gauge.batteries, -math.inf
        if self.phase == Phase.OUT:
            left_s = self.left_s(now_s)
            # A second of flight can add several to the way home, so that is worked out again in good time.
            if now_s - self._checked_s >= min((left_s - self._home_s) / 10, LONGEST_CHECK_S):
                self._checked_s, self._home_s = now_s, self.time_home_s(flight)
                if left_s <= self._home_s:
                    self.phase = Phase.GOING_HOME
        if self.phase == Phase.GOING_HOME and self._has_arrived(flight):
            self.phase = Phase.AT_HOME

    def left_s(self, now_s: float) -> float:
        """The time until it must have landed."""
        return self.landed_by_s(now_s + self.gauge.left_s(now_s)) - now_s

    def landed_by_s(self, reserve_at_s: float) -> float:
        """For a battery that reaches its reserve at this time."""
        is_last = reserve_at_s + self._last_flight_s > self.home_by_s
        return min(reserve_at_s, self.home_by_s) - self._spare_s * is_last

    def can_divert(self, now_s: float, flight: Flight) -> bool:
        """Whether it is on its way home with time in hand."""
        left_s = min(self.gauge.left_s(now_s), self.home_by_s - now_s)
        return self.phase == Phase.GOING_HOME and left_s > self.time_home_s(flight)

    def end(self) -> None:
        """Go home for a new battery now."""
        if self.phase == Phase.OUT:
            self.phase = Phase.GOING_HOME

    def command(self, now_s: float, flight: Flight) -> Command:
        """For the way home, and for waiting there."""
        motion = self._uav.motion
        if self.phase == Phase.GOING_HOME:
            return self._trip.command(now_s, flight)
        if motion.hovers:
            return motion.toward(flight, *self._trip.goal_m.tolist())
        return motion.hold(flight, self._briefing.step_s)

    def time_home_s(self, flight: Flight) -> float:
        """Against the wind, around the zones, over the hills, and down to the ground."""
        uav, motion = self._uav, self._uav.motion
        route_m = self._trip.route_m(flight)
        route = Route.through(route_m)
        samples_m = np.union1d(route.along_m, np.arange(0, route.length_m, SAMPLE_M))
        points_m = route.points_m(samples_m)
        climbs_s = np.abs(np.diff(values_at(uav.floor, points_m))) / (CLIMB_SHARE * motion.climb_mps)
        legs = np.searchsorted(route.along_m, samples_m[:-1], side="right") - 1
        flying_s = np.maximum(np.diff(samples_m) / self._speeds_mps(flight, route_m)[legs], climbs_s).sum()
        x_m, y_m = self._trip.goal_m.tolist()
        landing_s = (uav.height_at_m(x_m, y_m) - self._briefing.site.ground_m(x_m, y_m)) / motion.climb_mps
        turns_s = motion.reversal_s() * (2 + _turned_rad(route_m) / math.pi)
        return TIME_FACTOR * (float(flying_s) + landing_s + turns_s) + SPARE_S + 4 * self._briefing.step_s

    def _speeds_mps(self, flight: Flight, route_m: Floats) -> Floats:
        """Over the ground, on each leg."""
        motion, speeds_mps = self._uav.motion, []
        for east_m, north_m in np.diff(route_m, axis=0).tolist():
            length_m = max(math.hypot(east_m, north_m), 1e-9)
            speeds_mps.append(
                max(motion.ground_speed_mps(flight, east_m / length_m, north_m / length_m), 0.1)
            )
        return np.array(speeds_mps)

    def _has_arrived(self, flight: Flight) -> bool:
        motion, away_m = self._uav.motion, math.dist(flight[:2], self._trip.goal_m)
        if motion.hovers:
            return away_m < ON_PAD_M and math.hypot(flight.east_mps, flight.north_mps) < 1
        return away_m < 2 * motion.turn_radius_m(math.hypot(flight.wind_east_mps, flight.wind_north_mps))


def _turned_rad(route_m: Floats) -> float:
    east_m, north_m = np.diff(route_m, axis=0).T
    return float(np.abs(np.diff(np.unwrap(np.arctan2(north_m, east_m)))).sum())
