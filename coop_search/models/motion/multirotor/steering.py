"""The velocities that a multirotor may try, and those that follow a route."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.aircraft import Moves, Pursuit
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.motion.flight import Flight, flight_in
from coop_search.models.motion.multirotor.braking import move_room_m, needed_room_m, safe_velocity_mps
from coop_search.models.motion.multirotor.dynamics import Limits, fly
from coop_search.models.motion.route import Route, point_along, progress_after

MOST_MOVES = 3
TURNS_DEG = (0.0, 50.0, -50.0, 100.0, -100.0, 180.0)  # the sharper ones only where others are not safe
SETTLING_S = 2.0  # of the last metres to a point


@compiled
def braking_m(limits: Limits) -> float:
    return limits.speed_mps**2 / (2 * limits.acceleration_mps2)


@compiled
def safe_moves(states: Floats, limits: Limits, fence: Fence, duration_s: float) -> Moves:
    most = MOST_MOVES * len(states)
    ends, commands, parents = np.empty((most, states.shape[1])), np.empty((most, 2)), np.empty(most, np.int64)
    reach_m, count = limits.speed_mps * duration_s + braking_m(limits), 0
    for parent, row in enumerate(states):
        flight, first = flight_in(row), count
        in_the_clear = clearance_m(fence, flight.x_m, flight.y_m) > reach_m
        for option in range(len(TURNS_DEG) + 1):
            east_mps = north_mps = 0.0  # the last resort
            if option < len(TURNS_DEG):
                course = flight.heading_rad + math.radians(TURNS_DEG[option])
                east_mps, north_mps = limits.speed_mps * math.cos(course), limits.speed_mps * math.sin(course)
            end = fly(flight, limits, east_mps, north_mps, duration_s)
            if option == len(TURNS_DEG):
                is_taken = count == first
            else:
                is_taken = in_the_clear or move_room_m(flight, end, limits, fence) >= needed_room_m(
                    flight, fence
                )
            if is_taken:
                for column, value in enumerate(end):
                    ends[count, column] = value
                commands[count, 0], commands[count, 1], parents[count] = east_mps, north_mps, parent
                count += 1
            if count - first == MOST_MOVES:
                break
    return Moves(ends[:count], commands[:count], parents[:count])


@compiled
def velocity_toward_mps(
    flight: Flight, limits: Limits, x_m: float, y_m: float, left_m: float
) -> tuple[float, float]:
    """Toward a point, at a speed from which it can stop gently within `left_m`."""
    east_m, north_m = x_m - flight.x_m, y_m - flight.y_m
    speed_mps = min(limits.speed_mps, math.sqrt(limits.acceleration_mps2 * left_m), left_m / SETTLING_S)
    per_s = speed_mps / max(math.hypot(east_m, north_m), 1e-9)
    return east_m * per_s, north_m * per_s


@compiled
def pursue(
    flight: Flight, limits: Limits, fence: Fence, route: Route, progress_m: float, tick_s: float, ticks: int
) -> Pursuit:
    """Toward a point ahead on the route. It slides past what is in the way, so all ticks count as free."""
    lead_m = max(braking_m(limits), 2 * limits.speed_mps * tick_s)
    path_m, commands = np.empty((ticks, 2)), np.empty((ticks, 2))
    for tick in range(ticks):
        x_m, y_m = point_along(route, progress_m + lead_m)
        left_m = math.hypot(x_m - flight.x_m, y_m - flight.y_m)
        left_m += max(route.along_m[-1] - progress_m - lead_m, 0.0)
        wish = velocity_toward_mps(
            flight, limits, x_m, y_m, left_m if route.loop_from_m >= route.along_m[-1] else math.inf
        )
        east_mps, north_mps = safe_velocity_mps(flight, limits, fence, wish[0], wish[1], tick_s)
        flight = fly(flight, limits, east_mps, north_mps, tick_s)
        flown_m = math.hypot(flight.east_mps, flight.north_mps) * tick_s
        progress_m = progress_after(route, progress_m, flight.x_m, flight.y_m, flown_m)
        path_m[tick, 0], path_m[tick, 1] = flight.x_m, flight.y_m
        commands[tick, 0], commands[tick, 1] = east_mps, north_mps
    return Pursuit(path_m, commands, ticks)
