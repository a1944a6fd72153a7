"""Keeping an aircraft inside its area.

A state is safe if the aircraft can roll into a left or right turn and circle there for ever, clear of
every edge. Taking that turn keeps it safe, so one that only moves between safe states never leaves. The
circle is fixed to the ground: it takes full bank in still air, and in a wind only when flying downwind.
"""

import math

from coop_search.core.compiled import compiled
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.motion.fixed_wing.turning import Airframe, fly, ground_velocity_mps, turn_radius_m
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight

CALM_MPS = 1e-6
RETURN_LOOKAHEAD_S = 3.0


@compiled
def escape_reach_m(flight: Flight, airframe: Airframe) -> float:
    """A clearance at which every heading and bank is safe."""
    wind_mps = math.hypot(flight.wind_east_mps, flight.wind_north_mps)
    reversal_s = 2 * airframe.max_bank_rad / airframe.roll_rate_radps
    return 2 * turn_radius_m(airframe, wind_mps) + (airframe.speed_mps + wind_mps) * reversal_s


@compiled
def circling_bank_rad(flight: Flight, airframe: Airframe, side: float, ahead_s: float) -> float:
    """The bank that holds the circle so many seconds from now, to the left (side -1) or the right (+1)."""
    wind_mps = math.hypot(flight.wind_east_mps, flight.wind_north_mps)
    if wind_mps < CALM_MPS:
        return side * airframe.max_bank_rad
    speed_mps = airframe.speed_mps
    heading_rad = flight.heading_rad - GRAVITY_MPS2 * math.tan(flight.bank_rad) / speed_mps * ahead_s
    tailwind_mps = flight.wind_east_mps * math.cos(heading_rad) + flight.wind_north_mps * math.sin(
        heading_rad
    )
    ground_mps = math.sqrt(speed_mps**2 + 2 * speed_mps * tailwind_mps + wind_mps**2)
    sideways_mps2 = ground_mps**3 / (turn_radius_m(airframe, wind_mps) * (speed_mps + tailwind_mps))
    return side * min(math.atan(sideways_mps2 / GRAVITY_MPS2), airframe.max_bank_rad)


@compiled
def _turn_room_m(flight: Flight, airframe: Airframe, fence: Fence, side: float) -> float:
    rolling_s = (
        abs(circling_bank_rad(flight, airframe, side, 0.0) - flight.bank_rad) / airframe.roll_rate_radps
    )
    halfway = fly(flight, airframe, circling_bank_rad(flight, airframe, side, rolling_s), rolling_s / 2)
    bank_rad = circling_bank_rad(halfway, airframe, side, rolling_s / 2)
    banked = fly(halfway, airframe, bank_rad, abs(bank_rad - halfway.bank_rad) / airframe.roll_rate_radps)
    radius_m = turn_radius_m(airframe, math.hypot(flight.wind_east_mps, flight.wind_north_mps))
    east_mps, north_mps = ground_velocity_mps(banked, airframe)
    to_centre_s = side * radius_m / math.hypot(east_mps, north_mps)
    centre_m = clearance_m(fence, banked.x_m + north_mps * to_centre_s, banked.y_m - east_mps * to_centre_s)
    return min(centre_m - radius_m, clearance_m(fence, halfway.x_m, halfway.y_m))


@compiled
def escape_room_m(flight: Flight, airframe: Airframe, fence: Fence, enough_m: float) -> float:
    """At least 0 in a safe state; otherwise minus how far the better turn crosses the margin.

    The other turn is not tried if the one that the aircraft leans to leaves `enough_m`.
    """
    here_m = clearance_m(fence, flight.x_m, flight.y_m)
    spare_m = here_m - escape_reach_m(flight, airframe)
    if spare_m >= 0:
        return spare_m
    side = math.copysign(1.0, flight.bank_rad)
    turn_m = _turn_room_m(flight, airframe, fence, side)
    if turn_m < enough_m:
        turn_m = max(turn_m, _turn_room_m(flight, airframe, fence, -side))
    return turn_m if turn_m < 0 else min(turn_m, here_m)


@compiled
def safe_bank_rad(flight: Flight, airframe: Airframe, fence: Fence, wish_rad: float, step_s: float) -> float:
    """The wished bank if it is safe for one step, or else the one that leaves most room or leads back in."""
    best_rad = wish_rad
    best_m = escape_room_m(fly(flight, airframe, wish_rad, step_s), airframe, fence, 0.0)
    if best_m >= 0:
        return wish_rad
    outside = clearance_m(fence, flight.x_m, flight.y_m) < -fence.margin_m
    best_m = -math.inf if outside else best_m
    left_rad = circling_bank_rad(flight, airframe, -1.0, step_s / 2)
    right_rad = circling_bank_rad(flight, airframe, 1.0, step_s / 2)
    for bank_rad in (left_rad, right_rad, 0.0, -airframe.max_bank_rad, airframe.max_bank_rad):
        if outside:
            later = fly(flight, airframe, bank_rad, step_s + RETURN_LOOKAHEAD_S)
            room_m = clearance_m(fence, later.x_m, later.y_m)
        else:
            room_m = escape_room_m(fly(flight, airframe, bank_rad, step_s), airframe, fence, math.inf)
        if room_m > best_m:
            best_rad, best_m = bank_rad, room_m
    return best_rad
