"""Getting clear of a no-fly zone that has appeared too near for the fence to keep a UAV out of it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely

from coop_search.flying.zones import ZonedBriefing
from coop_search.models.motion.fence import Fence, clearance_m, line_clearance_m
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.route import Route, point_along, progress_after
from coop_search.models.site.area import Area
from coop_search.models.site.earth import MAX_REACH_M
from coop_search.models.site.routes import nearest_router

BEARINGS = 36
FAR_M = 1e7
LEAST_TICK_S = 0.5
AVOIDING, LEAVING = "avoiding a no-fly zone", "inside a no-fly zone, leaving"

Steering = Callable[[Flight], Command]


class Outcome(NamedTuple):
    """What comes of one manoeuvre. The least is the best."""

    enters: bool
    ends_unsafe: bool
    inside_s: float
    intrusion_m: int  # into the margin around the zone
    time_s: float  # until it is safe


class Escape:
    """Tries a turn to each bearing, and the shortest route out, and takes the best at every step.

    Staying out of the zone comes first, then reaching a safe state, then the least time inside. Each
    manoeuvre is flown within the scenario's own fence, so that it crosses no other edge.
    """

    def __init__(self, briefing: ZonedBriefing[Any], name: str) -> None:
        self.state = AVOIDING
        first, present = briefing.first, briefing.present
        self._motion, self._tick_s = first.team[name].motion, max(first.step_s, LEAST_TICK_S)
        self._fence, self._zoned_fence = first.team[name].fence, present.team[name].fence
        self._routers = first.airspace_of(first.team[name])
        self._parts, base = present.airspace_of(present.team[name]), present.team[name].base
        self._good_parts = [nearest_router(self._parts, base.home_m)] if base else self._parts
        self._room = shapely.union_all([each.region for each in self._good_parts])
        everywhere = briefing.zones.envelope.buffer(2 * MAX_REACH_M, join_style="mitre")
        self._zone_edges = Fence.around(Area(everywhere - briefing.zones), 0.0, 0.0)._replace(margin_m=0.0)
        motion = self._motion
        horizon_s = 3 * motion.reversal_s() + 4 * (self._fence.margin_m + motion.lead_m()) / motion.speed_mps
        self._ticks = math.ceil(horizon_s / self._tick_s)

    def wish(self, flight: Flight) -> Command | None:
        """None unless it is a zone that makes this state unsafe."""
        motion = self._motion
        room_m = motion.room_m(flight, self._zoned_fence)
        if room_m > min(motion.room_m(flight, self._fence), 0.0) - 1e-6 and not self._is_cut_off(flight):
            return None
        self.state = LEAVING if clearance_m(self._zone_edges, flight.x_m, flight.y_m) < 0 else AVOIDING
        way_out = self._way_out(flight)
        best = self._outcome(flight, self._along(way_out), math.inf)._replace(ends_unsafe=False)
        wish = self._along(way_out)(flight)
        for bearing in range(BEARINGS):
            steer = self._toward(math.tau * bearing / BEARINGS)
            outcome = self._outcome(flight, steer, best.inside_s)
            if outcome < best:
                best, wish = outcome, steer(flight)
        return wish

    def _is_safe(self, flight: Flight) -> bool:
        return self._motion.room_m(flight, self._zoned_fence) >= 0 and not self._is_cut_off(flight)

    def _is_cut_off(self, flight: Flight) -> bool:
        """Whether the zones separate it from home."""
        return (
            len(self._parts) > len(self._good_parts)
            and nearest_router(self._parts, flight[:2]) not in self._good_parts
        )

    def _outcome(self, flight: Flight, steer: Steering, most_inside_s: float) -> Outcome:
        motion, tick_s, edges = self._motion, self._tick_s, self._zone_edges
        top_speed_mps = motion.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        least_m = away_m = clearance_m(edges, flight.x_m, flight.y_m)
        inside_s, is_safe, time_s = 0.0, False, 0.0
        for _ in range(self._ticks):
            before, before_m = flight, away_m
            flight = motion.advance(
                flight, motion.guarded(flight, self._fence, steer(flight), tick_s), tick_s
            )
            away_m, time_s = clearance_m(edges, flight.x_m, flight.y_m), time_s + tick_s
            on_the_way_m = line_clearance_m(edges, before.x_m, before.y_m, flight.x_m, flight.y_m)
            least_m = min(least_m, on_the_way_m)
            if min(before_m, away_m) < 0:
                inside_s += tick_s * (max(-before_m, 0) + max(-away_m, 0)) / (abs(before_m) + abs(away_m))
            if inside_s + max(-away_m, 0) / top_speed_mps > most_inside_s:
                return Outcome(True, True, math.inf, 0, 0.0)
            if is_safe := self._is_safe(flight):
                break
        if not is_safe:
            time_s += self._room.distance(shapely.Point(flight[:2])) / motion.speed_mps
        intrusion_m = round(self._fence.margin_m - min(max(least_m, 0.0), self._fence.margin_m))
        return Outcome(least_m <= 0, not is_safe, inside_s, intrusion_m, time_s)

    def _toward(self, bearing_rad: float) -> Steering:
        x_m, y_m = FAR_M * math.cos(bearing_rad), FAR_M * math.sin(bearing_rad)
        return lambda flight: self._motion.toward(flight, flight.x_m + x_m, flight.y_m + y_m)

    def _way_out(self, flight: Flight) -> Route:
        """To the nearest place with room, around the scenario's own zones."""
        router, place_m = nearest_router(self._routers, flight[:2]), np.array(flight[:2])
        return Route.through(np.vstack([place_m, router.route_into_m(place_m, self._room)]))

    def _along(self, route: Route) -> Steering:
        motion, progress_m = self._motion, 0.0

        def steer(flight: Flight) -> Command:
            nonlocal progress_m
            progress_m = progress_after(
                route, progress_m, flight.x_m, flight.y_m, motion.speed_mps * self._tick_s
            )
            return motion.toward(flight, *point_along(route, progress_m + motion.lead_m()))

        return steer
