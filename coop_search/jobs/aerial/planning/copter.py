"""A multirotor's autopilot, after ArduCopter's S-curves.

Each leg is flown from rest to rest, with limits on speed, acceleration and jerk. The next leg starts before
it ends, as early as lets the corner pass within a small radius of the waypoint.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.jobs.aerial.planning.autopilot import TICK_S, Autopilot, Track
from coop_search.models.motion.flight import Flight
from coop_search.models.site.routes import Router

ACCELERATION_MPS2, VERTICAL_MPS2, JERK_MPS3 = 2.5, 1.0, 1.0
CLIMB_MPS, DESCENT_MPS = 2.5, 1.5
TAKEOFF_MPS, TOUCHDOWN_MPS, TOUCHDOWN_M = 1.5, 0.5, 10.0
CORNER_M = 2.0
MOST_ACCEPTANCE_M = 10.0  # for PX4; ArduCopter has only its parameter
LOST_M_S = 6.0  # over the acceptance radius, the time that PX4 loses at a waypoint, more than ArduCopter
LEAST_MARGIN_M = 6.0
SWATH_SHARE = 0.1
OVERLAPS_TRIED = 64


class TimedLegs(NamedTuple):
    """The legs between waypoints, and how and when each is flown."""

    waypoints_m: Floats
    directions: Floats
    speeds_mps: Floats
    ramps_s: Floats  # to reach that speed, and again to stop
    cruises_s: Floats  # that it would take at that speed throughout
    starts_s: Floats

    @property
    def end_s(self) -> float:
        return float(self.starts_s[-1] + self.cruises_s[-1] + self.ramps_s[-1])

    def places_m(self, times_s: Floats) -> Floats:
        """The last time must not be before the end."""
        since_s = times_s[:, None] - self.starts_s
        flown_s = _ramped_s(since_s, self.ramps_s) - _ramped_s(since_s - self.cruises_s, self.ramps_s)
        places_m = self.waypoints_m[0] + (self.speeds_mps * flown_s) @ self.directions
        return np.vstack([places_m[:-1], self.waypoints_m[-1]])


class Copter(Autopilot):
    """One with no endurance starts and ends at its height."""

    def routers(self) -> Iterator[Router]:
        if router := self._inside(self._margin_m, self.home_m):
            yield router

    def tolerance_m(self) -> float:
        return SWATH_SHARE * 2 * self.uav.sensor.radius_m

    def acceptance_m(self, waypoints_m: Floats) -> Floats:
        return np.full(len(waypoints_m), min(self._margin_m / 2, MOST_ACCEPTANCE_M))

    def fly(self, waypoints_m: Floats) -> Track:
        limits_mps = np.full(len(waypoints_m) - 1, np.inf)
        if self.uav.base:
            slowing_m = min(TOUCHDOWN_M, self.uav.altitude_m / 2)
            pad_m = self.takeoff_m
            waypoints_m = np.vstack([pad_m, waypoints_m, np.add(pad_m, (0, 0, slowing_m)), pad_m])
            limits_mps = np.array([TAKEOFF_MPS, *limits_mps, DESCENT_MPS, TOUCHDOWN_MPS])
        legs = self._legs(waypoints_m, limits_mps)
        times_s = np.arange(0, legs.end_s + TICK_S, TICK_S)
        return Track.of_ticks(len(times_s), lambda: self._flights(legs.places_m(times_s)))

    def resting(self) -> Floats:
        x_m, y_m, ground_m = self.takeoff_m.tolist()
        z_m = ground_m if self.uav.base else self.uav.height_at_m(x_m, y_m)
        return np.array(self._in_wind._replace(x_m=x_m, y_m=y_m, z_m=z_m))

    def wait(self, before: Floats, after: Floats, duration_s: float) -> Track:
        return Track(np.array([0, duration_s]), lambda: [before, before])

    def extra_s(self, waypoints_m: Floats) -> float:
        return float(np.sum(LOST_M_S / self.acceptance_m(waypoints_m)))

    @property
    def _margin_m(self) -> float:
        return max(self.uav.fence.margin_m, LEAST_MARGIN_M)

    def _flights(self, places_m: Floats) -> list[Flight]:
        """Through the places of each tick."""
        flights = [self._in_wind._replace(x_m=places_m[0, 0], y_m=places_m[0, 1], z_m=places_m[0, 2])]
        for (x_m, y_m, z_m), (*velocity_mps, climb_mps) in zip(
            places_m[1:].tolist(), (np.diff(places_m, axis=0) / TICK_S).tolist(), strict=True
        ):
            posed = self.uav.motion.advance(flights[-1], tuple(velocity_mps), TICK_S)  # its heading and lean
            flights.append(posed._replace(x_m=x_m, y_m=y_m, z_m=z_m, climb_mps=climb_mps))
        return flights

    def _legs(self, waypoints_m: Floats, limits_mps: Floats) -> TimedLegs:
        legs_m = np.diff(waypoints_m, axis=0)
        lengths_m = np.linalg.norm(legs_m, axis=1)
        directions = legs_m / lengths_m[:, None]
        speeds_mps, ramps_s = np.transpose(list(map(self._profile, directions, lengths_m, limits_mps)))
        cruises_s = lengths_m / speeds_mps
        overlaps_s = _overlaps_s(directions, speeds_mps, ramps_s)
        starts_s = np.concatenate([[0], np.cumsum((cruises_s + ramps_s)[:-1] - overlaps_s)])
        return TimedLegs(waypoints_m, directions, speeds_mps, ramps_s, cruises_s, starts_s)

    def _profile(self, direction: Floats, length_m: float, limit_mps: float) -> tuple[float, float]:
        """The top speed on a leg, and the time in which it gets to that."""
        motion, (east, north, up) = self.uav.motion, direction.tolist()
        level, steep = max(math.hypot(east, north), 1e-9), max(abs(up), 1e-9)
        over_ground_mps = motion.ground_speed_mps(self._in_wind, east / level, north / level)
        vertical_mps = min(motion.climb_mps, CLIMB_MPS if up > 0 else DESCENT_MPS)
        level_mps2 = min(2 * motion.speed_mps / motion.reversal_s(), ACCELERATION_MPS2)
        push_mps2 = min(level_mps2 / level, VERTICAL_MPS2 / steep)
        jerk_s = push_mps2 / JERK_MPS3
        reachable_mps = (
            push_mps2 * (math.sqrt(jerk_s**2 + 4 * length_m / push_mps2) - jerk_s) / 2
            if length_m > 2 * push_mps2 * jerk_s**2
            else (JERK_MPS3 * length_m**2 / 4) ** (1 / 3)
        )
        speed_mps = min(over_ground_mps / level, vertical_mps / steep, limit_mps, reachable_mps)
        if speed_mps > push_mps2 * jerk_s:
            return speed_mps, speed_mps / push_mps2 + jerk_s
        return speed_mps, 2 * math.sqrt(speed_mps / JERK_MPS3)


def _overlaps_s(directions: Floats, speeds_mps: Floats, ramps_s: Floats) -> Floats:
    """At each waypoint, for how long both legs are flown at once."""
    tried_s = np.outer(np.linspace(0, 1, OVERLAPS_TRIED), np.minimum(ramps_s[:-1], ramps_s[1:]))
    short_m, past_m = (
        (speeds_mps[legs] * _ramped_s(tried_s / 2, ramps_s[legs]))[..., None] * directions[legs]
        for legs in (slice(None, -1), slice(1, None))
    )
    return np.where(np.linalg.norm(past_m - short_m, axis=2) < CORNER_M, tried_s, 0).max(axis=0)


def _ramped_s(since_s: Floats, ramp_s: Floats) -> Floats:
    """The distance, over the top speed, of a start from rest whose speed rises as half a cosine wave."""
    ramping_s = np.clip(since_s, 0, ramp_s)
    return (
        ramping_s / 2
        - ramp_s * np.sin(math.pi * ramping_s / ramp_s) / math.tau
        + np.maximum(since_s - ramp_s, 0)
    )
