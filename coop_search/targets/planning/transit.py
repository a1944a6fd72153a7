"""Sharing out an area's separate parts, for planners whose horizon does not reach from one to the next."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from coop_search.flying.briefing import Uav
from coop_search.flying.follower import Trip
from coop_search.flying.messages import Plan
from coop_search.models.motion.flight import Flight
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import VehicleFlight

SWEEPS_PER_VISIT = 2.0  # since a greedy search sees much of its ground twice


class Transit:
    """Sends each UAV to the nearest part that needs searching, and keeps it there for its share.

    A part's share is a number of sweeps of its ground. When all have had theirs, a new round begins.
    """

    def __init__(self, briefing: Briefing, rounds: float = math.inf) -> None:
        self._briefing, self._rounds_left = briefing, rounds
        self._parts = shapely.get_parts(briefing.area.shape)
        self._left_m2 = np.zeros(len(self._parts))
        self._assigned: dict[str, int] = {}
        self._trips: dict[str, Trip] = {}

    def plans(self, now_s: float, team: Sequence[VehicleFlight]) -> dict[str, Plan]:
        """For those that are on their way. The others are free to search."""
        self._assigned = {name: self._assigned[name] for name, _ in team if name in self._assigned}
        self._trips = {name: trip for name, trip in self._trips.items() if name in self._assigned}
        if (self._left_m2 <= 0).all():
            if not self._rounds_left:
                return {}
            self._rounds_left -= 1
            widest_m = max(uav.sensor.radius_m for uav in self._briefing.team.values())
            self._left_m2 = (
                SWEEPS_PER_VISIT * shapely.area(self._parts) + widest_m * shapely.length(self._parts) / 2
            )
        for name, flight in team:
            self._guide(self._briefing.team[name], flight)
        moves = self._briefing.planner.lookahead_steps
        return {
            name: self._trips[name].plan(now_s, flight, moves) for name, flight in team if name in self._trips
        }

    def _guide(self, uav: Uav, flight: Flight) -> None:
        name, place = uav.name, shapely.Point(flight[:2])
        if name not in self._assigned or self._left_m2[self._assigned[name]] <= 0:
            self._trips.pop(name, None)
            self._assigned.pop(name, None)
            self._assigned[name] = self._best_part(uav, place)
        part, room_m = self._parts[self._assigned[name]], 2 * uav.motion.turn_radius_m()
        away_m = part.distance(place)
        if trip := self._trips.get(name):
            if away_m == 0 or place.distance(shapely.Point(trip.goal_m)) < room_m + uav.motion.lead_m():
                del self._trips[name]
        elif away_m > uav.sensor.radius_m + room_m + uav.fence.margin_m:
            goal_m = shapely.get_coordinates(part.representative_point())[0]
            self._trips[name] = Trip(self._briefing, uav, goal_m)
        if name not in self._trips:
            self._left_m2[self._assigned[name]] -= _sweep_m2ps(uav) * self._briefing.plan_period_s

    def _best_part(self, uav: Uav, place: shapely.Point) -> int:
        """The nearest that nobody has, or else the one with the most left to do when it gets there."""
        travel_s = shapely.distance(self._parts, place) / uav.motion.speed_mps
        taken = Counter(self._assigned.values())
        searchers = np.array([taken[part] for part in range(len(self._parts))])
        free = (searchers == 0) & (self._left_m2 > 0)
        if free.any():
            return int(np.where(free, travel_s, np.inf).argmin())
        return int(((self._left_m2 / _sweep_m2ps(uav) - searchers * travel_s) / (searchers + 1)).argmax())


def _sweep_m2ps(uav: Uav) -> float:
    return 2 * uav.sensor.radius_m * uav.motion.speed_mps
