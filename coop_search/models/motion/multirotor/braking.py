"""Keeping a multirotor inside its area and on its height.

A state is safe if it can brake to a hover from there, clear of every edge and on no slope that it cannot
climb. Braking keeps it safe, so one that only moves between safe states never leaves.
"""

import math

from coop_search.core.compiled import compiled
from coop_search.models.motion.fence import Fence, clearance_m, line_clearance_m
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.multirotor.dynamics import Limits, fly, within_limits
from coop_search.models.site.terrain import Raster, value_at

SWERVES_DEG = (0.0, 25.0, 50.0, 75.0, 100.0)
SPEED_SHARES = (1.0, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1)


@compiled
def braking_room_m(flight: Flight, limits: Limits, fence: Fence) -> float:
    """The least clearance on the way to a hover."""
    half_s = math.hypot(flight.east_mps, flight.north_mps) / (2 * limits.acceleration_mps2)
    x_m, y_m = flight.x_m, flight.y_m
    return line_clearance_m(fence, x_m, y_m, x_m + flight.east_mps * half_s, y_m + flight.north_mps * half_s)


@compiled
def move_room_m(start: Flight, end: Flight, limits: Limits, fence: Fence) -> float:
    on_the_way_m = line_clearance_m(fence, start.x_m, start.y_m, end.x_m, end.y_m)
    return min(on_the_way_m, braking_room_m(end, limits, fence))


@compiled
def needed_room_m(flight: Flight, fence: Fence) -> float:
    """0, or within the margin whatever it has now, so that it may leave but go no deeper."""
    return min(clearance_m(fence, flight.x_m, flight.y_m) - 1e-9, 0.0)


@compiled
def safe_velocity_mps(
    flight: Flight, limits: Limits, fence: Fence, east_mps: float, north_mps: float, step_s: float
) -> tuple[float, float]:
    """The wish if it is safe for one step. Otherwise it slides along the edge, slows, or brakes."""
    needed_m = needed_room_m(flight, fence)
    for share in (1.0, 0.5, 0.2):
        for swerve_deg in SWERVES_DEG:
            best, best_m = (0.0, 0.0), -math.inf
            for side in (1.0, -1.0):
                angle = side * math.radians(swerve_deg)
                cos, sin = share * math.cos(angle), share * math.sin(angle)
                east, north = east_mps * cos - north_mps * sin, east_mps * sin + north_mps * cos
                room_m = move_room_m(flight, fly(flight, limits, east, north, step_s), limits, fence)
                if room_m > best_m:
                    best, best_m = within_limits(flight, limits, east, north), room_m
                if swerve_deg == 0:
                    break
            if best_m >= needed_m:
                return best
    return 0.0, 0.0


@compiled
def climbable_share(
    flight: Flight,
    limits: Limits,
    floor: Raster,
    climb_mps: float,
    velocity: tuple[float, float],
    step_s: float,
) -> float:
    """The largest share of a velocity at which it can follow the floor for a step, and then brake."""
    for share in SPEED_SHARES:
        before, after = flight, fly(flight, limits, share * velocity[0], share * velocity[1], step_s)
        while (
            abs(value_at(floor, after.x_m, after.y_m) - value_at(floor, before.x_m, before.y_m))
            <= climb_mps * step_s
        ):
            if math.hypot(after.east_mps, after.north_mps) < 1e-6:
                return share
            before, after = after, fly(after, limits, 0.0, 0.0, step_s)
    return 0.0
