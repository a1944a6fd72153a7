"""Flying to a place that the operator has named."""

import math

import numpy as np

from coop_search.core.orders import Kind, Order
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.follower import Trip
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command

LEAST_OVER_M = 5.0


class Visit:
    """For a look, a UAV hovers over the place if it sees straight down, and else passes over it repeatedly.

    For a recall it holds there.
    """

    def __init__(self, briefing: FlightBriefing, uav: Uav, order: Order, start: Flight) -> None:
        self.order, self.has_arrived = order, False
        self._briefing, self._uav, self._motion = briefing, uav, uav.motion
        self._trip = Trip(briefing, uav, np.array(order.place_m), start)
        self._near_m = 2 * uav.motion.turn_radius_m() + uav.motion.lead_m() + 2 * uav.sensor.ahead_m
        self._over_m = max(uav.motion.speed_mps * briefing.step_s * (not uav.motion.hovers), LEAST_OVER_M)
        self._run_s = 2 * self._near_m / uav.motion.speed_mps
        self._near_s = 0.0
        self._leaving_until_s = -math.inf

    def command(self, now_s: float, flight: Flight) -> Command:
        motion, (x_m, y_m) = self._motion, self._trip.goal_m.tolist()
        east_m, north_m = x_m - flight.x_m, y_m - flight.y_m
        away_m = math.hypot(east_m, north_m)
        self._near_s += self._briefing.step_s * (away_m < self._near_m)
        # Near an edge, the fence may never let it pass right over.
        self.has_arrived |= away_m < self._over_m or self._near_s > 2 * (self._run_s + motion.reversal_s())
        if away_m >= self._near_m:
            self._leaving_until_s = -math.inf
        elif self.order.kind == Kind.RECALL and self.has_arrived:
            return motion.hold(flight, self._briefing.step_s)
        elif not motion.hovers or self._uav.sensor.ahead_m:
            east, north = math.cos(flight.heading_rad), math.sin(flight.heading_rad)
            if now_s < self._leaving_until_s:
                return motion.toward(
                    flight, flight.x_m + self._near_m * east, flight.y_m + self._near_m * north
                )
            is_turning_back = now_s < self._leaving_until_s + motion.reversal_s()
            has_passed = away_m < self._over_m or (not motion.hovers and east_m * east + north_m * north < 0)
            if has_passed and not is_turning_back:
                self._leaving_until_s, self._trip = (
                    now_s + self._run_s,
                    Trip(self._briefing, self._uav, self._trip.goal_m),
                )
        return self._trip.command(now_s, flight)
