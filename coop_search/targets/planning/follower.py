"""Flying along a route within the fence."""

import numpy as np

from coop_search.models.motion.flight import Flight
from coop_search.models.motion.route import Route, point_along, progress_after
from coop_search.targets.messages import Plan
from coop_search.targets.planning.moves import MoveGenerator

SEARCH_DEPTH = 5


class RouteFollower:
    """The aircraft's own pursuit of the route. Where the fence forbids that, a search over safe moves."""

    def __init__(self, name: str, mover: MoveGenerator, route: Route) -> None:
        self._name, self._mover, self._route = name, mover, route
        self._progress_m = 0.0
        self._time_s: float | None = None

    def plan(self, now_s: float, flight: Flight, ticks: int) -> Plan:
        (motion, fence, tick_s, ticks_per_move), route = self._mover, self._route
        flown_m = motion.speed_mps * (0.0 if self._time_s is None else now_s - self._time_s)
        self._time_s = now_s
        self._progress_m = progress_after(route, self._progress_m, flight.x_m, flight.y_m, flown_m)
        path_m, commands, free_ticks = motion.pursue(flight, fence, route, self._progress_m, tick_s, ticks)
        if free_ticks < min(2 * ticks_per_move, ticks):
            return self._search(flight)
        return Plan(self._name, tick_s, commands.ravel(), path_m)

    def _search(self, flight: Flight) -> Plan:
        """The safe path that stays nearest to a point running ahead along the route."""
        mover, motion = self._mover, self._mover.motion
        paths, lead_m = mover.start(flight, SEARCH_DEPTH), self._progress_m + motion.turn_radius_m()
        for depth in range(SEARCH_DEPTH):
            paths = mover.branch(paths, depth)
        stride_m = motion.speed_mps * mover.tick_s * mover.ticks
        aims_m = [point_along(self._route, lead_m + (move + 1) * stride_m) for move in range(SEARCH_DEPTH)]
        best = np.hypot(*(paths.points_m - aims_m).T).sum(axis=0).argmin()
        return Plan(self._name, mover.move_s, paths.commands[best].flatten(), paths.points_m[best].copy())
