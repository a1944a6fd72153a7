"""The banks that a fixed-wing aircraft may try, and those that follow a route."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.aircraft import Moves, Pursuit
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.motion.fixed_wing.circling import escape_reach_m, escape_room_m, safe_bank_rad
from coop_search.models.motion.fixed_wing.turning import (
    Airframe,
    after_turn,
    fly,
    ground_velocity_mps,
    turn_from,
    turn_radius_m,
)
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight, flight_in
from coop_search.models.motion.route import Route, point_along, progress_after

SIDES = (0.0, -1.0, 1.0)  # level comes first, so that it wins ties
LEAD_TURN_RADII = 1.3  # how far ahead on the route the aircraft aims


@compiled
def safe_moves(states: Floats, airframe: Airframe, fence: Fence, tick_s: float, ticks: int) -> Moves:
    most, duration_s = len(SIDES) * len(states), tick_s * ticks
    ends, banks_rad, parents = (
        np.empty((most, states.shape[1])),
        np.empty((most, 1)),
        np.empty(most, np.int64),
    )
    # Most states are level or at full bank, so the turns from the last bank on each side are kept.
    known_rad, turns = np.empty(3), np.empty((3, len(SIDES), 4))
    known_rad[0] = known_rad[1] = known_rad[2] = math.nan
    first = 0
    for parent, row in enumerate(states):
        flight = flight_in(row)
        stride_m = (airframe.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)) * duration_s
        in_the_clear = (
            clearance_m(fence, flight.x_m, flight.y_m) > escape_reach_m(flight, airframe) + stride_m
        )
        leaning = (flight.bank_rad > 0) - (flight.bank_rad < 0)
        if in_the_clear and known_rad[leaning] != flight.bank_rad:
            known_rad[leaning] = flight.bank_rad
            for move in range(len(SIDES)):
                turn = turn_from(flight.bank_rad, airframe, SIDES[move] * airframe.max_bank_rad, duration_s)
                for part in range(4):
                    turns[leaning, move, part] = turn[part]
        safe, roomiest_m = 0, -math.inf
        for move in range(len(SIDES)):
            bank_rad = SIDES[move] * airframe.max_bank_rad
            end, room_m = flight, math.inf
            if in_the_clear:
                kept = turns[leaning, move]
                end = after_turn(flight, (kept[0], kept[1], kept[2], kept[3]), duration_s)
            else:
                for _ in range(ticks):
                    end = fly(end, airframe, bank_rad, tick_s)
                    room_m = min(room_m, escape_room_m(end, airframe, fence, 0.0))
                    if safe and room_m < 0:
                        break
            if room_m >= 0 or (safe == 0 and room_m > roomiest_m):
                for column, value in enumerate(end):
                    ends[first + safe, column] = value
                banks_rad[first + safe, 0], parents[first + safe] = bank_rad, parent
                safe, roomiest_m = safe + (room_m >= 0), room_m
        first += max(safe, 1)
    return Moves(ends[:first], banks_rad[:first], parents[:first])


@compiled
def pursue(
    flight: Flight,
    airframe: Airframe,
    fence: Fence,
    route: Route,
    progress_m: float,
    tick_s: float,
    ticks: int,
) -> Pursuit:
    """Pure pursuit of a point ahead on the route."""
    lead_m = max(LEAD_TURN_RADII * turn_radius_m(airframe, 0.0), 3 * airframe.speed_mps * tick_s)
    path_m, banks_rad, free_ticks = np.empty((ticks, 2)), np.empty((ticks, 1)), ticks
    for tick in range(ticks):
        x_m, y_m = point_along(route, progress_m + lead_m)
        east_mps, north_mps = ground_velocity_mps(flight, airframe)
        off_course = math.atan2(y_m - flight.y_m, x_m - flight.x_m) - math.atan2(north_mps, east_mps)
        leftward = (
            math.sin(off_course) if math.cos(off_course) > 0 else math.copysign(1.0, math.sin(off_course))
        )
        wish_rad = -math.atan(2 * (east_mps**2 + north_mps**2) * leftward / (lead_m * GRAVITY_MPS2))
        wish_rad = min(max(wish_rad, -airframe.max_bank_rad), airframe.max_bank_rad)
        bank_rad = safe_bank_rad(flight, airframe, fence, wish_rad, tick_s)
        if bank_rad != wish_rad:
            free_ticks = min(free_ticks, tick)
        flight = fly(flight, airframe, bank_rad, tick_s)
        progress_m = progress_after(route, progress_m, flight.x_m, flight.y_m, airframe.speed_mps * tick_s)
        path_m[tick, 0], path_m[tick, 1], banks_rad[tick, 0] = flight.x_m, flight.y_m, bank_rad
    return Pursuit(path_m, banks_rad, free_ticks)
