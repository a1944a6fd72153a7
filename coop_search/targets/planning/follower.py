"""Flying along a route within the fence."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.fence import safe_bank_rad
from coop_search.core.flight import GRAVITY_MPS2, Flight, fly, ground_velocity_mps, turn_radius_m
from coop_search.core.uav_messages import Plan
from coop_search.targets.planning.moves import COMMAND, Mover, X, Y, branch

LEAD_TURN_RADII = 1.3  # how far ahead on the route the UAV aims
LEAST_PROGRESS = 0.25  # of the airspeed, so that a point that cannot be reached is left behind
SEARCH_DEPTH = 5


class RouteFollower:
    """Pure pursuit of a point ahead on the route. Where the fence forbids that, a search over safe moves."""

    def __init__(self, name: str, mover: Mover, corners_m: Floats, loop_from: int = -1) -> None:
        """After the last corner the route carries on from corner `loop_from`, which is the same point."""
        self._name, self._mover = name, mover
        along_m = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(corners_m, axis=0).T))])
        self._route = np.vstack([along_m, corners_m.T])
        self._loop_from_m = float(along_m[loop_from])
        self._progress_m = 0.0
        self._time_s: float | None = None

    def plan(self, now_s: float, flight: Flight, ticks: int) -> Plan:
        mover, route = self._mover, (self._route, self._loop_from_m)
        elapsed_s = 0.0 if self._time_s is None else now_s - self._time_s
        self._time_s = now_s
        self._progress_m = _advance_m(route, self._progress_m, flight, mover.airframe.speed_mps * elapsed_s)
        path, step_s = _follow(route, self._progress_m, flight, mover, ticks)
        return Plan(self._name, step_s, path[:, COMMAND].copy(), path[:, :2].copy())


Route = tuple[Floats, float]  # rows of distance along, x and y; and the distance at which its loop begins


@compiled
def _point_m(route: Route, along_m: float) -> tuple[float, float]:
    corners, loop_from_m = route
    length_m = corners[0, -1]
    if along_m >= length_m:
        if loop_from_m >= length_m:
            return corners[1, -1], corners[2, -1]
        along_m = loop_from_m + (along_m - length_m) % (length_m - loop_from_m)
    leg = min(np.searchsorted(corners[0], along_m, side="right"), corners.shape[1] - 1) - 1
    share = (along_m - corners[0, leg]) / max(corners[0, leg + 1] - corners[0, leg], 1e-9)
    return (
        corners[1, leg] + share * (corners[1, leg + 1] - corners[1, leg]),
        corners[2, leg] + share * (corners[2, leg + 1] - corners[2, leg]),
    )


@compiled
def _advance_m(route: Route, progress_m: float, flight: Flight, flown_m: float) -> float:
    """The nearest point of the stretch that the UAV could have reached."""
    best_m, nearest_m = progress_m, math.inf
    for sample in range(12):
        along_m = progress_m + flown_m * LEAST_PROGRESS * (1 + sample)
        x_m, y_m = _point_m(route, along_m)
        away_m = math.hypot(x_m - flight.x_m, y_m - flight.y_m)
        if away_m < nearest_m:
            best_m, nearest_m = along_m, away_m
    return best_m


@compiled
def _pursue(route: Route, progress_m: float, flight: Flight, mover: Mover, ticks: int) -> tuple[Floats, int]:
    """The path, and for how many ticks the fence let it be."""
    airframe = mover.airframe
    lead_m = max(LEAD_TURN_RADII * turn_radius_m(airframe, 0.0), 3 * airframe.speed_mps * mover.tick_s)
    path, free_ticks = np.empty((ticks, COMMAND + 1)), ticks
    for tick in range(ticks):
        x_m, y_m = _point_m(route, progress_m + lead_m)
        east_mps, north_mps = ground_velocity_mps(flight, airframe)
        off_course = math.atan2(y_m - flight.y_m, x_m - flight.x_m) - math.atan2(north_mps, east_mps)
        leftward = (
            math.sin(off_course) if math.cos(off_course) > 0 else math.copysign(1.0, math.sin(off_course))
        )
        wish_rad = -math.atan(2 * (east_mps**2 + north_mps**2) * leftward / (lead_m * GRAVITY_MPS2))
        wish_rad = min(max(wish_rad, -airframe.max_bank_rad), airframe.max_bank_rad)
        bank_rad = safe_bank_rad(flight, airframe, mover.fence, wish_rad, mover.tick_s)
        if bank_rad != wish_rad:
            free_ticks = min(free_ticks, tick)
        flight = fly(flight, airframe, bank_rad, mover.tick_s)
        progress_m = _advance_m(route, progress_m, flight, airframe.speed_mps * mover.tick_s)
        path[tick, X], path[tick, Y], path[tick, COMMAND] = flight.x_m, flight.y_m, bank_rad
    return path, free_ticks


@compiled
def _search(route: Route, progress_m: float, flight: Flight, mover: Mover) -> Floats:
    """The safe path that stays nearest to a point running ahead along the route."""
    paths = np.empty((1, SEARCH_DEPTH, COMMAND + 1))
    for depth in range(SEARCH_DEPTH):
        paths = branch(paths, depth, flight, mover)
    misses_m = np.zeros(len(paths))
    stride_m = mover.airframe.speed_mps * mover.tick_s * mover.ticks
    for step in range(SEARCH_DEPTH):
        x_m, y_m = _point_m(route, progress_m + turn_radius_m(mover.airframe, 0.0) + (step + 1) * stride_m)
        for index in range(len(paths)):
            misses_m[index] += math.hypot(paths[index, step, X] - x_m, paths[index, step, Y] - y_m)
    return paths[np.argmin(misses_m)]


@compiled
def _follow(
    route: Route, progress_m: float, flight: Flight, mover: Mover, ticks: int
) -> tuple[Floats, float]:
    """The path, and how long each of its commands lasts."""
    path, free_ticks = _pursue(route, progress_m, flight, mover, ticks)
    if free_ticks < min(2 * mover.ticks, ticks):
        return _search(route, progress_m, flight, mover), mover.tick_s * mover.ticks
    return path, mover.tick_s
