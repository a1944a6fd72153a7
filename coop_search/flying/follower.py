"""Flying along a route within the fence."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.messages import Plan
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.route import Route, point_along, progress_after
from coop_search.models.site.routes import nearest_router

SEARCH_DEPTH = 5
REROUTE_S = 10.0


class RouteFollower:
    """The aircraft's own pursuit of the route. Where the fence forbids that, a search over safe moves."""

    def __init__(self, name: str, mover: MoveGenerator, route: Route) -> None:
        self._name, self._mover, self._route = name, mover, route
        self.progress_m = 0.0
        self._time_s: float | None = None
        self._place_m = (0.0, 0.0)

    def plan(self, now_s: float, flight: Flight, ticks: int) -> Plan:
        (motion, fence, tick_s, ticks_per_move, _), route = self._mover, self._route
        flown_m = motion.speed_mps * (0.0 if self._time_s is None else now_s - self._time_s)
        if motion.hovers:  # it may have slowed for a slope
            flown_m = min(flown_m, max(math.dist(flight[:2], self._place_m), flown_m / 10))
        self._time_s, self._place_m = now_s, flight[:2]
        self.progress_m = progress_after(route, self.progress_m, flight.x_m, flight.y_m, flown_m)
        path_m, commands, free_ticks = motion.pursue(flight, fence, route, self.progress_m, tick_s, ticks)
        if free_ticks < min(2 * ticks_per_move, ticks):
            return self._search(flight)
        return Plan(self._name, tick_s, commands.ravel(), path_m)

    def _search(self, flight: Flight) -> Plan:
        """The safe path that stays nearest to a point running ahead along the route."""
        mover, motion = self._mover, self._mover.motion
        paths, lead_m = mover.start(flight, SEARCH_DEPTH), self.progress_m + motion.turn_radius_m()
        for depth in range(SEARCH_DEPTH):
            paths = mover.branch(paths, depth)
        stride_m = motion.speed_mps * mover.tick_s * mover.ticks
        aims_m = [point_along(self._route, lead_m + (move + 1) * stride_m) for move in range(SEARCH_DEPTH)]
        best = np.hypot(*(paths.points_m - aims_m).T).sum(axis=0).argmin()
        return Plan(self._name, mover.move_s, paths.commands[best].flatten(), paths.points_m[best].copy())


class Trip:
    """The shortest way to one place, worked out again now and then from wherever the UAV has got to."""

    def __init__(
        self, briefing: FlightBriefing, uav: Uav, goal_m: Floats, start: Flight | None = None
    ) -> None:
        """With a `start`, a goal in another part of the airspace becomes the nearest point of this one."""
        self._name, self._mover = uav.name, MoveGenerator.of(uav, briefing)
        self._router = nearest_router(briefing.airspace_of(uav), start[:2] if start else goal_m)
        self.goal_m = self._router.nearest_m(goal_m)
        self._follower: RouteFollower | None = None
        self._routed_s = -math.inf

    def route_m(self, flight: Flight) -> Floats:
        place_m = np.array(flight[:2])
        route_m = self._router.route_m(self._router.nearest_m(place_m), self.goal_m)
        return route_m if math.dist(place_m, route_m[0]) < 1e-6 else np.vstack([place_m, route_m])

    def plan(self, now_s: float, flight: Flight, moves: int = 2) -> Plan:
        if self._follower is None or now_s - self._routed_s >= REROUTE_S:
            self._follower = RouteFollower(self._name, self._mover, Route.through(self.route_m(flight)))
            self._routed_s = now_s
        return self._follower.plan(now_s, flight, moves * self._mover.ticks)

    def command(self, now_s: float, flight: Flight) -> Command:
        return tuple(self.plan(now_s, flight).commands[: len(self._mover.motion.idle)].tolist())
