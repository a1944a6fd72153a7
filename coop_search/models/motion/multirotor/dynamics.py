"""A point mass that is given a velocity over the ground, with limits on speed and acceleration.

It leans so that its thrust meets its acceleration and its drag: g tan(lean) = a + drag (v - wind).
"""

import math
from typing import NamedTuple

from coop_search.core.compiled import compiled
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight, speed_over_ground_mps

YAW_RATE_RADPS = math.radians(90)
FACING_MPS = 1.0  # at a lower commanded speed the nose stays where it is


class Limits(NamedTuple):
    """A multirotor's limits, as compiled code takes them."""

    speed_mps: float  # through the air, and over the ground
    acceleration_mps2: float
    drag_per_s: float


@compiled
def within_limits(flight: Flight, limits: Limits, east_mps: float, north_mps: float) -> tuple[float, float]:
    wish_mps = math.hypot(east_mps, north_mps)
    if not 0 < wish_mps < math.inf:
        return 0.0, 0.0
    east, north = east_mps / wish_mps, north_mps / wish_mps
    speed_mps = min(wish_mps, limits.speed_mps, speed_over_ground_mps(flight, limits.speed_mps, east, north))
    return speed_mps * east, speed_mps * north


@compiled
def fly(flight: Flight, limits: Limits, east_mps: float, north_mps: float, duration_s: float) -> Flight:
    """Accelerate toward the commanded velocity, then hold it. The nose turns to face the command."""
    if duration_s <= 0:
        return flight
    east_mps, north_mps = within_limits(flight, limits, east_mps, north_mps)
    heading = flight.heading_rad
    if math.hypot(east_mps, north_mps) > FACING_MPS:
        turn = (math.atan2(north_mps, east_mps) - heading + math.pi) % math.tau - math.pi
        heading += min(max(turn, -YAW_RATE_RADPS * duration_s), YAW_RATE_RADPS * duration_s)
        heading = (heading + math.pi) % math.tau - math.pi

    more_east, more_north = east_mps - flight.east_mps, north_mps - flight.north_mps
    needed_s = math.hypot(more_east, more_north) / limits.acceleration_mps2
    if needed_s > duration_s:
        more_east, more_north = more_east * duration_s / needed_s, more_north * duration_s / needed_s
    east_mps, north_mps = flight.east_mps + more_east, flight.north_mps + more_north
    lost_s = min(needed_s, duration_s) / 2

    push_east = more_east / duration_s + limits.drag_per_s * (east_mps - flight.wind_east_mps)
    push_north = more_north / duration_s + limits.drag_per_s * (north_mps - flight.wind_north_mps)
    forward = push_east * math.cos(heading) + push_north * math.sin(heading)
    rightward = push_east * math.sin(heading) - push_north * math.cos(heading)
    return Flight(
        flight.x_m + east_mps * duration_s - more_east * lost_s,
        flight.y_m + north_mps * duration_s - more_north * lost_s,
        heading,
        math.atan2(rightward, math.hypot(forward, GRAVITY_MPS2)),
        flight.wind_east_mps,
        flight.wind_north_mps,
        flight.z_m,
        math.atan2(forward, GRAVITY_MPS2),
        east_mps,
        north_mps,
        flight.climb_mps,
    )


def push_mps2(flight: Flight) -> tuple[float, float]:
    """What the lean gives, east and north."""
    forward = GRAVITY_MPS2 * math.tan(flight.pitch_rad)
    rightward = math.hypot(forward, GRAVITY_MPS2) * math.tan(flight.bank_rad)
    cos, sin = math.cos(flight.heading_rad), math.sin(flight.heading_rad)
    return forward * cos + rightward * sin, forward * sin - rightward * cos
